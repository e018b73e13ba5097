package democracy

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"
	_ "time/tzdata"

	"parlor/domain"
)

type entry struct {
	stream string
	at     time.Time
	event  domain.Event
}

// table drives seasons as the engine does, and audits every event on the way.
type table struct {
	t     *testing.T
	env   domain.Env
	id    string
	game  *Game
	games map[string]*Game
	log   []entry
}

var admin = domain.Viewer{Admin: true}

func newTable(t *testing.T, zone, start string, seed uint64, players ...string) *table {
	t.Helper()
	tb := &table{t: t, id: StreamID(1), game: new(Game), env: domain.Env{Zone: mustZone(t, zone), Rand: rand.New(rand.NewPCG(seed, 1))}}
	tb.games = map[string]*Game{tb.id: tb.game}
	tb.env.Now = tb.local(start)
	tb.must(admin, Open{})
	for _, p := range players {
		tb.must(as(p), Enrol{})
	}
	return tb
}

func mustZone(t *testing.T, name string) *time.Location {
	t.Helper()
	zone, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

func (tb *table) local(text string) time.Time {
	at, err := time.ParseInLocation("2006-01-02 15:04", text, tb.env.Zone)
	if err != nil {
		tb.t.Fatal(err)
	}
	return at
}

func as(account string) domain.Viewer { return domain.Viewer{Account: account} }

func crowd(n int) (players []string) {
	for i := range n {
		players = append(players, fmt.Sprintf("p%03d", i))
	}
	return players
}

func (tb *table) do(by domain.Viewer, cmd domain.Command) (events int, err error) {
	tb.t.Helper()
	env := tb.env
	env.By = by
	before, logged := encode(tb.game.standing()), len(tb.log)
	d, err := tb.game.Decide(cmd, env)
	if after := encode(tb.game.standing()); after != before {
		tb.t.Fatalf("deciding %#v changed the state", cmd)
	}
	tb.commit(d)
	return len(tb.log) - logged, err
}

func (tb *table) must(by domain.Viewer, cmd domain.Command) int {
	tb.t.Helper()
	n, err := tb.do(by, cmd)
	if err != nil {
		tb.t.Fatalf("%#v: %v", cmd, err)
	}
	return n
}

func (tb *table) commit(d domain.Decision) {
	tb.t.Helper()
	for _, e := range d.Events {
		if err := tb.game.Audit(e, tb.env.Now); err != nil {
			tb.t.Fatalf("audit of %s: %v", e.EventType(), err)
		}
		tb.game.Apply(e, tb.env.Now)
		tb.log = append(tb.log, entry{tb.id, tb.env.Now, e})
	}
	if d.Next != nil {
		if err := tb.game.AuditSuccessor(d.Next.Events[0]); err != nil {
			tb.t.Fatal(err)
		}
		tb.id, tb.game = d.Next.ID, new(Game)
		tb.games[tb.id] = tb.game
		tb.commit(domain.Emit(d.Next.Events...))
	}
}

func (tb *table) advanceTo(now time.Time) {
	tb.t.Helper()
	tb.env.Now = now
	for !now.Before(tb.game.Deadline()) {
		tb.commit(tb.game.Expire(tb.env))
	}
}

func (tb *table) midnight() { tb.advanceTo(tb.game.Deadline()) }

func (tb *table) view(account string) View { return tb.game.View(as(account), tb.env.Now).(View) }

// day has each player vote as in "rrp-s", and lets midnight come.
func (tb *table) day(players []string, votes string) {
	tb.t.Helper()
	for i, letter := range votes {
		if shape, ok := map[rune]domain.Shape{'r': domain.Rock, 'p': domain.Paper, 's': domain.Scissors}[letter]; ok {
			tb.must(as(players[i]), CastVote{Shape: shape})
		}
	}
	tb.midnight()
}

func (tb *table) rival(account string) Team {
	return tb.game.state.Teams[1-tb.game.teamIndex(tb.view(account).You.Team)]
}

func eventsOf[E domain.Event](tb *table) (events []E) {
	for _, en := range tb.log {
		if e, ok := en.event.(E); ok {
			events = append(events, e)
		}
	}
	return events
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func decode(t *testing.T, eventType, data string) domain.Event {
	t.Helper()
	for _, blank := range Kind.Events {
		if e := blank(); e.EventType() == eventType {
			if err := json.Unmarshal([]byte(data), e); err != nil {
				t.Fatal(err)
			}
			return e
		}
	}
	t.Fatalf("Kind does not list %s", eventType)
	return nil
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}
