package room

import (
	"errors"

	"parlor/domain"
)

// Recover moves the seat of whoever has this recovery code to new keys, in every match.
type Recover struct {
	domain.IsCommand
	Recovery domain.Key
	Keys     Keys
	// Match is the one whose page the code was typed on. Someone who has left
	// can still get at their result of an earlier one.
	Match string
}

func (c Recover) decide(q request) ([]domain.Event, error) {
	p := q.people.withRecovery(c.Recovery)
	if p == nil || (p.status == Left && !q.playedBefore(p, c.Match)) {
		return nil, domain.Refuse(domain.NotFound, "refusal.noSuchRecoveryCode")
	}
	events := []domain.Event{&SeatMoved{Player: p.ID, Key: c.Keys.Token, RecoveryKey: c.Keys.Recovery}}
	stray := q.Identify(q.By).Person
	if stray != nil && stray != p && q.cameByMistake(stray) {
		events = append(events, &PlayersRemoved{Players: []string{stray.ID}, By: ByPlayer})
	}
	return events, nil
}

// playedBefore reports whether a person was in a match that is not the latest.
func (r *Room) playedBefore(p *Person, match string) bool {
	number := r.matches.numbers[match]
	return number < r.matches.count() && p.WasIn(number)
}

// cameByMistake reports whether a person has nothing but a latecomer's seat. That is what
// pressing Join on a second device gives, and the recovery is about to replace its token.
func (q request) cameByMistake(p *Person) bool {
	return p.status == In && p.ticket == nil && len(p.stays) == 1 && q.match.CameLate(p.ID)
}

// SeatMoved hands a person's seat to a new token.
type SeatMoved struct {
	Player      string     `json:"player"`
	Key         domain.Key `json:"key,omitempty"`
	RecoveryKey domain.Key `json:"recoveryKey,omitempty"`
	// Rejoined marks a move by joining again, in place of the recovery code.
	Rejoined bool `json:"rejoined,omitempty"`
	// Link is a ticket that is theirs from now on.
	Link string `json:"link,omitempty"`
	// Proven says that they opened their ticket, after they had come in on weak evidence.
	Proven bool `json:"proven,omitempty"`
	// Tapped marks the first token of someone whom the host added by name.
	Tapped bool `json:"tapped,omitempty"`
}

func (*SeatMoved) EventType() string { return "SeatMoved" }

func (e *SeatMoved) Disclosed() Event {
	return &SeatMoved{Player: e.Player, Rejoined: e.Rejoined, Link: e.Link, Tapped: e.Tapped}
}

func (e *SeatMoved) apply(r *Room) {
	p := r.Person(e.Player)
	r.people.setKeys(p, e.Key, e.RecoveryKey)
	if e.Proven {
		p.prove()
	}
	if e.Link != "" {
		r.giveTicket(p, r.door.byID[e.Link])
		r.noteAdmission(p)
	}
}

func (e *SeatMoved) audit(r *Room) error {
	if p := r.Person(e.Player); e.Tapped && (p == nil || !p.addedByName || !p.Phoneless()) {
		return errors.New("a name is tapped that has a phone")
	}
	if e.Link != "" {
		if _, err := r.door.find(e.Link); err != nil {
			return err
		}
	}
	return r.auditPeople(e.Player)
}
