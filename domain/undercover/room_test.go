package undercover

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

var (
	host   = domain.Holder("host")
	admin  = domain.Viewer{Admin: true}
	public = domain.Viewer{}
	coffee = &Words{Normal: "coffee", Undercover: "tea"}
)

// stored is an event as the log and the vault hold it.
type stored struct {
	Type    string
	Data    string
	At      time.Time
	Subject string
	Texts   map[string]string
}

// room plays matches as the engine would, and audits every event on the way.
type room struct {
	*testing.T
	game   *Game
	log    []stored
	now    time.Time
	random *rand.Rand
	code   string
	ids    []string // in order of joining
	tokens map[string]domain.Viewer
}

func newRoom(t *testing.T, seed uint64, players int, choices Choices) *room {
	t.Helper()
	r := &room{
		T: t, game: New("first"), now: time.Date(2027, 1, 8, 18, 0, 0, 0, time.UTC),
		random: rand.New(rand.NewPCG(seed, 1)), tokens: map[string]domain.Viewer{},
	}
	r.do(public, Create{Setup: match.Setup{Name: "Friday", HostKey: domain.KeyOf("host")}, Choices: choices})
	r.code = r.view(host).Code
	for range players {
		r.join(public)
	}
	return r
}

func started(t *testing.T, players int, choices Choices) *room {
	t.Helper()
	r := newRoom(t, 1, players, choices)
	r.do(host, match.Start{})
	return r
}

func (r *room) joining() room.Join {
	token := fmt.Sprint("token", len(r.ids))
	keys := room.Keys{Token: domain.KeyOf(token), Recovery: domain.KeyOf("recover " + token)}
	return room.Join{Secret: r.code, Name: fmt.Sprint("P", len(r.ids)), Keys: keys}
}

func (r *room) join(by domain.Viewer) string {
	r.Helper()
	c := r.joining()
	id := r.do(by, c)[0].(*room.PlayerJoined).Player
	r.ids, r.tokens[id] = append(r.ids, id), domain.Viewer{Keys: []domain.Key{c.Keys.Token}}
	return id
}

func (r *room) env(by domain.Viewer) domain.Env {
	return domain.Env{Now: r.now, Zone: time.UTC, Rand: r.random, By: by}
}

func (r *room) try(by domain.Viewer, c domain.Command) ([]domain.Event, error) {
	r.Helper()
	decision, err := r.game.Decide(c, r.env(by))
	if err != nil {
		return nil, err
	}
	r.commit(decision.Events)
	if decision.Next != nil {
		r.game, r.log = New(decision.Next.ID), nil
		r.commit(decision.Next.Events)
	}
	return decision.Events, nil
}

func (r *room) do(by domain.Viewer, c domain.Command) []domain.Event {
	r.Helper()
	events, err := r.try(by, c)
	if err != nil {
		r.Fatalf("%T%+v: %v", c, c, err)
	}
	return events
}

func (r *room) refuses(by domain.Viewer, c domain.Command, code domain.Code, part string) {
	r.Helper()
	if _, err := r.try(by, c); domain.CodeOf(err) != code || !strings.Contains(err.Error(), part) {
		r.Fatalf("%T%+v: got %q (%v), want %q with %q", c, c, domain.CodeOf(err), err, code, part)
	}
}

func (r *room) repeats(by domain.Viewer, c domain.Command) {
	r.Helper()
	if events := r.do(by, c); len(events) > 0 {
		r.Fatalf("the repeat of %T%+v led to %s", c, c, events[0].EventType())
	}
}

func (r *room) commit(events []domain.Event) {
	r.Helper()
	for _, e := range events {
		if err := r.game.Audit(e, r.now); err != nil {
			r.Fatalf("audit of %s: %v", e.EventType(), err)
		}
		if eraser, ok := e.(domain.Eraser); ok {
			subjects, all := eraser.Erases()
			for i, s := range r.log {
				if all || slices.Contains(subjects, s.Subject) {
					r.log[i].Texts = nil
				}
			}
		}
		r.log = append(r.log, store(e, r.now))
		r.game.Apply(e, r.now)
	}
}

