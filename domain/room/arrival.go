package room

import (
	"parlor/domain"
	"parlor/domain/room/fullname"
)

// Identity is a person as a provider of sign-in vouches for them. The zero Identity is nobody.
type Identity struct {
	Issuer  string
	Subject string
	Name    string
}

func (i Identity) key() string {
	if i.Subject == "" {
		return ""
	}
	return i.Issuer + " " + i.Subject
}

// ErrNoSuchLink refuses a secret or a code that was never given out.
var ErrNoSuchLink = domain.Refuse(domain.NotFound, "refusal.noSuchLink")

// arrival is someone at the door, and what the room can tell of who they are.
type arrival struct {
	// link is the one that they opened, or nil if their secret leads nowhere.
	link *link
	// mode says what the link asks for beside a name.
	mode Mode
	// ticket is the link itself if that has one use, or else their guest's or their identity's.
	ticket *link
	// unlisted says that they gave a reference and a name, or an identity, that no ticket has.
	unlisted bool
	// browser is the person whose token they show.
	browser *Person
	// isHost says that they are the host or the admin.
	isHost bool
}

// recognize looks up what someone has shown. A reference and an identity count only where they are asked for.
func (q request) recognize(secret string, typed Guest, identity Identity) arrival {
	who := q.Identify(q.By)
	a := arrival{mode: EntryOpen, browser: who.Person, isHost: who.Runs()}
	opened := q.door.bySecret[secret]
	if opened == nil || q.Closed() {
		return a
	}
	a.link = opened
	a.mode = q.modeFor(a.link)
	switch {
	case a.link.isTicket():
		a.ticket = a.link
	case a.mode == EntryGuests && typed.Reference != "":
		// A wrong name leaves no trace of the guest, so that no refusal can tell it from an unknown reference.
		guest := q.door.typedGuest(typed.Reference)
		if guest != nil && answersTo(guest.Name, typed.Name) {
			a.ticket = guest
		}
		a.unlisted = a.ticket == nil
	case a.mode == EntrySignIn && identity.key() != "":
		a.ticket = q.door.byIdentity[identity.key()]
		a.unlisted = a.ticket == nil
	}
	return a
}

// modeFor is the mode of entry that holds for a link. A ticket is its holder's own, and asks nothing.
func (r *Room) modeFor(l *link) Mode {
	if l.isTicket() {
		return EntryOpen
	}
	return r.settings.Entry
}

// person is whom the room knows them as, or nil for a newcomer. A ticket's holder comes
// first. A ticket without one goes to the browser's person, unless they have their own.
func (a arrival) person() *Person {
	switch {
	case a.ticket != nil && a.ticket.holder != nil:
		return a.ticket.holder
	case a.browser != nil && a.browser.ticket != nil && a.bringsTicket():
		return nil
	}
	return a.browser
}

// bringsTicket reports whether they have shown a ticket, a reference or an identity.
func (a arrival) bringsTicket() bool { return a.ticket != nil || a.unlisted }

// opensTicket reports whether the link that they opened is their own ticket.
func (a arrival) opensTicket() bool { return a.ticket != nil && a.ticket == a.link }

func (a arrival) ticketRevoked() bool { return a.ticket != nil && a.ticket.revoked }

// movesSeat reports whether they are in the room already, and have proved it. Joining then
// moves their seat, even in a match that is locked, full or over.
func (a arrival) movesSeat(secret string) bool {
	p := a.person()
	switch {
	case a.link == nil || !a.link.opens(secret) || p == nil || p.status != In:
		return false
	case a.mode == EntryGuests && (a.unlisted || a.ticketRevoked()):
		return false
	case p == a.browser || a.mode == EntrySignIn:
		return true
	}
	// A typed reference and an exposed ticket prove nothing, and a plain ticket works once.
	return a.opensTicket() && !a.weak() && (a.ticket.Guest || !a.ticket.usedUp())
}

// holdsUse reports whether one of the uses of the shared link that they opened
// is still their own, as it is for whoever left a running match.
func (a arrival) holdsUse() bool {
	p := a.browser
	return p != nil && p == a.person() && p.holdsUse && p.shared == a.link
}

// checkDoor refuses a link that lets nobody in just now.
func (q request) checkDoor(a arrival, secret string) error {
	if err := q.checkLink(a, secret); err != nil {
		return err
	}
	return q.match.CheckPlaces(1)
}

