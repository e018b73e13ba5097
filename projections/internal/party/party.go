// Package party plays games through the real engine and log, for the tests of
// the projections that read them back.
package party

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/eventstore/engine/enginetest"
)

// The viewers who run every game of a party.
var (
	Host  = domain.Holder("host")
	Admin = domain.Viewer{Admin: true}
)

// Kinds are the streams that a party plays.
var Kinds = Games.Kinds()

// Party is a data folder and an engine whose clock moves only when told to.
type Party struct {
	*enginetest.Harness
	*engine.Engine
	Rand *rand.Rand
	// After, if set, runs after every commit that Send makes.
	After func()
	t     testing.TB
}

// New starts a party whose every draw follows from the seed.
func New(t testing.TB, seed uint64, kinds ...domain.Kind) *Party {
	t.Helper()
	if kinds == nil {
		kinds = Kinds
	}
	random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // It must repeat.
	start := time.Date(2027, 1, 8, 18, 0, 0, 0, time.UTC)
	h := enginetest.New(t, start, engine.Config{Catalog: engine.NewCatalog(kinds...), Rand: random})
	return &Party{Harness: h, Engine: h.Engine, Rand: random, t: t}
}

func (p *Party) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// Send moves the clock on, and commits the requests together. Some may be refused.
func (p *Party) Send(after time.Duration, requests ...engine.Request) []engine.Result {
	p.Time = p.Time.Add(after)
	results := p.Try(requests...)
	if p.After != nil {
		p.After()
	}
	return results
}

// Must sends one command a tenth of a second later, and fails if it is refused.
func (p *Party) Must(id string, by domain.Viewer, cmd domain.Command) []domain.Event {
	p.t.Helper()
	return p.must(engine.ID(id), by, cmd)
}

func (p *Party) must(to engine.Ref, by domain.Viewer, cmd domain.Command) []domain.Event {
	p.t.Helper()
	result := p.Send(100*time.Millisecond, engine.Request{To: to, By: by, Command: cmd})[0]
	p.check(result.Err)
	return result.Events
}

// Player is someone with a seat. Their token is their name.
type Player struct {
	domain.Viewer
	ID, Name string
}

// Match is a match that the party has created.
type Match struct {
	*Party
	ID, Code string
	kind     string
	Players  []Player
}

func setup(name string) match.Setup {
	return match.Setup{Name: name, Room: room.Setup{HostKey: Host.Keys[0]}}
}

func (p *Party) create(kind domain.Kind, cmd domain.Command) *Match {
	m := &Match{Party: p, kind: kind.Name, ID: domain.Env{Now: p.Time, Rand: p.Rand}.NewID()}
	m.Code = p.must(engine.OrNew(kind, m.ID), domain.Viewer{}, cmd)[2].(*room.LinkMade).Code
	return m
}

// Names makes up so many names.
func Names(count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("Guest-%d", i+1)
	}
	return names
}

// Join seats players in one commit.
func (m *Match) Join(names ...string) *Match {
	m.t.Helper()
	requests := make([]engine.Request, len(names))
	for i, name := range names {
		requests[i] = m.request(domain.Viewer{}, m.joinAs(name))
	}
	for i, result := range m.Send(time.Millisecond, requests...) {
		m.check(result.Err)
		m.Players = append(m.Players, Player{Viewer: domain.Holder(names[i]), ID: result.Events[0].(*room.PlayerJoined).Player, Name: names[i]})
	}
	return m
}

func (m *Match) joinAs(name string) room.Join {
	keys := room.Keys{Token: domain.KeyOf(name), Recovery: domain.KeyOf("recover " + name)}
	return room.Join{Secret: m.Code, Name: name, Keys: keys}
}

func (m *Match) request(by domain.Viewer, cmd domain.Command) engine.Request {
	return engine.Request{To: engine.ID(m.ID), By: by, Command: cmd}
}

// Run sends the host's commands, each of which must succeed.
func (m *Match) Run(commands ...domain.Command) *Match {
	m.t.Helper()
	for _, cmd := range commands {
		m.Must(m.ID, Host, cmd)
	}
	return m
}

// Rematch opens the room's next match, with the same players.
func (m *Match) Rematch() *Match {
	m.t.Helper()
	next := *m
	next.ID = m.Must(m.ID, Host, match.Rematch{})[0].(*room.RematchMade).Next
	next.Players = slices.Clone(m.Players)
	return &next
}

// Rejoin brings back a player who has left.
func (m *Match) Rejoin(p Player) {
	m.t.Helper()
	m.Must(m.ID, p.Viewer, m.joinAs(p.Name))
}

// Public is the match as anyone sees it.
func (m *Match) Public() match.View {
	m.t.Helper()
	return enginetest.View[match.View](m.Harness, engine.ID(m.ID), domain.Viewer{})
}