func store(e domain.Event, at time.Time) stored {
	s := stored{Type: e.EventType(), Data: encode(e), At: at, Texts: map[string]string{}}
	if vaulted, ok := e.(domain.Vaulted); ok {
		var fields map[string]*string
		s.Subject, fields = vaulted.Vault()
		for name, text := range fields {
			s.Texts[name] = *text
		}
	}
	return s
}

func (s stored) event() domain.Event {
	i := slices.IndexFunc(Kind.Events, func(blank func() domain.Event) bool { return blank().EventType() == s.Type })
	e := Kind.Events[i]()
	if err := json.Unmarshal([]byte(s.Data), e); err != nil {
		panic(err)
	}
	if vaulted, ok := e.(domain.Vaulted); ok {
		_, fields := vaulted.Vault()
		for name, text := range fields {
			*text = s.Texts[name]
		}
	}
	return e
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func replay(id string, log []stored) (*Game, error) {
	g := New(id)
	for _, s := range log {
		e := s.event()
		if err := g.Audit(e, s.At); err != nil {
			return nil, err
		}
		g.Apply(e, s.At)
	}
	return g, nil
}

// replaysAlike folds the stored log, and compares it with the live game.
func (r *room) replaysAlike() {
	r.Helper()
	g, err := replay(r.game.ID, r.log)
	if err != nil {
		r.Fatalf("audit of the stored log: %v", err)
	}
	for _, v := range r.viewers() {
		if live, again := r.view(v), g.View(v, r.now); !reflect.DeepEqual(live, again) {
			r.Fatalf("live:\n%s\nreplayed:\n%s", encode(live), encode(again))
		}
	}
	if !g.Deadline().Equal(r.game.Deadline()) {
		r.Fatalf("deadline: live %v, replayed %v", r.game.Deadline(), g.Deadline())
	}
}

func (r *room) viewers() []domain.Viewer {
	viewers := []domain.Viewer{public, host, admin}
	for _, id := range r.ids {
		viewers = append(viewers, r.tokens[id])
	}
	return viewers
}

// wait moves the clock on, stopping at each deadline.
func (r *room) wait(d time.Duration) {
	r.Helper()
	until := r.now.Add(d)
	for due := r.game.Deadline(); match.Due(due, until); due = r.game.Deadline() {
		if due.After(r.now) {
			r.now = due
		}
		events := r.game.Expire(r.env(public)).Events
		if len(events) == 0 {
			r.Fatal("a deadline came and nothing happened")
		}
		r.commit(events)
	}
	r.now = until
}

func (r *room) view(v domain.Viewer) View { return r.game.View(v, r.now).(View) }

func (r *room) living(role Role) []string { return r.game.table.side(r.game.table.alive, role) }

// describe gives clues until the ballot opens, and returns who spoke.
func (r *room) describe() (speakers []string) {
	r.Helper()
	for v := r.view(public); v.Phase == PhaseDescribing; v = r.view(public) {
		r.do(r.tokens[v.Speaker], Clue{Round: v.Round, Text: fmt.Sprint("clue ", v.Turn)})
		speakers = append(speakers, v.Speaker)
	}
	return speakers
}

func (r *room) vote(player, target string) {
	r.Helper()
	r.do(r.tokens[player], Vote{Round: r.view(public).Round, Target: target})
}

// voteOut plays the rest of a round in which everyone else votes for the target.
func (r *room) voteOut(target string) {
	r.Helper()
	r.describe()
	others := without(r.game.table.alive, target)
	r.vote(target, without(r.view(public).Candidates, target)[0])
	for _, id := range others {
		r.vote(id, target)
	}
}

// tie plays to a ballot in which two players vote for each other, and closes it.
func (r *room) tie(a, b string) {
	r.Helper()
	r.describe()
	r.vote(a, b)
	r.vote(b, a)
	r.do(host, CloseVote{})
}

func (r *room) finish() {
	r.Helper()
	for !r.view(public).Over() {
		r.voteOut(r.living(Undercover)[0])
	}
}

func (r *room) seat(id string) SeatView {
	seats := r.view(public).Seats
	return seats[slices.IndexFunc(seats, func(s SeatView) bool { return s.PlayerID == id })]
}

func equal[T any](r *room, what string, got, want T) {
	r.Helper()
	if !reflect.DeepEqual(got, want) {
		r.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}
