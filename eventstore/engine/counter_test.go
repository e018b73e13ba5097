package engine

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

// counter is the smallest game that uses all that the engine offers. Its
// commands say which events they want.
type counter struct {
	tally
	alarm time.Time
	// stuck is an alarm that ringing does not clear.
	stuck  bool
	ending string
}

type tally struct{ Sum, Applied, Rings int }

func (tally) Mark() domain.Mark { return domain.Mark{} }

var counterKind = domain.Kind{
	Name: "counter", New: func(string) domain.Aggregate { return new(counter) },
	Events: []func() domain.Event{domain.Blank[noted], domain.Blank[restated]},
}

// noted was stored with "amount" in schema 1, and "plus" in schema 2.
type noted struct {
	Add    int           `json:"add,omitempty"`
	Alias  string        `json:"alias,omitempty"`
	Alarm  time.Duration `json:"alarm,omitempty"`
	Stuck  bool          `json:"stuck,omitempty"`
	Rang   bool          `json:"rang,omitempty"`
	Ending string        `json:"ending,omitempty"`
	Poison bool          `json:"poison,omitempty"`
}

func (*noted) EventType() string { return "Noted" }
func (*noted) Schema() int       { return 3 }

func (*noted) Upgrade(from int, data []byte) ([]byte, error) {
	names := [][]byte{1: []byte("amount"), 2: []byte("plus"), 3: []byte("add")}
	return bytes.Replace(data, names[from], names[from+1], 1), nil
}

func (e *noted) Aliases() []string {
	return slices.DeleteFunc([]string{e.Alias}, func(a string) bool { return a == "" })
}

type restated struct{ Sum int }

func (*restated) EventType() string { return "Restated" }
func (*restated) Restates()         {}

type unlisted struct{}

func (*unlisted) EventType() string { return "Unlisted" }

// commandFunc is a command that decides for itself.
type commandFunc func(*counter) (domain.Decision, error)

func (commandFunc) Command() {}

func emit(events ...domain.Event) commandFunc {
	return func(c *counter) (domain.Decision, error) {
		if c.ending == "moved" {
			return domain.Decision{}, domain.ErrMoved
		}
		return domain.Emit(events...), nil
	}
}

func handOver(id string, events ...domain.Event) commandFunc {
	return func(*counter) (domain.Decision, error) {
		return domain.Decision{Events: []domain.Event{&noted{Ending: "moved"}}, Next: &domain.Successor{ID: id, Events: events}}, nil
	}
}

const freshTimer = time.Minute

func (c *counter) Decide(cmd domain.Command, _ domain.Env) (domain.Decision, error) {
	if w, ok := cmd.(commandFunc); ok {
		return w(c)
	}
	if c.alarm.IsZero() {
		return domain.Decision{}, nil
	}
	return domain.Emit(&noted{Alarm: freshTimer}), nil
}

func (c *counter) Apply(event domain.Event, at time.Time) {
	c.Applied++
	switch e := event.(type) {
	case *restated:
		c.Sum = e.Sum
	case *noted:
		c.Sum += e.Add
		switch {
		case e.Poison:
			panic("poison")
		case e.Alarm != 0:
			c.alarm = at.Add(e.Alarm)
			c.stuck = e.Stuck
		case e.Ending != "":
			c.ending = e.Ending
		case e.Rang && !c.stuck:
			c.Rings++
			c.alarm = time.Time{}
		}
	}
}

func (c *counter) Deadline() time.Time                       { return c.alarm }
func (c *counter) Expire(domain.Env) domain.Decision         { return domain.Emit(&noted{Rang: true}) }
func (c *counter) View(domain.Viewer, time.Time) domain.View { return c.tally }
func (c *counter) Ending() string                            { return c.ending }
func (c *counter) Audit(domain.Event, time.Time) error       { return nil }

