package match_test

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// race is the least game that a lobby can lead to: the first player to press wins.
type race struct{ match.Match }

type (
	create struct {
		domain.Is
		match.Setup
	}
	press   struct{ domain.Is }
	pressed struct{ Player string }
	view    struct{ match.Header }
)

func (*pressed) EventType() string { return "Pressed" }
func (v view) Mark() domain.Mark   { return v.MarkAt("") }

const phaseRacing match.Phase = "racing"

func (g *race) Decide(cmd domain.Command, env domain.Env) (domain.Decision, error) {
	switch c := cmd.(type) {
	case create:
		events, err := g.Create(c.Setup, env)
		return domain.Emit(events...), err
	case press:
		seat, err := g.AsPlayer(env.By)
		if err = cmp.Or(err, g.InPlay()); err != nil {
			return domain.Decision{}, err
		}
		return domain.Emit(&pressed{Player: seat.ID}), nil
	case domain.Interrupted:
		return g.Interrupt(g.Started(), env.Now), nil
	case match.Start:
		events, _, err := g.Start(env)
		return domain.Emit(events...), err
	case room.Remove:
		events, _, err := g.Remove(c, env)
		return domain.Emit(events...), err
	case match.Rematch:
		by, err := g.AsHost(env.By)
		if err != nil {
			return domain.Decision{}, err
		}
		return g.Rematch(by, false, env)
	}
	return g.Match.Decide(cmd, env)
}

func (g *race) Apply(e domain.Event, at time.Time) {
	g.Match.Apply(e, at)
	if _, ok := e.(*pressed); ok {
		g.Finish(at)
	}
}

func (g *race) Deadline() time.Time { return match.Earliest(g.AbandonedAt(), g.StartsAt()) }

func (g *race) Expire(env domain.Env) domain.Decision {
	if cancelled, due := g.Abandon(env.Now); due {
		return cancelled
	}
	return domain.Emit(&match.MatchStarted{})
}

func (g *race) View(viewer domain.Viewer, now time.Time) domain.View {
	phase := match.PhaseLobby
	if g.Started() {
		phase = phaseRacing
	}
	return view{g.Header(g.Identify(viewer), phase, time.Time{}, now)}
}

func (g *race) Audit(e domain.Event, _ time.Time) error { return g.Match.Audit(e) }

var _ match.Game = (*race)(nil)

var (
	noon     = time.Date(2027, 1, 8, 12, 0, 0, 0, time.UTC)
	rules    = match.Rules{Game: "race", MinPlayers: 2, MaxPlayers: 5}
	host     = domain.Holder("host-token")
	admin    = domain.Viewer{Admin: true}
	stranger = domain.Holder("stranger-token")
	public   = domain.Viewer{}
)

// fixture plays one match as the engine would, and audits every event.
type fixture struct {
	*race
	t     *testing.T
	rules match.Rules
	env   domain.Env
	log   []domain.Event
}

func blankFixture(t *testing.T, rules match.Rules) *fixture {
	return &fixture{race: &race{match.New("first", rules)}, t: t, rules: rules, env: domain.Env{Now: noon, Rand: rand.New(rand.NewPCG(1, 2))}}
}

func newFixture(t *testing.T, rules match.Rules) *fixture {
	f := blankFixture(t, rules)
	f.do(host, create{Setup: match.Setup{Name: "Friday", Intro: "Welcome", HostKey: host.Keys[0]}})
	return f
}

func (f *fixture) decide(by domain.Viewer, cmd domain.Command) (domain.Decision, error) {
	env := f.env
	env.By = by
	return f.Decide(cmd, env)
}

func (f *fixture) record(events []domain.Event) {
	f.t.Helper()
	for _, e := range events {
		if err := f.Audit(e, f.env.Now); err != nil {
			f.t.Fatalf("%s fails its audit: %v", e.EventType(), err)
		}
		f.Apply(e, f.env.Now)
		f.log = append(f.log, e)
	}
}

// do requires a command to succeed and to record something.
func (f *fixture) do(by domain.Viewer, cmd domain.Command) domain.Decision {
	f.t.Helper()
	d, err := f.decide(by, cmd)
	if err != nil || len(d.Events) == 0 {
		f.t.Fatalf("%T gives %d events: %v", cmd, len(d.Events), err)
	}
	f.record(d.Events)
	return d
}

// repeat requires a command to succeed and to record nothing.
func (f *fixture) repeat(by domain.Viewer, cmd domain.Command) {
	f.t.Helper()
	if d, err := f.decide(by, cmd); err != nil || len(d.Events) > 0 || d.Next != nil {
		f.t.Fatalf("%T is no repeat: %d events, %v", cmd, len(d.Events), err)
	}
}

// twice is do, and then the same command as a repeat.
func (f *fixture) twice(by domain.Viewer, cmd domain.Command) domain.Decision {
	f.t.Helper()
	d := f.do(by, cmd)
	f.repeat(by, cmd)
	return d
}

func (f *fixture) refused(by domain.Viewer, cmd domain.Command, code domain.Code, words string) {
	f.t.Helper()
	_, err := f.decide(by, cmd)
	if r, ok := errors.AsType[*domain.Refusal](err); !ok || r.Code != code || !strings.Contains(r.Message, words) {
		f.t.Errorf("%T gets %q (%v), want %q with %q", cmd, domain.CodeOf(err), err, code, words)
	}
}

func (f *fixture) advance(d time.Duration) {
	f.t.Helper()
	f.env.Now = f.env.Now.Add(d)
	for match.Due(f.Deadline(), f.env.Now) {
		f.record(f.Expire(f.env).Events)
	}
}

func (f *fixture) head(by domain.Viewer) match.Header { return f.View(by, f.env.Now).(view).Header }

// player is a seat, and the viewer who holds its token.
type player struct {
	*match.Seat
	viewer domain.Viewer
	keys   room.Keys
}

func (f *fixture) joinBy(secret, name string) player {
	f.t.Helper()
	token := f.env.NewID()
	keys := room.Keys{Token: domain.KeyOf(token), Recovery: domain.KeyOf("recover " + token)}
	joined := f.do(public, room.Join{Secret: secret, Name: name, Keys: keys}).Events[0].(*room.PlayerJoined)
	return player{f.Seat(joined.Player), domain.Holder(token), keys}
}

func (f *fixture) join(name string) player {
	f.t.Helper()
	return f.joinBy(f.head(host).Code, name)
}

func (f *fixture) makeLink(uses int, reference string) room.LinkView {
	f.t.Helper()
	return f.do(host, room.MakeLinks{Uses: uses, References: []string{reference}}).Events[0].(*room.LinkMade).View()
}

func (f *fixture) finish(winner player) {
	f.t.Helper()
	f.do(host, match.Start{})
	f.do(winner.viewer, press{})
}

func (f *fixture) rematch() *fixture {
	f.t.Helper()
	successor := f.twice(host, match.Rematch{}).Next
	next := &fixture{race: &race{match.New(successor.ID, f.rules)}, t: f.t, rules: f.rules, env: f.env}
	next.record(successor.Events)
	return next
}

func (f *fixture) wantNames(want ...string) {
	f.t.Helper()
	var names []string
	for _, seat := range f.Seats {
		names = append(names, seat.Name())
	}
	if !slices.Equal(names, want) {
		f.t.Errorf("the names are %q, want %q", names, want)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
