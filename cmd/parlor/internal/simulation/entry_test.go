package simulation

import (
	"parlor/domain"
	"parlor/domain/room"
	"parlor/eventstore/engine"
)

// address spells a reference in one of the ways that mean the same guest.
func (w *world) address(text string) string {
	return erasable.FindString(text) + pick(w, "@example.org", "@EXAMPLE.org")
}

func (w *world) anyReference(t *hostedMatch) string { return w.address(pick(w, t.references...)) }

func (w *world) anyGuest(t *hostedMatch) room.Guest {
	return room.Guest{Reference: w.anyReference(t), Name: pick(w, "", "Alex", w.personal("Guest"))}
}

func identityOf(subject string) room.Identity {
	return room.Identity{Issuer: "office", Subject: erasable.FindString(subject)}
}

func keysOf(token string) room.Keys {
	return room.Keys{Token: domain.KeyOf(token), Recovery: domain.KeyOf("recover " + token)}
}

// join sends anybody to the door, now and then with a browser that has been there before.
func (w *world) join(t *hostedMatch) {
	cmd := room.Join{Secret: t.secret, Reference: w.anyReference(t), Identity: identityOf(pick(w, t.subjects...))}
	w.joinWith(t, pick(w, "", "", "", t.host, w.anyone(t).token), cmd)
}

func (w *world) joinWith(t *hostedMatch, browser string, cmd room.Join) {
	cmd.Name = w.personal("Name")
	if w.chance(0.4) {
		cmd.Name = pick(w, "Alex", "alex", "Zoë", "小明")
	}
	w.sendOnce(func(token string) engine.Request {
		cmd.Keys = keysOf(token)
		return w.request(t, browser, cmd)
	}, func(token string, _ []domain.Event) {
		w.note("", "seat", t.roomID(), domain.KeyOf(token))
	})
}

// sendTicket has the host make or reissue a ticket, and somebody open it.
func (w *world) sendTicket(t *hostedMatch, reference string, reissue bool) {
	var cmd domain.Command = room.MakeLinks{Uses: 1, References: []string{reference}}
	if reissue {
		cmd = room.ReissueLinks{Uses: 1, References: []string{reference}}
	}
	w.sendThen(w.request(t, t.host, cmd), func() {
		ticket := t.tickets[erasable.FindString(reference)]
		w.joinWith(t, pick(w, "", "", w.anyone(t).token), room.Join{Secret: ticket.secret})
	})
}

// joinInMode has the host change the mode of entry for somebody who is waiting.
func (w *world) joinInMode(t *hostedMatch, mode room.Mode, cmd room.Join) {
	w.sendThen(w.request(t, t.host, room.SetEntry{Mode: mode}), func() { w.joinWith(t, "", cmd) })
}

func (w *world) joinByReference(t *hostedMatch, reference string) {
	list := room.AddGuests{Guests: []room.Guest{{Reference: reference}, w.anyGuest(t)}}
	w.sendThen(w.request(t, t.host, list), func() {
		w.joinInMode(t, room.EntryGuests, room.Join{Secret: t.secret, Reference: reference})
	})
}

// comeBack brings someone to the door again, by any of the ways that they have.
func (w *world) comeBack(t *hostedMatch, p *player) {
	switch k := p.ticket; {
	case k == nil || w.chance(0.2):
		w.joinWith(t, p.token, room.Join{Secret: t.secret})
	case k.signIn:
		w.joinInMode(t, room.EntrySignIn, room.Join{Secret: t.secret, Identity: identityOf(k.label)})
	case w.chance(0.3):
		w.joinByReference(t, w.address(k.label))
	default:
		w.sendTicket(t, w.address(k.label), w.chance(0.5))
	}
}

