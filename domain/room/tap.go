package room

import (
	"errors"

	"parlor/domain"
)

// Someone whom the host added by name gets a phone of their own by tapping that name at the
// door. That proves nothing, so the host can undo it. Neither works in a running match that
// the person is in, where it would show what they were dealt.

// OpenName is a name that can be tapped.
type OpenName struct {
	Player string
	Name   string
}

var (
	errNameNotOffered  = domain.Refuse(domain.Conflict, "refusal.nameNotOffered")
	errTapBetweenGames = domain.Refuse(domain.Conflict, "refusal.tapBetweenGames")
)

// Tapped reports whether they were added by name, and have since taken it to a phone.
func (p *Person) Tapped() bool { return p.addedByName && !p.Phoneless() }

// isPlaying reports whether a person has a part in a match that is running.
func (q request) isPlaying(p *Person) bool {
	return q.match.Started() && q.match.Ending() == "" && !q.match.CameLate(p.ID)
}

// checkTap refuses an arrival who cannot have this person's seat for the asking.
func (q request) checkTap(a arrival, secret string, p *Person) error {
	if err := q.checkLink(a, secret); err != nil {
		return err
	}
	hasSeat := a.browser != nil && a.browser.status == In
	isOpen := p.addedByName && p.Phoneless() && p.status == In && p.Name() != ""
	switch {
	case a.shutOut():
		return ErrRemoved
	case !isOpen || hasSeat || a.mode != EntryOpen || a.link.isTicket():
		return errNameNotOffered
	case q.isPlaying(p):
		return errTapBetweenGames
	}
	return nil
}

// OpenNames lists the names that can be tapped by whoever opens a link, in the order of sitting.
func (r *Room) OpenNames(secret string, match Current, env domain.Env) []OpenName {
	q := request{Room: r, Env: env, match: match}
	a := q.recognize(secret, Guest{}, Identity{})
	var names []OpenName
	for _, p := range q.people.addedByName {
		if q.checkTap(a, secret, p) == nil {
			names = append(names, OpenName{Player: p.ID, Name: p.Name()})
		}
	}
	return names
}

func (c Join) tap(q request, a arrival) ([]domain.Event, error) {
	p, err := q.findPerson(c.Player)
	if err != nil {
		return nil, err
	}
	if err := q.checkTap(a, c.Secret, p); err != nil {
		return nil, err
	}
	return emit(&SeatMoved{Player: p.ID, Key: c.Keys.Token, RecoveryKey: c.Keys.Recovery, Tapped: true})
}

// UndoTap takes a name back from the phone that tapped it.
type UndoTap struct {
	domain.IsCommand
	Player string
}

func (c UndoTap) decide(q request) ([]domain.Event, error) {
	host, err := q.AsHost(q.By)
	if err != nil {
		return nil, err
	}
	p, err := q.findPerson(c.Player)
	switch {
	case err != nil:
		return nil, err
	case !p.addedByName || p.ticket != nil:
		return nil, domain.Refuse(domain.Conflict, "api.neverTapped")
	case p.Phoneless():
		return nil, nil
	case q.isPlaying(p):
		return nil, errTapBetweenGames
	}
	return emit(&TapUndone{Player: p.ID, By: host.Role})
}

// TapUndone leaves a person without a token again.
type TapUndone struct {
	Player string `json:"player"`
	By     Role   `json:"by"`
}

func (*TapUndone) EventType() string  { return "TapUndone" }
func (e *TapUndone) Disclosed() Event { return e }
func (e *TapUndone) apply(r *Room)    { r.people.setKeys(r.Person(e.Player), "", "") }

func (e *TapUndone) audit(r *Room) error {
	if p := r.Person(e.Player); p == nil || !p.Tapped() {
		return errors.New("a tap is undone that was never made")
	}
	return nil
}
