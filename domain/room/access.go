package room

import (
	"errors"

	"parlor/domain"
)

// Role says who did something. It is empty when the server did.
type Role string

// The roles that act on a room and its matches.
const (
	ByHost      Role = "host"
	ByAdmin     Role = "admin"
	ByPlayer    Role = "player"
	ByModerator Role = "moderator"
	ByStage     Role = "stage"
)

// roomKeys are the hashes of the host's token and the projector's.
type roomKeys struct {
	host   domain.Key
	screen domain.Key
	// screenToken is kept whole, because the host is shown it again and again.
	screenToken string
	// reportSecret is empty unless the sponsor's report has a link.
	reportSecret string
}

// Who is what a viewer's tokens mean in one room.
type Who struct {
	Host  bool
	Admin bool
	// Screen is the projector, which may show the join code and names.
	Screen bool
	// Moderator and Stage are the crew. One browser may hold both links.
	Moderator bool
	Stage     bool
	Person    *Person
}

// Runs reports whether the viewer may control the room.
func (w Who) Runs() bool { return w.Host || w.Admin }

// Known reports whether the viewer has any standing in the room.
func (w Who) Known() bool { return w != Who{} }

// Identify works out who a viewer is in this room.
func (r *Room) Identify(v domain.Viewer) Who {
	who := Who{Admin: v.Admin}
	for _, key := range v.Keys {
		person := r.people.withKey(key)
		switch {
		case person != nil:
			who.Person = person
		case key == r.keys.host:
			who.Host = true
		case key == r.keys.screen:
			who.Screen = true
		case r.crew.roleOf(key) == ByModerator:
			who.Moderator = true
		case r.crew.roleOf(key) == ByStage:
			who.Stage = true
		}
	}
	return who
}

// Host is the host or the admin, once checked. Its methods read what only they may see.
type Host struct {
	Role Role
	room *Room
}

// Moderator is a moderator, the host or the admin, once checked.
type Moderator struct {
	Role Role
	room *Room
}

// ErrNoHostToken refuses a viewer whose tokens mean nothing in the room.
var ErrNoHostToken = domain.Refuse(domain.Unauthorized, "refusal.hostTokenNeeded")

// AsHost refuses everyone but the host and the admin.
func (r *Room) AsHost(v domain.Viewer) (Host, error) {
	who := r.Identify(v)
	switch {
	case who.Host:
		return Host{Role: ByHost, room: r}, nil
	case who.Admin:
		return Host{Role: ByAdmin, room: r}, nil
	case who.Known():
		return Host{}, domain.Refuse(domain.Forbidden, "refusal.hostOnly")
	}
	return Host{}, ErrNoHostToken
}

// AsModerator refuses everyone but a moderator, the host and the admin.
func (r *Room) AsModerator(v domain.Viewer) (Moderator, error) {
	if who := r.Identify(v); who.Moderator && !who.Runs() {
		return Moderator{Role: ByModerator, room: r}, nil
	}
	host, err := r.AsHost(v)
	return Moderator(host), err
}

// AsStage refuses everyone but a stage hand, the host and the admin.
func (r *Room) AsStage(v domain.Viewer) (Role, error) {
	if who := r.Identify(v); who.Stage && !who.Runs() {
		return ByStage, nil
	}
	host, err := r.AsHost(v)
	if err != nil {
		return "", err
	}
	return host.Role, nil
}

// AsPerson refuses everyone who has never joined.
func (r *Room) AsPerson(v domain.Viewer) (*Person, error) {
	who := r.Identify(v)
	switch {
	case who.Person != nil:
		return who.Person, nil
	case who.Known():
		return nil, ErrNotAPlayer
	}
	return nil, ErrNoPlayerToken
}

// The refusals of a move by someone who is not playing.
var (
	ErrNoPlayerToken = domain.Refuse(domain.Unauthorized, "api.playerTokenNeeded")
	ErrNotAPlayer    = domain.Refuse(domain.Forbidden, "api.playerOnly")
	ErrRemoved       = domain.Refuse(domain.Forbidden, "refusal.removed")
)

// ScreenToken is the projector's token. It is empty once the room is erased.
func (h Host) ScreenToken() string { return h.room.keys.screenToken }

// Projector is the viewer that a projector's page is drawn for: the projector itself
// if v is it or runs the room, and otherwise the public. It has none of v's other tokens.
func (r *Room) Projector(v domain.Viewer) domain.Viewer {
	who := r.Identify(v)
	allowed := who.Screen || who.Runs()
	if !allowed || r.keys.screen == "" {
		return domain.Viewer{}
	}
	return domain.Viewer{Keys: []domain.Key{r.keys.screen}}
}

// RotateToken replaces the host's token. Unless Keep is set, it also ends every way in
// that whoever held the old one could have made or copied.
type RotateToken struct {
	domain.IsCommand
	HostKey domain.Key
	Keep    bool
}

func (c RotateToken) decide(q request) ([]domain.Event, error) {
	host, err := q.AsHost(q.By)
	if err != nil || c.HostKey == q.keys.host {
		return nil, err
	}
	events := []domain.Event{&TokenRotated{HostKey: c.HostKey, By: host.Role}}
	if c.Keep || q.Closed() {
		return events, nil
	}
	for _, l := range q.crew.open {
		events = append(events, &CrewRevoked{Crew: l.ID, By: host.Role})
	}
	events = append(events, &AccessReset{By: host.Role, ScreenSecret: domain.NewCode(q.Rand, secretLength)})
	// A host who had shut the link for everybody does not want it open again.
	if old := q.door.joinAll; old != nil && !old.revoked {
		events = append(events, newJoinAll(host.Role, q.Env))
	}
	return events, nil
}

// TokenRotated replaces the host's token.
type TokenRotated struct {
	HostKey domain.Key `json:"hostKey,omitempty"`
	By      Role       `json:"by"`
}

func (*TokenRotated) EventType() string  { return "TokenRotated" }
func (e *TokenRotated) Disclosed() Event { return &TokenRotated{By: e.By} }
func (e *TokenRotated) apply(r *Room)    { r.keys.host = e.HostKey }
func (*TokenRotated) audit(*Room) error  { return nil }

// AccessReset replaces the projector's token, revokes the shared links and the report's, and marks the tickets as
// exposed. The room's webhooks are in another stream, and end when projections/delivery reads this.
type AccessReset struct {
	By           Role   `json:"by"`
	ScreenSecret string `json:"-"`
}

func (*AccessReset) EventType() string  { return "AccessReset" }
func (e *AccessReset) Disclosed() Event { return &AccessReset{By: e.By} }

func (e *AccessReset) Vault() (string, map[string]*string) {
	return ownSubject, map[string]*string{"screenSecret": &e.ScreenSecret}
}

func (e *AccessReset) apply(r *Room) {
	r.setScreenSecret(e.ScreenSecret)
	r.keys.reportSecret = ""
	for _, l := range r.door.links {
		if l.isTicket() {
			l.exposed = true
		} else {
			l.revoked = true
		}
	}
}

func (*AccessReset) audit(r *Room) error {
	if len(r.crew.open) > 0 {
		return errors.New("a crew link outlasts the reset")
	}
	return nil
}

// setScreenSecret leaves the room without a projector's token if the secret is erased.
func (r *Room) setScreenSecret(secret string) {
	r.keys.screenToken = ""
	r.keys.screen = ""
	if secret != "" {
		r.keys.screenToken = r.id + "." + secret
		r.keys.screen = domain.KeyOf(r.keys.screenToken)
	}
}
