package golden_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/eventstore"
	"parlor/eventstore/migrate"
)

const workFolder = logFile + ".migrating"

var migration = app.MigrationOptions(slog.New(slog.DiscardHandler))

// openLog opens a folder's log as any other program would.
func openLog(t *testing.T, dir string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", eventstore.DSN(filepath.Join(dir, logFile), "_pragma=wal_autocheckpoint(0)"))
	check(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// queryLog returns the one value that some statements end with.
func queryLog[T any](t *testing.T, dir, query string, args ...any) T {
	t.Helper()
	db := openLog(t, dir)
	var value T
	check(t, db.QueryRowContext(t.Context(), query, args...).Scan(&value))
	check(t, db.Close())
	return value
}

// requireUnchanged holds a folder against the one that it is a copy of.
func (f folder) requireUnchanged(t *testing.T, dir string) {
	t.Helper()
	for _, name := range dataFiles {
		if !bytes.Equal(readFile(t, filepath.Join(dir, name)), readFile(t, f.path(name))) {
			t.Errorf("%s was changed", name)
		}
	}
	requireNoLeftover(t, dir)
}

func requireNoLeftover(t *testing.T, dir string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry.Name(), "-") // SQLite names its own files so.
		if name != "lock" && !slices.Contains(dataFiles, name) {
			t.Errorf("%s is left in the folder", entry.Name())
		}
	}
}

// killedFolder returns roomsFolder as a killed server leaves it, with a commit that only its write-ahead log has.
func killedFolder(t *testing.T) string {
	t.Helper()
	dir := roomsFolder.copyData(t)
	_, err := openLog(t, dir).ExecContext(t.Context(), "INSERT INTO receipts VALUES (x'cafe', 1 << 50, x'01')")
	check(t, err)
	return apptest.CopyFolder(t, dir)
}

func TestAMigrationSurvivesAKillAtAnyMoment(t *testing.T) {
	t.Parallel()
	const contents = `SELECT (SELECT count(*) FROM events) || ' events, ' || (SELECT sum(length(texts)) FROM vault) || ' bytes of text, '
		|| (SELECT count(*) FROM receipts WHERE key = x'cafe') || ' receipt'`
	undisturbed := killedFolder(t)
	check(t, migrate.Folder(t.Context(), undisturbed, migration))
	want := queryLog[string](t, undisturbed, contents)
	if !strings.HasSuffix(want, " 1 receipt") {
		t.Fatalf("the write-ahead log was lost: %s", want)
	}

	leftovers := 0
	for _, line := range []string{"migrating the log", "finding each room", "copying the events", "checking the result", "replacing the log"} {
		for _, delay := range []time.Duration{0, 2 * time.Millisecond, 10 * time.Millisecond} {
			dir := killedFolder(t)
			p := apptest.PrepareProcess(t, dir)
			p.Launch()
			for end := time.Now().Add(apptest.Patience); !strings.Contains(p.Logs.String(), line); time.Sleep(100 * time.Microsecond) {
				if time.Now().After(end) {
					t.Fatalf("the server never logs %q", line)
				}
			}
			time.Sleep(delay)
			p.Kill()
			if _, err := os.Stat(filepath.Join(dir, workFolder)); err == nil {
				leftovers++
			}
			requireOldOrWhole(t, dir, contents, want)
			requireNoLeftover(t, dir)
		}
	}
	if leftovers == 0 {
		t.Error("no kill came during a migration")
	}
}

// requireOldOrWhole starts again after a kill. A server that got as far as serving may have added events.
func requireOldOrWhole(t *testing.T, dir, contents, want string) {
	t.Helper()
	format, err := eventstore.FormatOf(dir)
	check(t, err)
	check(t, migrate.Folder(t.Context(), dir, migration))
	got := queryLog[string](t, dir, contents)
	if format < eventstore.Format() && got != want || !strings.HasSuffix(got, " 1 receipt") {
		t.Errorf("the log has %s, and should have %s", got, want)
	}
	log, err := eventstore.OpenReader(dir)
	check(t, err)
	defer log.Close()
	audit, err := migration.Check(t.Context(), log, func(int64) {})
	if err != nil || len(audit.Faults) > 0 {
		t.Errorf("the log has the faults %v, %v", audit.Faults, err)
	}
}

