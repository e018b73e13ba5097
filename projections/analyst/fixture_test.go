package analyst_test

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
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
	"parlor/eventstore/engine/enginetest"
	"parlor/projections/analyst"
	"parlor/projections/internal/party"
	"parlor/projections/stats"
)

// fixture is a service over the statistics of a real log, on a manual clock.
type fixture struct {
	testing.TB
	*analyst.Service
	*enginetest.Harness
	stats *stats.Projector
}

func newFixture(tb testing.TB) *fixture {
	f := &fixture{TB: tb}
	f.Harness = enginetest.New(tb, time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC), engine.Config{
		Catalog:   engine.NewCatalog(accounts.Kind, democracy.Kind, ducks.Kind, undercover.Kind),
		Committed: func(c engine.Commit) { f.stats.Wake(c.Head) },
	})
	ctx, stop := context.WithCancel(context.Background())
	f.stats = stats.Open(ctx, f.Dir, party.Games.Schema(), f.Store.Reader, slog.New(slog.DiscardHandler))
	f.Service = analyst.NewService(f.stats, slog.New(slog.DiscardHandler))
	stopped := make(chan struct{})
	go func() {
		f.stats.Run(ctx)
		close(stopped)
	}()
	tb.Cleanup(func() {
		stop()
		<-stopped
		_ = f.stats.Close()
	})
	f.check(f.stats.Wait(ctx))
	return f
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// write changes the statistics directly, without an event.
func (f *fixture) write(statement string) {
	f.Helper()
	db, err := sql.Open("sqlite", eventstore.DSN(f.stats.Path(), "_pragma=busy_timeout(5000)"))
	f.check(err)
	defer db.Close()
	_, err = db.Exec(statement)
	f.check(err)
}

// fillChoices makes rows 0 to n-1, a thousand to a match and a hundred to a
// round. A row's number is its response_ms, which is NULL for every tenth.
func (f *fixture) fillChoices(n int) {
	f.write(fmt.Sprintf(`WITH RECURSIVE r(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM r LIMIT %d)
		INSERT INTO choices (match_no, round, seat, choice, timed_out, ghost, bot, void, response_ms, changes, survived)
		SELECT i / 1000, i / 100 %% 10, i %% 100, iif(i %% 3, 'rock', 'duck'), i %% 10 = 9, 0, 0, 0, iif(i %% 10 = 9, NULL, i), 0, 1 FROM r`, n))
}

func (f *fixture) ask(query string) analyst.Result {
	f.Helper()
	result, err := f.Query(f.Context(), query)
	if err != nil {
		f.Fatalf("%s: %v", query, err)
	}
	return result
}

func (f *fixture) refuses(query, message string) {
	f.Helper()
	_, err := f.Query(f.Context(), query)
	if code := domain.CodeOf(err); code != domain.Invalid && code != domain.TooLarge || !strings.Contains(err.Error(), message) {
		f.Errorf("%.200s\n got %v\nwant a refusal with %q", query, err, message)
	}
}

func line(rows [][]analyst.Value) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.Trim(fmt.Sprint(row), "[]")
	}
	return strings.Join(lines, " | ")
}

func (f *fixture) await(what string, done func() bool) {
	f.Helper()
	for began := time.Now(); !done(); time.Sleep(time.Millisecond) {
		if time.Since(began) > 20*time.Second {
			f.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (f *fixture) awaitIdle() { f.await("the queries to end", func() bool { return f.Running() == 0 }) }