func (w *world) recoverSeat(t *hostedMatch, p *player) {
	cmd := room.Recover{Recovery: keysOf(p.token).Recovery, Match: t.id}
	browser := pick(w, "", "", w.anyone(t).token)
	w.sendOnce(func(token string) engine.Request {
		cmd.Keys = keysOf(token)
		return w.request(t, browser, cmd)
	}, func(token string, events []domain.Event) {
		w.note("", "seat", t.roomID(), domain.KeyOf(token))
		if len(events) == 0 {
			return
		}
		if id := joinedAs(events); id != p.id {
			w.t.Fatalf("the recovery code of %s moves %s", p.id, id)
		}
		w.seen["move by recovery code"]++
		t.giveToken(p, token)
	})
}

// changePeople has one person come, go, move, or be dealt with by the host.
func (w *world) changePeople(t *hostedMatch) {
	p := w.anyone(t)
	switch w.rand.IntN(14) {
	case 0, 1, 2:
		w.sendThen(w.request(t, p.token, room.Leave{}), func() { w.comeBack(t, p) })
	case 3:
		w.comeBack(t, p)
	case 4:
		w.recoverSeat(t, p)
	case 5:
		w.host(t, room.Rename{Player: &p.id, Name: pick(w, "", "Alex", "ALEX", w.personal("Name"), w.personal("Name"))})
	case 6:
		w.send(w.request(t, p.token, room.Rename{Name: pick(w, "Alex", "AIex", w.personal("Name"))}), nil)
	case 7:
		w.sendThen(w.request(t, t.host, room.Remove{Player: p.id}), func() { w.comeBack(t, p) })
	case 8:
		w.sendThen(w.request(t, t.host, room.Remove{Player: p.id}), func() { w.host(t, room.Restore{Player: p.id}) })
	case 9:
		w.host(t, pick[domain.Command](w, room.Restore{Player: p.id}, room.ErasePerson{Player: p.id}))
	case 10:
		w.sendTicket(t, w.anyReference(t), w.chance(0.2))
	case 11:
		w.joinByReference(t, w.anyReference(t))
	case 12:
		w.joinInMode(t, room.EntrySignIn, room.Join{Secret: t.secret, Identity: identityOf(pick(w, t.subjects...))})
	case 13:
		w.sendThen(w.request(t, t.host, room.FreeGuest{Reference: w.anyReference(t)}), func() { w.join(t) })
	}
}

// changeEntry races changes to the guest list with those who come by it.
func (w *world) changeEntry(t *hostedMatch) {
	w.host(t, room.AddGuests{Guests: []room.Guest{w.anyGuest(t), w.anyGuest(t), w.anyGuest(t), w.anyGuest(t)}})
	w.replaceGuests(t)
	w.host(t, room.SetEntry{Mode: pick(w, room.EntryOpen, room.EntryGuests, room.EntrySignIn)})
	w.join(t)
	w.join(t)
	w.host(t, room.Remove{Player: w.anyone(t).id})
	reference := w.anyReference(t)
	w.host(t, pick[domain.Command](w,
		room.FreeGuest{Reference: reference},
		room.EraseGuest{Reference: reference},
		room.ReissueLinks{Uses: 1, References: []string{reference}},
	))
}

// replaceGuests lists someone who never comes, and then replaces the list by one of all who may.
func (w *world) replaceGuests(t *hostedMatch) {
	var list room.ReplaceGuests
	for _, reference := range t.references {
		list.Guests = append(list.Guests, room.Guest{Reference: w.address(reference)})
	}
	absent := room.AddGuests{Guests: []room.Guest{{Reference: w.address(w.personal("Absent"))}}}
	if w.chance(0.3) {
		// A list this long is stored as a group, in which someone who stays lies beside those who are erased.
		for len(absent.Guests) < 100 {
			absent.Guests = append(absent.Guests, room.Guest{Reference: w.address(w.personal("Absent"))})
		}
		absent.Guests = append(absent.Guests, w.anyGuest(t))
	}
	w.sendThen(w.request(t, t.host, absent), func() { w.host(t, list) })
}
