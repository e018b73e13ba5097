package migrate

import (
	"slices"

	"parlor/domain/room"
)

// person is one old player id. Someone who left and came back had two, and stays two people,
// because the draw that ranked them depends on the ids.
type person struct {
	id     string
	bot    bool
	status room.Status
	key    room.Keys
	// link is nil once they are parted from their guest.
	link *link
	via  *link
	// first and last are the numbers of the first and the last match that they had a seat in.
	first int
	last  int
	// arrival is the entry by which they last came in.
	arrival *entry

	// naming points into the latest event that named them, which gets name in the end.
	naming *room.Naming
	// name is from the latest match that still has one for them, which is numbered namedIn.
	name      room.Naming
	namedIn   int
	nameFixed bool
	erased    bool
	// erasedAt is the position of their last erasure, or 0.
	erasedAt int64
}

func (p *person) offerName(m *oldMatch, e *oldEvent) {
	if e.texts.Name != "" && !p.erased && m.number >= p.namedIn {
		p.name = room.Naming{Name: e.texts.Name, Suffix: e.Suffix, Generated: e.Generated}
		p.namedIn = m.number
	}
}

func (t *translation) join(e *oldEvent) {
	m := t.latest
	m.seats.seat(e.Player, e.Bot, m.started)
	p := t.people[e.Player]
	switch {
	case e.Carried && m.number > 1:
		p = t.carry(p, e)
	case p == nil:
		p = t.joinAnew(e)
	case e.RestoredBy != "" && p.status == room.Removed && !p.bot:
		p.arrival = t.add(e, &room.PlayerRestored{Player: p.id, By: e.RestoredBy})
	default:
		t.leaveOut(e, "its player has a seat already")
		return
	}
	p.status = room.In
	p.last = m.number
	p.offerName(m, e)
	t.seated = append(t.seated, p)
}

func (t *translation) joinAnew(e *oldEvent) *person {
	joined := &room.PlayerJoined{Player: e.Player, Way: room.Way{Link: e.Link, Via: e.Via}, Key: e.Key, RecoveryKey: e.RecoveryKey}
	p := t.newPerson(e, joined, t.latest)
	p.key = room.Keys{Token: e.Key, Recovery: e.RecoveryKey}
	p.arrival = t.add(e, joined)
	admitted := p.link.isOpen() && (p.link.isTicket() || t.settings.mode == room.EntryOpen)
	if !e.Bot && !admitted {
		t.noteDamage(e, "its player joins by a link that is not open")
	}
	for _, l := range []*link{p.link, p.via} {
		if l != nil {
			l.used++
		}
	}
	return p
}

func (t *translation) newPerson(e *oldEvent, joined *room.PlayerJoined, m *oldMatch) *person {
	joined.Bot = e.Bot
	joined.NameFixed = e.NameFixed
	joined.Naming = room.Naming{Suffix: e.Suffix, Generated: e.Generated}
	p := &person{
		id:        e.Player,
		bot:       e.Bot,
		link:      t.links[e.Link],
		via:       t.links[e.Via],
		first:     m.number,
		naming:    &joined.Naming,
		nameFixed: e.NameFixed,
	}
	if p.link.isTicket() {
		p.link.holders = append(p.link.holders, p)
	}
	t.people[p.id] = p
	return p
}

func (t *translation) remove(e *oldEvent) {
	m := t.latest
	leaves := e.By == room.ByPlayer
	removed := &room.PlayersRemoved{By: e.By, BeforeStart: leaves && !m.started}
	for _, id := range e.Players {
		m.seats.unseat(id)
		p := t.people[id]
		if p == nil || p.status != room.In {
			t.noteDamage(e, "it removes "+id+", who has no seat")
			continue
		}
		removed.Players = append(removed.Players, id)
		p.status = room.Removed
		if leaves {
			p.leave(m)
		}
	}
	if leaves && len(e.Players) != 1 {
		t.noteDamage(e, "a player can only leave alone")
	}
	if len(removed.Players) > 0 {
		t.add(e, removed)
	}
}

func (p *person) leave(m *oldMatch) {
	p.status = room.Left
	for _, l := range []*link{p.link, p.via} {
		if l != nil && (!m.started || l.guest || l.made.SignIn) {
			l.used--
		}
	}
}

// rename keeps the event of the newest match that could take it. An erased one refused it.
func (t *translation) rename(m *oldMatch, e *oldEvent) {
	p := t.people[e.Player]
	if p == nil {
		t.leaveOut(e, "its player has no seat")
		return
	}
	later := t.chain[min(m.number, p.last):p.last]
	if !slices.ContainsFunc(later, func(other *oldMatch) bool { return !other.erased }) {
		generated := t.settings.names != nil && t.settings.names.Generated
		if e.By == room.ByPlayer && (p.nameFixed || generated) {
			t.noteDamage(e, "its player may not change their name")
		}
		renamed := &room.PlayerRenamed{Player: p.id, By: e.By, Naming: room.Naming{Suffix: e.Suffix, Generated: e.Generated}}
		p.naming = &renamed.Naming
		p.nameFixed = e.By != room.ByPlayer
		p.erased = false
		t.add(e, renamed)
	}
	p.offerName(m, e)
}

// moveSeat follows the latest match for whoever has a seat there. A move could not reach a seat
// that was left, and passed over cancelled matches, so for anyone else it follows the newest move.
func (t *translation) moveSeat(m *oldMatch, e *oldEvent) {
	p := t.people[e.Player]
	if p == nil {
		t.leaveOut(e, "its player has no seat")
		return
	}
	key := room.Keys{Token: e.Key, Recovery: e.RecoveryKey}
	inLatest := p.last == t.latest.number && p.status != room.Left
	passedOver := m.cancelled && m.number != p.last && p.status != room.Left
	if m != t.latest && (inLatest || key == p.key || passedOver) {
		return
	}
	p.key = key
	t.add(e, &room.SeatMoved{Player: p.id, Key: e.Key, RecoveryKey: e.RecoveryKey, Rejoined: e.Rejoined})
}

// giveNames puts each person's name in their last naming event. It can wait until after the fold, which
// is much quicker without names: a name comes from a match that is not erased, so no match's erasure takes it.
func (t *translation) giveNames() {
	for _, p := range t.people {
		if p.name.Name != "" {
			*p.naming = p.name
		}
	}
}
