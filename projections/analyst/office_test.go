package analyst_test

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/domain/ducks"
	"parlor/domain/undercover"
	"parlor/eventstore"
	"parlor/eventstore/engine"
	"parlor/projections/analyst"
	"parlor/projections/stats"
)

// office is a desk over the statistics of a real log, on a manual clock.
type office struct {
	testing.TB
	*analyst.Desk
	dir    string
	now    time.Time
	engine *engine.Engine
	stats  *stats.Projector
}

func newOffice(tb testing.TB) *office {
	o := &office{TB: tb, dir: tb.TempDir(), now: time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)}
	store, err := eventstore.Open(o.dir)
	o.check(err)
	ctx, stop := context.WithCancel(context.Background())
	o.stats = stats.Open(ctx, o.dir, store.Reader, slog.New(slog.DiscardHandler))
	o.Desk = analyst.NewDesk(o.stats, slog.New(slog.DiscardHandler))
	o.engine, err = engine.New(ctx, engine.Config{
		Store: store, Catalog: engine.NewCatalog(accounts.Kind, democracy.Kind, ducks.Kind, undercover.Kind),
		Now: func() time.Time { return o.now }, Rand: rand.New(rand.NewPCG(1, 1)), Zone: time.UTC,
		Committed: func(c engine.Commit) { o.stats.Wake(c.Head) },
	})
	o.check(err)
	stopped := make(chan struct{})
	go func() { o.stats.Run(ctx); close(stopped) }()
	tb.Cleanup(func() { stop(); <-stopped; _ = o.stats.Close(); _ = store.Close() })
	o.check(o.stats.Wait(ctx))
	return o
}

func (o *office) check(err error) {
	if o.Helper(); err != nil {
		o.Fatal(err)
	}
}

func (o *office) do(to engine.Ref, by domain.Viewer, cmd domain.Command) []domain.Event {
	o.Helper()
	result := o.engine.Step(o.Context(), o.now, engine.Request{To: to, By: by, Command: cmd})[0]
	o.check(result.Err)
	return result.Events
}

func (o *office) after(d time.Duration) {
	o.now = o.now.Add(d)
	o.engine.Step(o.Context(), o.now)
}

// write changes the statistics behind the projector's back.
func (o *office) write(statement string) {
	o.Helper()
	db, err := sql.Open("sqlite", eventstore.DSN(o.stats.Path(), "_pragma=busy_timeout(5000)"))
	o.check(err)
	defer db.Close()
	_, err = db.Exec(statement)
	o.check(err)
}

// fillChoices makes rows 0 to n-1, a thousand to a match and a hundred to a
// round. A row's number is its response_ms, which is NULL for every tenth.
func (o *office) fillChoices(n int) {
	o.write(fmt.Sprintf(`WITH RECURSIVE r(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM r LIMIT %d)
		INSERT INTO choices (match_no, round, seat, choice, timed_out, ghost, bot, void, response_ms, changes, survived)
		SELECT i / 1000, i / 100 %% 10, i %% 100, iif(i %% 3, 'rock', 'duck'), i %% 10 = 9, 0, 0, 0, iif(i %% 10 = 9, NULL, i), 0, 1 FROM r`, n))
}

func (o *office) ask(query string) analyst.Result {
	o.Helper()
	result, err := o.Query(o.Context(), query)
	if err != nil {
		o.Fatalf("%s: %v", query, err)
	}
	return result
}

func (o *office) refuses(query, message string) {
	o.Helper()
	_, err := o.Query(o.Context(), query)
	if code := domain.CodeOf(err); code != domain.Invalid && code != domain.TooLarge || !strings.Contains(err.Error(), message) {
		o.Errorf("%.200s\n got %v\nwant a refusal with %q", query, err, message)
	}
}

func line(rows [][]analyst.Value) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.Trim(fmt.Sprint(row), "[]")
	}
	return strings.Join(lines, " | ")
}

func (o *office) await(what string, done func() bool) {
	o.Helper()
	for began := time.Now(); !done(); time.Sleep(time.Millisecond) {
		if time.Since(began) > 20*time.Second {
			o.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (o *office) awaitIdle() { o.await("SQLite to stop", func() bool { return o.Running() == 0 }) }
