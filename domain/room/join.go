package room

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"parlor/domain"
)

// Keys are the hashes of a person's token and recovery code.
type Keys struct {
	Token    domain.Key
	Recovery domain.Key
}

// Join brings someone in, or back. If they are in already it moves their seat to the new keys.
type Join struct {
	domain.IsCommand
	// Secret is a link's secret or the join code.
	Secret string
	Name   string
	Keys   Keys
	// Reference and Identity count where the mode of entry asks for them.
	Reference string
	Identity  Identity
	// Player, in place of Name, is someone whom the host added by name, and whose seat this takes.
	Player string
}

func (c Join) decide(q request) ([]domain.Event, error) {
	// A bad reference is refused only where one is asked for, and after the link has been checked.
	reference, badReference := domain.RequiredLine("reference", domain.Trim(c.Reference), maxReferenceLength)
	a := q.recognize(c.Secret, Guest{Reference: reference, Name: c.Name}, c.Identity)
	if c.Player != "" {
		return c.tap(q, a)
	}
	moves := a.movesSeat(c.Secret)
	if !moves {
		if err := q.checkJoin(a, c, badReference); err != nil {
			return nil, err
		}
	}
	person := a.person()
	var events []domain.Event
	if a.mode == EntrySignIn && a.unlisted {
		// A first sign-in gets a ticket, by which the room knows that identity from now on.
		made := &LinkMade{Link: q.NewID(), Uses: 1, SignIn: true, Identity: c.Identity.key()}
		events = append(events, made)
		a.ticket = &link{LinkMade: *made}
	}
	if moves {
		return append(events, c.move(person, a)), nil
	}
	var joined []domain.Event
	var err error
	if person == nil {
		joined, err = c.joinAnew(q, a)
	} else {
		joined, err = c.rejoin(q, a, person)
	}
	if err != nil {
		return nil, err
	}
	return append(events, joined...), nil
}

// checkJoin refuses someone who cannot come in.
func (q request) checkJoin(a arrival, c Join, badReference error) error {
	if err := q.checkDoor(a, c.Secret); err != nil {
		return err
	}
	if err := a.checkWelcome(); err != nil {
		return err
	}
	switch {
	case a.mode == EntryGuests && badReference != nil:
		return badReference
	case a.mode == EntryGuests && a.unlisted:
		return errWrongGuest
	case a.mode == EntrySignIn && !a.bringsTicket():
		return domain.Refuse(domain.Unauthorized, "refusal.signInToJoin")
	}
	return nil
}

func (c Join) move(p *Person, a arrival) *SeatMoved {
	moved := &SeatMoved{Player: p.ID, Key: c.Keys.Token, RecoveryKey: c.Keys.Recovery, Rejoined: true}
	if a.ticket != nil && a.ticket != p.ticket {
		moved.Link = a.ticket.Link
	}
	moved.Proven = a.proves(p)
	return moved
}

// Way is how someone came in.
type Way struct {
	// Link is their ticket or, without one, the link that they opened.
	Link string `json:"link,omitempty"`
	// Via is the shared link that the holder of a ticket opened.
	Via string `json:"via,omitempty"`
	// Weak says that someone else could have shown the same, so that a prize needs its release.
	Weak bool `json:"weak,omitempty"`
}

func wayOf(opened, ticket *link) Way {
	if ticket == nil || ticket == opened {
		return Way{Link: opened.Link}
	}
	return Way{Link: ticket.Link, Via: opened.Link}
}

func (c Join) joinAnew(q request, a arrival) ([]domain.Event, error) {
	if err := q.checkPeopleLimit(1); err != nil {
		return nil, err
	}
	joined := &PlayerJoined{
		Player:      q.NewID(),
		Way:         wayOf(a.link, a.ticket),
		Key:         c.Keys.Token,
		RecoveryKey: c.Keys.Recovery,
	}
	joined.Weak = a.weak()
	if a.ticket != nil && a.ticket.Name != "" && !q.settings.Names.Generated {
		name, err := q.guestName(a, c.Name)
		if err != nil {
			return nil, err
		}
		joined.NameFixed = true
		joined.Naming = q.names.batch().unique(name, false)
		return emit(joined)
	}
	naming, err := q.assignName(c.nameOrSignInName(a))
	if err != nil {
		return nil, err
	}
	joined.Naming = naming
	return emit(joined)
}

// nameOrSignInName is the typed name or, for someone who signed in and typed none, the provider's.
func (c Join) nameOrSignInName(a arrival) string {
	if a.mode != EntrySignIn {
		return c.Name
	}
	return cmp.Or(strings.TrimSpace(c.Name), fitName(c.Identity.Name))
}