// checkLink is checkDoor for someone who needs no new place.
func (q request) checkLink(a arrival, secret string) error {
	if err := q.match.CheckJoinable(q.Now); err != nil {
		return err
	}
	switch {
	case a.link == nil:
		return ErrNoSuchLink
	case !a.link.opens(secret):
		return domain.Refuse(domain.Gone, "refusal.linkRevoked")
	case a.link.Guest && a.link.holderIs(Removed):
		return ErrRemoved
	case a.link.usedUp() && !a.holdsUse():
		return domain.Refuse(domain.Gone, "refusal.linkUsedUp")
	case q.settings.Locked:
		return domain.Refuse(domain.Conflict, "refusal.locked")
	}
	return nil
}

// checkWelcome refuses someone who may not come in by this link, and may not move a seat.
func (a arrival) checkWelcome() error {
	switch {
	case a.ticketRevoked() && a.ticket.Guest:
		return domain.Refuse(domain.Gone, "refusal.ticketRevoked")
	case a.ticketRevoked(), a.ticket.holderIs(Removed):
		return ErrRemoved
	case a.ticket.holderIs(In):
		return domain.Refuse(domain.Conflict, "refusal.guestSeatTaken")
	case a.ticket.holderIs(Left):
		return nil
	case a.shutOut():
		return ErrRemoved
	}
	return nil
}

// shutOut reports whether the browser's person was removed, and tries the code or their own
// link again. Another ticket lets them in, and so does being the host.
func (a arrival) shutOut() bool {
	p := a.browser
	if p == nil || p.status != Removed || p.freed || a.isHost {
		return false
	}
	return a.link == nil || a.link.Code != "" || a.link == p.shared || a.link == p.ticket
}

// Invitation is what someone who opens a link sees before joining.
type Invitation struct {
	GeneratedNames bool
	// Asks is the mode of entry that holds for this link, and is empty if it asks nothing.
	Asks Mode
	// GivenName is the name that a guest's ticket, or a seat that would move, comes with.
	GivenName string
	// SuggestedName is the name that they had before they left, or the provider's for whoever is signed in.
	SuggestedName string
	// Moves says that joining would move a seat here from another browser.
	Moves bool
	// SomeNamed says that the list has names, which its guests must type even if they play under made-up ones.
	SomeNamed bool
	// Settled says that the browser has nothing to gain by joining: it is in, or it is shut out.
	Settled bool
	// Refusal is why they cannot join, or nil.
	Refusal error
}

// settled reports whether the browser has nothing to gain by joining.
func (a arrival) settled(secret string) bool {
	if a.browser == nil || a.browser.status != In {
		return a.shutOut()
	}
	if !a.movesSeat(secret) {
		return true
	}
	p := a.person()
	// Someone who came by the code must join by their ticket too, or it could give a second seat.
	takesTicket := p.ticket == nil && a.bringsTicket()
	return !takesTicket && !a.proves(p)
}

// Invite looks at a link's secret or a join code without spending it.
func (r *Room) Invite(secret string, identity Identity, match Current, env domain.Env) Invitation {
	q := request{Room: r, Env: env, match: match}
	a := q.recognize(secret, Guest{}, identity)
	person := a.person()
	inv := Invitation{GeneratedNames: r.settings.Names.Generated}
	if a.mode != EntryOpen {
		inv.Asks = a.mode
	}
	inv.SomeNamed = a.mode == EntryGuests && r.door.unnamed < r.door.listed
	inv.Settled = a.settled(secret)
	if a.movesSeat(secret) {
		inv.Moves = true
		inv.GivenName = person.Name()
		return inv
	}
	inv.Refusal = q.checkDoor(a, secret)
	if inv.Refusal == nil {
		inv.Refusal = a.checkWelcome()
	}
	switch {
	case inv.Refusal != nil:
		return inv
	case a.mode == EntrySignIn:
		inv.SuggestedName = fitName(identity.Name)
	case a.mode == EntryOpen:
		inv.GivenName = a.link.Name
	}
	if person != nil && person.Name() != "" && !person.naming.Generated {
		inv.SuggestedName = person.naming.typed()
	}
	return inv
}

// answersTo reports whether a typed name is that of a guest with this name on the list. Any is, if the list has none.
func answersTo(name, typed string) bool {
	return name == "" || fullname.Matches(name, fitName(typed)) // The list's name was cut in the same way.
}

// guestName is the name that a guest with a name on the list plays under: the list's by their
// ticket link, and otherwise the one that they typed, so that typing never gives the list's away.
func (r *Room) guestName(a arrival, typed string) (string, error) {
	typed = fitName(typed)
	switch {
	case a.mode != EntryGuests:
		return a.ticket.Name, nil
	case fullname.SpelledAlike(a.ticket.Name, typed):
		return domain.CleanName("name", typed) // The host listed it, so the rules for names do not apply.
	}
	return r.checkName(typed)
}
