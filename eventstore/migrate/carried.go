package migrate

import "parlor/domain/room"

// A rematch's copies of the seats say who was in the room. They make no event unless the match
// before has lost one of its own. Making up for that keeps the damage from reaching later matches.

// carry takes a rematch's copy of a seat. The person is nil if their join is lost.
func (t *translation) carry(p *person, e *oldEvent) *person {
	previous := t.chain[t.latest.number-2]
	moved := &room.SeatMoved{Player: e.Player, Key: e.Key, RecoveryKey: e.RecoveryKey}
	switch {
	case p == nil:
		t.noteDamage(e, "its player had no seat in the match before")
		joined := &room.PlayerJoined{Player: e.Player}
		p = t.newPerson(e, joined, previous)
		p.arrival = t.insertInOrder(previous, joined)
		if p.link.isTicket() {
			moved.Link = e.Link
		}
	case p.status != room.In:
		t.noteDamage(e, "its player had gone from the match before")
		p.arrival = t.insertInOrder(previous, &room.PlayerRestored{Player: p.id})
	}
	if key := (room.Keys{Token: e.Key, Recovery: e.RecoveryKey}); key != p.key {
		p.key = key
		t.insert(e.position, e.at, t.latest, moved)
	}
	return p
}

// insertInOrder brings someone into the previous match after whoever was carried before them.
func (t *translation) insertInOrder(previous *oldMatch, event room.Event) *entry {
	anchor := previous.created
	if len(t.seated) > 0 && t.seated[len(t.seated)-1].arrival.match == previous {
		anchor = t.seated[len(t.seated)-1].arrival
	}
	return t.insert(anchor.position, anchor.at, previous, event)
}

// removeUncarried removes from the match before the latest whoever got no seat in the latest.
func (t *translation) removeUncarried() {
	removed := &room.PlayersRemoved{}
	for _, p := range t.seatedBefore {
		if p.status == room.In && p.last < t.latest.number {
			p.status = room.Removed
			removed.Players = append(removed.Players, p.id)
		}
	}
	if len(removed.Players) == 0 {
		return
	}
	fault := t.latest.first
	fault.Problem = "some who were in the match before have no seat"
	t.damage = append(t.damage, fault)
	previous := t.chain[t.latest.number-2]
	t.insert(previous.rematch.position-1, previous.rematch.at, previous, removed)
}
