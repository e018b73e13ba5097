package stats_test

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/domain/undercover"
	"parlor/eventstore"
	"parlor/eventstore/engine"
	"parlor/projections/internal/party"
	"parlor/projections/stats"
)

var (
	admin  = domain.Viewer{Admin: true}
	host   = domain.Holder("host")
	season = engine.Alias(democracy.Alias)
	people = engine.OrNew(accounts.Kind, accounts.StreamID)
)

// world is an engine on a manual clock, with a projector following it.
type world struct {
	testing.TB
	dir    string
	now    time.Time
	store  *eventstore.Store
	log    *eventstore.Reader
	engine *engine.Engine
	stats  *stats.Projector
	stop   func()
	logged bytes.Buffer
}

// newWorld begins on Friday 26 March 2027 at 01:00 in Berlin, two days before its clocks go forward.
func newWorld(tb testing.TB) *world {
	w := &world{TB: tb, dir: tb.TempDir(), now: time.Date(2027, 3, 26, 0, 0, 0, 0, time.UTC)}
	zone, err := time.LoadLocation("Europe/Berlin")
	w.check(err)
	w.store, err = eventstore.Open(w.dir)
	w.check(err)
	w.log = w.store.Reader
	w.engine, err = engine.New(tb.Context(), engine.Config{
		Store: w.store, Catalog: engine.NewCatalog(accounts.Kind, democracy.Kind, ducks.Kind, undercover.Kind),
		Now: func() time.Time { return w.now }, Rand: rand.New(rand.NewPCG(1, 1)), Zone: zone,
		Committed: func(c engine.Commit) { w.stats.Wake(c.Head) },
	})
	w.check(err)
	w.start()
	tb.Cleanup(func() { w.stop(); _ = w.store.Close() })
	w.do(people, admin, accounts.Open{})
	w.do(engine.OrNew(democracy.Kind, democracy.StreamID(1)), admin, democracy.Open{})
	return w
}

