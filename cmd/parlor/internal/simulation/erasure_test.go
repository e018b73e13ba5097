package simulation

import "slices"

// erasePerson notes what must be gone with a person: their name, what they wrote, and their ticket.
func (w *world) erasePerson(r *hostedRoom, p *player) {
	w.eraseTextsOf(p)
	if p.ticket != nil {
		w.eraseHolders(r, p.ticket)
	}
}

func (w *world) eraseTextsOf(p *player) {
	w.rename(p, "")
	for _, t := range p.matches {
		w.noteErased(t.id + " " + p.id)
	}
	if len(p.matches) > 1 {
		w.seen["person of several matches erased"]++
	}
}

// eraseHolders erases a ticket with its holder, and with whoever was freed from it and has no other.
func (w *world) eraseHolders(r *hostedRoom, k *ticket) {
	for _, p := range k.holders {
		if p.ticket == k || p.ticket == nil && p.freedFrom == k {
			w.eraseTextsOf(p)
		}
	}
	w.eraseTicket(r, k)
}

func (w *world) eraseTicket(r *hostedRoom, k *ticket) {
	w.noteErased(k.owner)
	if r.tickets[k.label] == k {
		delete(r.tickets, k.label)
	}
	// If the text were used again, it could not be missed from the files.
	for _, texts := range [][]string{r.references, r.subjects} {
		for i, text := range texts {
			if erasable.FindString(text) == k.label {
				texts[i] = w.personal("other")
			}
		}
	}
}

// eraseMatches erases one match or, without an id, all. A name goes with the last of its person's matches.
func (w *world) eraseMatches(r *hostedRoom, id string) {
	switch {
	case id == "" && len(r.matches) > 1:
		w.seen["whole room erased"]++
	case id == r.latest().id && len(r.matches) > 1:
		w.seen["latest match erased"]++
	case id != "" && id != r.latest().id:
		w.seen["earlier match erased"]++
	}
	for _, t := range r.matches {
		if id == "" || id == t.id {
			t.erased = true
			w.noteErased(t.id + " ")
		}
	}
	for _, p := range r.players {
		if !p.hasKeptMatch() {
			w.rename(p, "")
		}
	}
	if r.latest().erased {
		w.closeDoor(r)
	}
}

// closeDoor wants no ticket left but those that the standings of a kept match may show.
func (w *world) closeDoor(r *hostedRoom) {
	for _, k := range r.tickets {
		if slices.ContainsFunc(k.holders, (*player).hasKeptMatch) {
			w.noteFate(k.owner, optional)
		} else {
			w.noteErased(k.owner)
		}
	}
}

func (p *player) hasKeptMatch() bool {
	return slices.ContainsFunc(p.matches, func(t *hostedMatch) bool { return !t.erased })
}