func TestAMigrationNeedsTheFoldersLock(t *testing.T) {
	t.Parallel()
	dir := roomsFolder.copyData(t)
	lock, err := eventstore.Lock(dir)
	check(t, err)
	defer lock.Close()
	if err := migrate.Folder(t.Context(), dir, migration); !errors.Is(err, eventstore.ErrLocked) {
		t.Errorf("got %v", err)
	}
	roomsFolder.requireUnchanged(t, dir)
}

func TestAFailedCheckNamesTheOldEventAndChangesNothing(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"PlayerRestored", "MatchCreated"} {
		dir := roomsFolder.copyData(t)
		var id string
		failing := migration
		failing.Check = func(ctx context.Context, log *eventstore.Reader, _ func(int64)) (migrate.Audit, error) {
			for rec, err := range log.After(ctx, 300, 1<<30, kind) {
				id = rec.ID
				fault := migrate.Fault{Position: rec.Position, Stream: rec.Stream, Version: rec.Version, Type: rec.Type, Problem: "made up"}
				return migrate.Audit{Faults: []migrate.Fault{fault}}, err
			}
			return migrate.Audit{}, errors.New("there is no such event")
		}
		err := migrate.Folder(t.Context(), dir, failing)
		roomsFolder.requireUnchanged(t, dir)
		want := queryLog[string](t, dir, "SELECT format('event %d (%s, version %d of %s)', position, type, version, stream) FROM events WHERE id = ?", id)
		if !errors.Is(err, migrate.ErrCheck) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestDamageIsCarriedOverAndStaysInItsMatch(t *testing.T) {
	t.Parallel()
	r := readKeys[roomKeys](t, roomsFolder).Rooms["raffle"]
	first := func(kind string) string {
		return fmt.Sprintf(" WHERE position = (SELECT min(position) FROM events WHERE stream = ?1 AND type = '%s') RETURNING position", kind)
	}
	const change = "DROP TRIGGER events_never_change; UPDATE events SET "
	const remove = "DROP TRIGGER events_never_go; DELETE FROM events"
	for name, damage := range map[string]struct{ query, want string }{
		"a forged outcome":      {change + "data = json_set(data, '$.eliminated', json('[]'))" + first("RoundClosed"), "event %d (RoundClosed"},
		"an unreadable move":    {change + "data = '{'" + first("ChoiceMade"), "event %d (ChoiceMade"},
		"an unreadable join":    {change + "data = '{'" + first("PlayerJoined"), "event %d (PlayerJoined"},
		"an unreadable opening": {change + "data = '{'" + first("MatchCreated"), "event %d (MatchCreated"},
		"a forged join":         {change + "data = json_set(data, '$.link', 'none')" + first("PlayerJoined"), "event %d (PlayerJoined"},
		"a missing move":        {remove + first("ChoiceMade"), "are missing"},
		"a missing join":        {remove + first("PlayerJoined"), "are missing"},
		"a missing removal":     {remove + first("PlayersRemoved"), "are missing"},
		"a missing link":        {remove + first("LinkMade"), "are missing"},
		"a missing opening":     {remove + first("MatchCreated"), "are missing"},
		"a missing rematch":     {remove + first("RematchMade"), "does not name it"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := roomsFolder.copyData(t)
			want := strings.Replace(damage.want, "%d", queryLog[string](t, dir, damage.query, r.Matches[0]), 1)
			if status, output := apptest.RunBinary(t, "verify", "--data", dir); status != 1 || !strings.Contains(output, want) {
				t.Errorf("verify ends with %d, and should name %q:\n%s", status, want, output)
			}
			var logged apptest.Buffer
			check(t, migrate.Folder(t.Context(), dir, app.MigrationOptions(slog.New(slog.NewTextHandler(&logged, nil)))))
			if !strings.Contains(logged.String(), want) {
				t.Errorf("the migration should name %q:\n%s", want, &logged)
			}

			s := roomsFolder.start(t, dir)
			record := roomsFolder.readRecord(t)
			standings := record[slices.IndexFunc(record, func(a answer) bool { return a.Path == r.in(4, "/standings") })]
			body, _ := ask(s, standings.Path, standings.Token)
			ranks := func(body obj) []string { return column(body["standings"], "playerId") }
			if !slices.Equal(ranks(body), ranks(standings.Body)) {
				t.Errorf("a later match has the standings %v", body)
			}
			s.Get(r.api(""), r.Seats["Tess"].Token).OK(`"name":"Tess"`, `"players":8`)
			s.Get(r.api("/players"), r.Token).OK("Samira")
		})
	}
}