// fixture is an engine on a real log, with a clock that stands still until it is moved.
type fixture struct {
	*Engine
	t       *testing.T
	dir     string
	cfg     Config
	elapsed atomic.Int64
	logs    bytes.Buffer
	commits []Commit
	stopRun func()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFixture(t *testing.T, changes ...func(*fixture)) *fixture {
	t.Parallel()
	r := &fixture{t: t, dir: t.TempDir(), stopRun: func() {}}
	r.cfg = Config{
		Catalog: NewCatalog(counterKind, roundKind), Log: slog.New(slog.NewTextHandler(&r.logs, nil)),
		Now: func() time.Time {
			return time.Date(2027, 1, 8, 12, 0, 0, 0, time.UTC).Add(time.Duration(r.elapsed.Load()))
		},
		Committed: func(c Commit) { r.commits = append(r.commits, c) },
	}
	for _, change := range changes {
		change(r)
	}
	t.Cleanup(r.close)
	check(t, r.restart())
	return r
}

func (r *fixture) close() {
	r.stopRun()
	if r.cfg.Store != nil {
		check(r.t, r.cfg.Store.Close())
	}
}

func (r *fixture) restart() (err error) {
	r.close()
	r.cfg.Store, err = eventstore.Open(r.dir)
	if err == nil {
		r.Engine, err = New(r.t.Context(), r.cfg)
	}
	if err == nil {
		r.decider.patience = time.Hour // so that a test can hold the loop, and count commits
	}
	return err
}

// run starts the loop. Read logs and commits only after stopRun.
func (r *fixture) run() {
	ctx, cancel := context.WithCancel(context.Background())
	e := r.Engine
	var running sync.WaitGroup
	running.Go(func() { e.Run(ctx) })
	r.stopRun = func() {
		cancel()
		running.Wait()
	}
}

func to(id string, cmd domain.Command) Request {
	return Request{To: OrNew(counterKind, id), Command: cmd}
}

func add(id string, n int) Request { return to(id, emit(&noted{Add: n})) }

// step requires each request to end in the error at its index, or in none.
func (r *fixture) step(requests []Request, errs ...error) []Result {
	r.t.Helper()
	results := r.Step(r.t.Context(), r.Now(), requests...)
	for i, want := range append(errs, make([]error, len(requests)-len(errs))...) {
		if !errors.Is(results[i].Err, want) {
			r.t.Fatalf("request %d: got %v, want %v", i, results[i].Err, want)
		}
	}
	return results
}

func (r *fixture) ok(requests ...Request) []Result {
	r.t.Helper()
	return r.step(requests)
}

func (r *fixture) refused(want error, request Request) {
	r.t.Helper()
	r.step([]Request{request}, want)
}

func (r *fixture) advance(d time.Duration) {
	r.elapsed.Add(int64(d))
	r.ok()
}

func (r *fixture) tally(id string) tally {
	r.t.Helper()
	view, err := View[domain.View](r.t.Context(), r.Engine, ID(id), domain.Viewer{})
	check(r.t, err)
	return view.(tally)
}

func (r *fixture) wantSum(id string, want int) {
	r.t.Helper()
	if got := r.tally(id).Sum; got != want {
		r.t.Fatalf("%s adds up to %d, want %d", id, got, want)
	}
}

func (r *fixture) wantRings(id string, want int) {
	r.t.Helper()
	if got := r.tally(id).Rings; got != want {
		r.t.Fatalf("%s has rung %d times, want %d", id, got, want)
	}
}

// sql changes the log from a connection of its own.
func (r *fixture) sql(query string) {
	r.t.Helper()
	db, err := sql.Open("sqlite", eventstore.DSN(filepath.Join(r.dir, eventstore.FileName), "_pragma=busy_timeout(30000)"))
	check(r.t, err)
	_, err = db.Exec(query)
	check(r.t, errors.Join(err, db.Close()))
}

// breakWrites makes SQLite refuse rows for some tables, until mend is called.
func (r *fixture) breakWrites(tables ...string) (repair func()) {
	for _, table := range tables {
		r.sql("CREATE TRIGGER broken_" + table + " BEFORE INSERT ON " + table + " BEGIN SELECT RAISE(FAIL, 'out of ink'); END")
	}
	return func() {
		for _, table := range tables {
			r.sql("DROP TRIGGER broken_" + table)
		}
	}
}
