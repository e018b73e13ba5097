package room

import (
	"errors"
	"fmt"

	"parlor/domain"
)

// Leave takes the sender out of the room. They may join again.
type Leave struct{ domain.IsCommand }

func (Leave) decide(q request) ([]domain.Event, error) {
	p, err := q.AsPerson(q.By)
	if err != nil || p.status != In {
		return nil, err
	}
	if err := q.match.CheckJoinable(q.Now); err != nil {
		return nil, err
	}
	return emit(&PlayersRemoved{Players: []string{p.ID}, By: ByPlayer, BeforeStart: !q.match.Started()})
}

// Remove takes out one person, all who came by one link, or all bots. A moderator may send it.
type Remove struct {
	domain.IsCommand
	Player string
	Link   string
	Bots   bool
}

func (c Remove) decide(q request) ([]domain.Event, error) {
	moderator, err := q.AsModerator(q.By)
	if err != nil {
		return nil, err
	}
	chosen, err := c.choose(q.Room)
	if err != nil {
		return nil, err
	}
	removed := &PlayersRemoved{By: moderator.Role}
	for _, p := range chosen {
		if p.status == In {
			removed.Players = append(removed.Players, p.ID)
		}
	}
	switch {
	case len(removed.Players) == 0:
		return nil, nil
	case q.Closed():
		return nil, errClosed
	}
	return emit(removed)
}

func (c Remove) choose(r *Room) ([]*Person, error) {
	switch {
	case c.Player != "" && c.Link == "" && !c.Bots:
		p, err := r.findPerson(c.Player)
		if err != nil {
			return nil, err
		}
		return []*Person{p}, nil
	case c.Link != "" && c.Player == "" && !c.Bots:
		l, err := r.door.find(c.Link)
		if err != nil {
			return nil, err
		}
		return r.cameBy(l), nil
	case c.Bots && c.Player == "" && c.Link == "":
		return r.people.bots, nil
	}
	return nil, domain.Refuse(domain.Invalid, "api.removeWhom")
}

func (r *Room) cameBy(l *link) []*Person {
	var found []*Person
	for _, p := range r.people.list {
		if p.shared == l || l.holder == p {
			found = append(found, p)
		}
	}
	return found
}

// PlayersRemoved takes people out of the latest match and later ones. By a player, it is that player leaving.
// By nobody, it is the starting time sending the bots away.
type PlayersRemoved struct {
	Players []string `json:"players"`
	By      Role     `json:"by"`
	// BeforeStart marks a player who left a lobby, and so gives back their use of a shared link.
	BeforeStart bool `json:"beforeStart,omitempty"`
}

func (*PlayersRemoved) EventType() string  { return "PlayersRemoved" }
func (e *PlayersRemoved) Disclosed() Event { return e }

func (e *PlayersRemoved) apply(r *Room) {
	for _, id := range e.Players {
		p := r.Person(id)
		if e.By != ByPlayer {
			r.endStay(p, Removed)
			continue
		}
		r.endStay(p, Left)
		if p.ticket != nil {
			p.ticket.used = 0 // Their ticket lets them in again.
		}
		if e.BeforeStart {
			releaseUse(p)
		}
	}
}

func (e *PlayersRemoved) audit(r *Room) error {
	if e.By == ByPlayer && len(e.Players) != 1 {
		return errors.New("a player can only leave alone")
	}
	for _, id := range e.Players {
		if p := r.Person(id); p == nil || p.status != In {
			return fmt.Errorf("player %s is not in the room", id)
		}
	}
	return nil
}

// Restore brings back someone who was removed: into a running match as a latecomer. A moderator may send it.
type Restore struct {
	domain.IsCommand
	Player string
}

func (c Restore) decide(q request) ([]domain.Event, error) {
	moderator, err := q.AsModerator(q.By)
	if err != nil {
		return nil, err
	}
	p, err := q.findPerson(c.Player)
	if err != nil || p.status == In {
		return nil, err
	}
	return q.restore(p, moderator.Role)
}

func (q request) restore(p *Person, by Role) ([]domain.Event, error) {
	switch {
	case q.Closed():
		return nil, errClosed
	case p.freed:
		return nil, domain.Refuse(domain.Conflict, "api.seatFreed")
	case !p.Restorable():
		return nil, domain.Refuse(domain.Conflict, "refusal.notRemoved")
	}
	if err := q.match.CheckPlaces(1); err != nil {
		return nil, err
	}
	return emit(&PlayerRestored{Player: p.ID, By: by, AfterEnd: !q.match.TakesSeats()})
}

// PlayerRestored brings back someone who was removed, with the token that they had.
type PlayerRestored struct {
	Player string `json:"player"`
	By     Role   `json:"by"`
	// AfterEnd says that they have a seat only from the next match on.
	AfterEnd bool `json:"afterEnd,omitempty"`
}

func (*PlayerRestored) EventType() string  { return "PlayerRestored" }
func (e *PlayerRestored) Disclosed() Event { return e }

func (e *PlayerRestored) apply(r *Room) {
	begun := r.beginStay(r.Person(e.Player))
	begun.afterEnd = e.AfterEnd
}

func (e *PlayerRestored) audit(r *Room) error {
	if p := r.Person(e.Player); p == nil || !p.Restorable() {
		return fmt.Errorf("player %s was not removed by the host", e.Player)
	}
	return nil
}
