package migrate

import (
	"slices"
	"strings"

	"parlor/domain/room"
)

// wipe is what a player wrote in one match, up to a position.
type wipe struct {
	stream  string
	subject string
	before  int64
}

func (t *translation) eraseTexts(m *oldMatch, e *oldEvent) {
	if e.Player != "" {
		t.erase(m, e, t.people[e.Player], strings.Fields(e.Ticket+" "+e.Reissued))
		return
	}
	if !m.erased {
		m.erased = true
		// The fold finds out what goes with the match.
		t.add(e, &room.MatchesErased{Matches: []string{m.id}, By: e.By})
	}
}

// erase takes the erasure of a person, who may be nil, and of some links. It reaches all who had one
// of those as their ticket, which the old erasure did not. A link's id tells, since its reference is gone.
func (t *translation) erase(m *oldMatch, e *oldEvent, p *person, linkIDs []string) {
	links := t.ticketsOf(p, linkIDs)
	erased := &room.PeopleErased{By: e.By}
	changed := false
	for _, l := range links {
		erased.Links = append(erased.Links, l.made.Link)
		changed = changed || !l.erased
		l.erased = true
	}
	if p != nil {
		erased.Players = []string{p.id}
		changed = changed || !p.erased
		p.erase(e.position)
	}
	// The latest match's timers count from its previous event, so it keeps a repeat that came later.
	laterRepeat := m == t.latest && !t.entries[len(t.entries)-1].at.Equal(e.at)
	if changed || laterRepeat {
		t.add(e, erased)
	}
	if p != nil && p.link == nil {
		return // Whoever was parted from a guest is not that guest.
	}
	for _, l := range links {
		t.eraseHolders(l, e)
	}
}

// eraseHolders gives each an event of their own, as the old rules did, so that their stories read as before.
func (t *translation) eraseHolders(l *link, e *oldEvent) {
	for _, p := range l.holders {
		if !p.erased {
			added := t.add(e, &room.PeopleErased{Players: []string{p.id}, By: e.By})
			added.id = newID(e.at) // No two events may share the old one's.
		}
		p.erase(e.position)
	}
}

// ticketsOf lists the links with these ids, and a person's own ticket.
func (t *translation) ticketsOf(p *person, ids []string) []*link {
	var links []*link
	for _, id := range ids {
		if l := t.links[id]; l != nil {
			links = append(links, l)
		}
	}
	if p != nil && p.link.isTicket() && !slices.Contains(links, p.link) {
		links = append(links, p.link)
	}
	return links
}

func (p *person) erase(position int64) {
	p.erased = true
	p.name = room.Naming{}
	p.namedIn = 0
	p.erasedAt = position
}

// wipes lists what erased people wrote in their matches. Only Undercover's players write.
func (t *translation) wipes() []wipe {
	if t.latest.kind != undercoverKind {
		return nil
	}
	var wipes []wipe
	for _, p := range t.people {
		if p.erasedAt == 0 {
			continue
		}
		for _, m := range t.chain[p.first-1 : p.last] {
			wipes = append(wipes, wipe{stream: m.id, subject: room.TextsOf(p.id), before: p.erasedAt})
		}
	}
	return wipes
}