func (w *world) check(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

func (w *world) start() {
	ctx, cancel := context.WithCancel(context.Background())
	p, done := stats.Open(ctx, w.dir, party.Games.Schema(), w.log, slog.New(slog.NewTextHandler(&w.logged, nil))), make(chan struct{})
	go func() { p.Run(ctx); close(done) }()
	w.stats, w.stop = p, func() { cancel(); <-done; _ = p.Close() }
}

func (w *world) do(to engine.Ref, by domain.Viewer, cmd domain.Command) []domain.Event {
	w.Helper()
	return w.all(engine.Request{To: to, By: by, Command: cmd})[0].Events
}

func (w *world) all(requests ...engine.Request) []engine.Result {
	w.Helper()
	results := w.engine.Step(w.Context(), w.now, requests...)
	for _, result := range results {
		w.check(result.Err)
	}
	return results
}

func (w *world) after(d time.Duration) {
	w.now = w.now.Add(d)
	w.all()
}

func (w *world) today(by domain.Viewer) democracy.View {
	view, err := w.engine.View(w.Context(), season, by)
	w.check(err)
	return view.(democracy.View)
}

func (w *world) midnight() { w.after(w.today(admin).EndsAt.Sub(w.now)) }

func (w *world) signUp(name string, profile accounts.Profile) domain.Viewer {
	created := w.do(people, admin, accounts.SignUp{Username: name, PasswordHash: "hash"})[0].(*accounts.AccountCreated)
	by := domain.Viewer{Account: created.Account}
	w.all(engine.Request{To: season, By: by, Command: democracy.Enrol{}}, engine.Request{To: people, By: by, Command: accounts.SaveProfile{Profile: profile}})
	return by
}

func (w *world) delete(by domain.Viewer) {
	w.do(season, by, democracy.Leave{})
	w.do(people, by, accounts.Delete{Checked: accounts.Credentials{Account: by.Account, PasswordHash: "hash"}})
}

func (w *world) vote(by domain.Viewer, shape domain.Shape) {
	w.do(season, by, democracy.CastVote{Shape: shape})
}

func (w *world) everyoneVotes(voters []domain.Viewer, day int) {
	var votes []engine.Request
	for i, by := range voters {
		votes = append(votes, engine.Request{To: season, By: by, Command: democracy.CastVote{Shape: domain.Shapes[(i*i+day)%7%3]}})
	}
	w.all(votes...)
}

// playing is a match. Its players' tokens are their seat numbers.
type playing struct {
	*world
	ref  engine.Ref
	code string
	ids  []string
}

func (w *world) open(kind domain.Kind, id string, create domain.Command, players int) *playing {
	r := &playing{world: w, ref: engine.OrNew(kind, id)}
	r.code = w.do(r.ref, host, create)[2].(*room.LinkMade).Code
	r.join(players)
	return r
}

func seat(n int) domain.Viewer { return domain.Holder(fmt.Sprint(n)) }

func (r *playing) join(players int) {
	var joins []engine.Request
	for i := range players {
		n := len(r.ids) + i + 1
		keys := room.Keys{Token: seat(n).Keys[0], Recovery: domain.KeyOf(fmt.Sprint("recovery", n))}
		joins = append(joins, engine.Request{To: r.ref, Command: room.Join{Secret: r.code, Name: fmt.Sprint("Secret Name ", n), Keys: keys}})
	}
	for _, result := range r.all(joins...) {
		r.ids = append(r.ids, result.Events[0].(*room.PlayerJoined).Player)
	}
}

var setup = match.Setup{Name: "Secret Title", Intro: "Secret Intro", Room: room.Setup{HostKey: host.Keys[0]}}

func (w *world) ducks(id string, players int) *playing {
	prizes := []ducks.Prize{{Rank: 1, Name: "Secret Prize", Link: "https://example.com/Secret"}}
	return w.open(ducks.Kind, id, ducks.Create{Setup: setup, Pace: ducks.DefaultPace, Prizes: prizes}, players)
}

// choose has one choice for each seat from 1, or "" for none.
func (r *playing) choose(round int, choices ...string) {
	var moves []engine.Request
	for i, choice := range choices {
		if choice != "" {
			moves = append(moves, engine.Request{To: r.ref, By: seat(i + 1), Command: ducks.Choose{Round: round, Choice: choice}})
		}
	}
	r.all(moves...)
}

func (w *world) undercover(id string, players int, normal, other string) *playing {
	choices := undercover.Choices{Words: &undercover.Words{Normal: normal, Undercover: other}}
	r := w.open(undercover.Kind, id, undercover.Create{Setup: setup, Choices: choices}, players)
	r.do(r.ref, host, match.Start{})
	return r
}

func (r *playing) table() undercover.View {
	view, err := r.engine.View(r.Context(), r.ref, host)
	r.check(err)
	return view.(undercover.View)
}

// ballot skips the clues, and has each seat from 1 vote for the seat given.
func (r *playing) ballot(targets ...int) {
	for r.table().Phase == undercover.PhaseDescribing {
		r.do(r.ref, host, undercover.Skip{})
	}
	r.after(2 * time.Second)
	var votes []engine.Request
	for i, target := range targets {
		votes = append(votes, engine.Request{To: r.ref, By: seat(i + 1), Command: undercover.Vote{Round: r.table().Round, Target: r.ids[target-1]}})
	}
	r.all(votes...)
}

// rows waits for the projector, and gives a query's rows on one line.
func (w *world) rows(query string, args ...any) string {
	w.Helper()
	w.check(w.stats.Wait(w.Context()))
	var lines []string
	w.check(w.stats.Read(w.Context(), func(tx *sql.Tx) error {
		rows, err := tx.Query(query, args...)
		w.check(err)
		defer rows.Close()
		for rows.Next() {
			columns, _ := rows.Columns()
			values, targets := make([]any, len(columns)), make([]any, len(columns))
			for i := range values {
				targets[i] = &values[i]
			}
			w.check(rows.Scan(targets...))
			lines = append(lines, strings.ReplaceAll(strings.TrimSpace(fmt.Sprintln(values...)), "<nil>", "-"))
		}
		return rows.Err()
	}))
	return strings.Join(lines, " | ")
}

func (w *world) expect(query, want string, args ...any) {
	if w.Helper(); w.rows(query, args...) != want {
		w.Errorf("%s\n got %s\nwant %s", query, w.rows(query, args...), want)
	}
}

func (w *world) compare() error {
	_, err := stats.Compare(w.Context(), w.dir, party.Games.Schema(), w.log, nil)
	return err
}

func (w *world) equalsRebuild() {
	w.Helper()
	w.check(w.stats.Wait(w.Context()))
	w.check(w.compare())
}

// holds reports whether the statistics' files have these bytes anywhere.
func (w *world) holds(text string) bool {
	w.check(w.stats.Wait(w.Context()))
	files, _ := filepath.Glob(w.stats.Path() + "*")
	for _, name := range files {
		data, err := os.ReadFile(name)
		if w.check(err); bytes.Contains(data, []byte(text)) {
			return true
		}
	}
	return false
}

func (w *world) tamper(statement string) {
	db, err := sql.Open("sqlite", eventstore.DSN(w.stats.Path(), "_pragma=busy_timeout(5000)"))
	w.check(err)
	defer db.Close()
	_, err = db.Exec(statement)
	w.check(err)
}
