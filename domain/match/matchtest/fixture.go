package matchtest

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// The viewers that every test has.
var (
	Host     = domain.Holder("host-token")
	Admin    = domain.Viewer{Admin: true}
	Stranger = domain.Holder("stranger-token")
	Public   = domain.Viewer{}
)

// Fixture is one race of a room. Its commands go to that race, also once there are later ones.
type Fixture struct {
	*Race
	*Driver[*Race]
}

// NewBlank returns a race that is yet to be created.
func NewBlank(t testing.TB, rules match.Rules) *Fixture {
	driver := NewDriver[*Race](t, raceKind(rules), 1)
	return &Fixture{Race: driver.Latest(), Driver: driver}
}

// New returns an empty lobby. When the test ends, its room must refold to what it is live.
func New(t testing.TB, rules match.Rules) *Fixture {
	t.Helper()
	f := NewBlank(t, rules)
	f.Do(Host, Create{Setup: match.Setup{Name: "Friday", Intro: "Welcome", Room: room.Setup{HostKey: Host.Keys[0]}}})
	t.Cleanup(func() { f.CheckRefold(Public, Host) })
	return f
}

// Try sends a command that may be refused.
func (f *Fixture) Try(by domain.Viewer, cmd domain.Command) (domain.Decision, error) {
	f.t.Helper()
	return f.Send(f.Race, by, cmd)
}

// Do requires a command to succeed and to record something.
func (f *Fixture) Do(by domain.Viewer, cmd domain.Command) domain.Decision {
	f.t.Helper()
	d, err := f.Try(by, cmd)
	if err != nil || len(d.Events) == 0 {
		f.t.Fatalf("%T gives %d events: %v", cmd, len(d.Events), err)
	}
	return d
}

// Repeat requires a command to succeed and to record nothing.
func (f *Fixture) Repeat(by domain.Viewer, cmd domain.Command) {
	f.t.Helper()
	d, err := f.Try(by, cmd)
	if err != nil || len(d.Events) > 0 || d.Next != nil {
		f.t.Fatalf("%T is no repeat: %d events, %v", cmd, len(d.Events), err)
	}
}

// Twice is Do, and then the same command as a repeat.
func (f *Fixture) Twice(by domain.Viewer, cmd domain.Command) domain.Decision {
	f.t.Helper()
	d := f.Do(by, cmd)
	f.Repeat(by, cmd)
	return d
}

// Refused requires a refusal with this code, and with these words in its message.
func (f *Fixture) Refused(by domain.Viewer, cmd domain.Command, code domain.Code, words string) {
	f.t.Helper()
	_, err := f.Try(by, cmd)
	if r, ok := errors.AsType[*domain.Refusal](err); !ok || r.Code != code || !strings.Contains(r.Message, words) {
		f.t.Errorf("%T gets %q (%v), want %q with %q", cmd, domain.CodeOf(err), err, code, words)
	}
}

// Head is the race as a viewer sees it.
func (f *Fixture) Head(by domain.Viewer) match.Header { return f.View(by, f.Now).(match.View).Head() }

// Code is the room's join code.
func (f *Fixture) Code() string { return f.Room.JoinAll(room.Who{Host: true}).Code }

// Player is a seat, and the viewer who holds its token.
type Player struct {
	*match.Seat
	Viewer domain.Viewer
	Keys   room.Keys
}

// NewKeys returns keys that nobody has.
func (f *Fixture) NewKeys() room.Keys {
	token := f.Env(Public).NewID()
	return room.Keys{Token: domain.KeyOf(token), Recovery: domain.KeyOf("recover " + token)}
}

// Enter joins with new keys, and by the code unless the command has a secret.
func (f *Fixture) Enter(by domain.Viewer, c room.Join) Player {
	f.t.Helper()
	c.Keys = f.NewKeys()
	if c.Secret == "" {
		c.Secret = f.Code()
	}
	f.Do(by, c)
	viewer := domain.Viewer{Keys: []domain.Key{c.Keys.Token}}
	return Player{Seat: f.Identify(viewer).Seat, Viewer: viewer, Keys: c.Keys}
}

// JoinBy joins by a link, from a browser without a token.
func (f *Fixture) JoinBy(secret, name string) Player {
	f.t.Helper()
	return f.Enter(Public, room.Join{Secret: secret, Name: name})
}

// Join joins by the code, from a browser without a token.
func (f *Fixture) Join(name string) Player {
	f.t.Helper()
	return f.Enter(Public, room.Join{Name: name})
}

// MakeLink makes a link with a reference.
func (f *Fixture) MakeLink(uses int, reference string) room.LinkView {
	f.t.Helper()
	return f.Do(Host, room.MakeLinks{Uses: uses, References: []string{reference}}).Events[0].(*room.LinkMade).View()
}

// Win starts the race if need be, and lets a player win it.
func (f *Fixture) Win(winner Player) {
	f.t.Helper()
	if !f.Started() {
		f.Do(Host, match.Start{})
	}
	f.Do(winner.Viewer, Press{})
}

// PlayAgain opens the next race, and returns it.
func (f *Fixture) PlayAgain() *Fixture {
	f.t.Helper()
	f.Twice(Host, match.Rematch{})
	return &Fixture{Race: f.Latest(), Driver: f.Driver}
}

// WantNames requires these names, one for each person with a seat, in order of sitting down.
func (f *Fixture) WantNames(want ...string) {
	f.t.Helper()
	var names []string
	for _, seat := range f.FindSeats("") {
		names = append(names, seat.Name())
	}
	if !slices.Equal(names, want) {
		f.t.Errorf("the names are %q, want %q", names, want)
	}
}

// Equal requires a value.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