func (c Join) rejoin(q request, a arrival, p *Person) ([]domain.Event, error) {
	typed := c.Name
	if p.Name() == "" {
		typed = c.nameOrSignInName(a)
	}
	events, err := q.nameOnReturn(p, a, typed)
	if err != nil {
		return nil, err
	}
	ticket := a.ticket
	if ticket == nil && p.ticket != nil && p.ticket.holder == p {
		ticket = p.ticket
	}
	rejoined := &PlayerRejoined{Player: p.ID, Way: wayOf(a.link, ticket), Key: c.Keys.Token, RecoveryKey: c.Keys.Recovery}
	if a.weak() {
		// The old token vouches for the person, but not for a ticket that is new to them.
		rejoined.WithoutToken = a.browser != p
		rejoined.Weak = rejoined.WithoutToken || ticket != p.ticket
	}
	rejoined.Proven = a.proves(p)
	return append(events, rejoined), nil
}

func (r *Room) checkPeopleLimit(more int) error {
	most := MaxPeople
	if r.trusted {
		most = maxTrustedPeople
	}
	if len(r.people.list)+more > most {
		return domain.Refuse(domain.Conflict, "refusal.roomQuota")
	}
	return nil
}

// PlayerJoined brings someone into the room for the first time.
type PlayerJoined struct {
	Player string `json:"player"`
	Way
	Key         domain.Key `json:"key,omitempty"`
	RecoveryKey domain.Key `json:"recoveryKey,omitempty"`
	Bot         bool       `json:"bot,omitempty"`
	// NameFixed marks a name that the player may not change.
	NameFixed bool `json:"nameFixed,omitempty"`
	Naming
}

func (*PlayerJoined) EventType() string { return "PlayerJoined" }

func (e *PlayerJoined) Disclosed() Event {
	return &PlayerJoined{Player: e.Player, Way: Way{Link: e.Link}, Bot: e.Bot, Naming: e.Naming}
}

func (e *PlayerJoined) Vault() (string, map[string]*string) {
	return e.Player, map[string]*string{"name": &e.Name}
}

func (e *PlayerJoined) apply(r *Room) {
	p := &Person{ID: e.Player, Number: len(r.people.list) + 1, Bot: e.Bot, nameFixed: e.NameFixed}
	r.people.add(p)
	if e.Key == "" && e.Link == "" && !e.Bot {
		p.addedByName = true
		r.people.addedByName = append(r.people.addedByName, p)
	}
	if !p.Bot {
		r.table.people = append(r.table.people, p)
	}
	r.people.setKeys(p, e.Key, e.RecoveryKey)
	r.setName(p, e.Naming)
	r.admit(p, e.Link, e.Via)
	r.beginStay(p)
	if e.Weak {
		r.doubt(p)
	}
}

func (e *PlayerJoined) audit(r *Room) error {
	if r.Person(e.Player) != nil {
		return fmt.Errorf("player %s has joined already", e.Player)
	}
	if e.Key == "" && e.Link == "" {
		return nil // A bot, or someone whom the host added by name.
	}
	l := r.door.byID[e.Link]
	switch {
	case l == nil || l.revoked || l.usedUp():
		return fmt.Errorf("player %s joins by link %q, which is not open", e.Player, e.Link)
	case r.modeFor(l) != EntryOpen:
		return fmt.Errorf("player %s joins by a shared link, which the mode of entry does not allow", e.Player)
	}
	return nil
}

// PlayerRejoined brings back someone who had gone, with new keys.
type PlayerRejoined struct {
	Player string `json:"player"`
	Way
	Key         domain.Key `json:"key,omitempty"`
	RecoveryKey domain.Key `json:"recoveryKey,omitempty"`
	// WithoutToken says that they showed only weak evidence, and not the old token.
	WithoutToken bool `json:"withoutToken,omitempty"`
	// Proven says that they opened their ticket, after they had come in on weak evidence.
	Proven bool `json:"proven,omitempty"`
}

func (*PlayerRejoined) EventType() string { return "PlayerRejoined" }

func (e *PlayerRejoined) Disclosed() Event {
	return &PlayerRejoined{Player: e.Player, Way: Way{Link: e.Link}}
}

func (e *PlayerRejoined) apply(r *Room) {
	p := r.Person(e.Player)
	r.people.setKeys(p, e.Key, e.RecoveryKey)
	r.admit(p, e.Link, e.Via)
	r.beginStay(p)
	if e.Weak || e.WithoutToken {
		r.doubt(p)
	}
	if e.WithoutToken {
		p.changeRare().returnedWithoutTokenIn = r.matches.count()
	}
	if e.Proven {
		p.prove()
	}
}

func (e *PlayerRejoined) audit(r *Room) error {
	p := r.Person(e.Player)
	if p == nil || p.status == In {
		return fmt.Errorf("player %s comes back without having gone", e.Player)
	}
	l := r.door.byID[e.Link]
	if l == nil || (l.holder != nil && l.holder != p) {
		return errors.New("a player comes back by a link that is not theirs")
	}
	return nil
}
