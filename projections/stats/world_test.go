package stats_test

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"log/slog"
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
	"parlor/eventstore/engine/enginetest"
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
	*enginetest.Harness
	log    *eventstore.Reader
	stats  *stats.Projector
	stop   func()
	logged bytes.Buffer
}

// newWorld begins on Friday 26 March 2027 at 01:00 in Berlin, two days before its clocks go forward.
func newWorld(tb testing.TB) *world {
	w := &world{TB: tb}
	zone, err := time.LoadLocation("Europe/Berlin")
	w.check(err)
	w.Harness = enginetest.New(tb, time.Date(2027, 3, 26, 0, 0, 0, 0, time.UTC), engine.Config{
		Catalog:   engine.NewCatalog(accounts.Kind, democracy.Kind, ducks.Kind, undercover.Kind),
		Zone:      zone,
		Committed: func(c engine.Commit) { w.stats.Wake(c.Head) },
	})
	w.log = w.Store.Reader
	w.start()
	tb.Cleanup(func() { w.stop() })
	w.Do(people, admin, accounts.Open{})
	w.Do(engine.OrNew(democracy.Kind, democracy.StreamID(1)), admin, democracy.Open{})
	return w
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) start() {
	ctx, cancel := context.WithCancel(context.Background())
	p := stats.Open(ctx, w.Dir, party.Games.Schema(), w.log, slog.New(slog.NewTextHandler(&w.logged, nil)))
	done := make(chan struct{})
	go func() {
		p.Run(ctx)
		close(done)
	}()
	w.stats = p
	w.stop = func() {
		cancel()
		<-done
		_ = p.Close()
	}
}

func (w *world) today(by domain.Viewer) democracy.View {
	return enginetest.View[democracy.View](w.Harness, season, by)
}

func (w *world) midnight() { w.Advance(w.today(admin).EndsAt.Sub(w.Time)) }

func (w *world) signUp(name string, profile accounts.Profile) domain.Viewer {
	created := w.Do(people, admin, accounts.SignUp{Username: name, PasswordHash: "hash"})[0].(*accounts.AccountCreated)
	by := domain.Viewer{Account: created.Account}
	w.DoAll(engine.Request{To: season, By: by, Command: democracy.Enrol{}}, engine.Request{To: people, By: by, Command: accounts.SaveProfile{Profile: profile}})
	return by
}

func (w *world) delete(by domain.Viewer) {
	w.Do(season, by, democracy.Leave{})
	w.Do(people, by, accounts.Delete{Checked: accounts.Credentials{Account: by.Account, PasswordHash: "hash"}})
}

func (w *world) vote(by domain.Viewer, shape domain.Shape) {
	w.Do(season, by, democracy.CastVote{Shape: shape})
}

func (w *world) everyoneVotes(voters []domain.Viewer, day int) {
	var votes []engine.Request
	for i, by := range voters {
		votes = append(votes, engine.Request{To: season, By: by, Command: democracy.CastVote{Shape: domain.Shapes[(i*i+day)%7%3]}})
	}
	w.DoAll(votes...)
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
	r.code = w.Do(r.ref, host, create)[2].(*room.LinkMade).Code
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
	for _, result := range r.DoAll(joins...) {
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
	r.DoAll(moves...)
}

func (w *world) undercover(id string, players int, normal, other string) *playing {
	choices := undercover.Choices{Words: &undercover.Words{Normal: normal, Undercover: other}}
	r := w.open(undercover.Kind, id, undercover.Create{Setup: setup, Choices: choices}, players)
	r.Do(r.ref, host, match.Start{})
	return r
}

func (r *playing) table() undercover.View {
	return enginetest.View[undercover.View](r.Harness, r.ref, host)
}

// ballot skips the clues, and has each seat from 1 vote for the seat given.
func (r *playing) ballot(targets ...int) {
	for r.table().Phase == undercover.PhaseDescribing {
		r.Do(r.ref, host, undercover.Skip{})
	}
	r.Advance(2 * time.Second)
	var votes []engine.Request
	for i, target := range targets {
		votes = append(votes, engine.Request{To: r.ref, By: seat(i + 1), Command: undercover.Vote{Round: r.table().Round, Target: r.ids[target-1]}})
	}
	r.DoAll(votes...)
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
			values := make([]any, len(columns))
			targets := make([]any, len(columns))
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
	w.Helper()
	if w.rows(query, args...) != want {
		w.Errorf("%s\n got %s\nwant %s", query, w.rows(query, args...), want)
	}
}

func (w *world) compare() error {
	_, err := stats.Compare(w.Context(), w.Dir, party.Games.Schema(), w.log, nil)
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
		w.check(err)
		if bytes.Contains(data, []byte(text)) {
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