func TestABatchThatWasNotBindingIsDropped(t *testing.T) {
	t.Parallel()
	r := readKeys[roomKeys](t, roomsFolder).Rooms["import"]
	dir := roomsFolder.copyData(t)
	const unbind = `DROP TRIGGER events_never_go;
		DELETE FROM vault WHERE position >= (SELECT position FROM unfinished);
		DELETE FROM events WHERE position >= (SELECT position FROM unfinished);
		DELETE FROM unfinished RETURNING stream`
	queryLog[string](t, dir, unbind)
	s := roomsFolder.serveFrom(t, dir)
	s.Get(r.api("/guests"), r.Token).OK(`"listed":0`)
	if found := apptest.TextsOnDisk(t, dir, "Delegate"); len(found) > 0 {
		t.Errorf("the folder still has %q", found)
	}
}

func TestAMigrationLeavesNoReplacedText(t *testing.T) {
	t.Parallel()
	dir := roomsFolder.copyData(t)
	check(t, migrate.Folder(t.Context(), dir, migration))
	requireNoLeftover(t, dir)
	const twice = `SELECT count(*) FROM (SELECT 1 FROM vault v JOIN events e USING (position)
		WHERE e.type IN ('PlayerJoined', 'PlayerRenamed', 'LookSet', 'LogoSet', 'CrewAdded') GROUP BY v.stream, v.subject HAVING count(*) > 1)`
	if n := queryLog[int](t, dir, twice); n > 0 {
		t.Errorf("%d names, looks or secrets are stored more than once", n)
	}
	_, secret, _ := strings.Cut(readKeys[roomKeys](t, roomsFolder).Rooms["gala"].Retired["moderator"], ".")
	if found := apptest.TextsOnDisk(t, dir, secret, `"Sam"`, `"Hal"`); len(found) > 0 {
		t.Errorf("the folder still has %q", found)
	}
}

func TestAReissuedTicketThatIsNotUsedYetMovesItsHoldersSeat(t *testing.T) {
	t.Parallel()
	r := readKeys[roomKeys](t, roomsFolder).Rooms["raffle"]
	dir := roomsFolder.copyData(t)
	// The ticket that nobody has used becomes one that was made in match 2, for the reference of Uma's.
	const relabel = `UPDATE vault SET texts = CAST(json_set(CAST(texts AS TEXT), '$.reference', 'T-2') AS BLOB)
		WHERE instr(CAST(texts AS TEXT), ?1);
		DROP TRIGGER events_never_go;
		DELETE FROM events WHERE stream = ?2 AND position IN (SELECT position FROM vault WHERE instr(CAST(texts AS TEXT), ?1)) RETURNING position`
	queryLog[int](t, dir, relabel, path.Base(r.Links["unused"]), r.Matches[0])
	s := roomsFolder.start(t, dir)
	s.Post(r.Links["unused"], "", obj{"name": "Uma"}).OK(r.Seats["Uma"].PlayerID)
}
