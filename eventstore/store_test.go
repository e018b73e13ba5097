package eventstore

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

var noon = time.Date(2027, 1, 8, 12, 0, 0, 0, time.UTC)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func entry(stream string, version int) Entry {
	return Entry{Record: Record{Stream: stream, Version: int64(version), Type: "Noted", Schema: 1, At: noon, Data: fmt.Appendf(nil, `{"n":%d}`, version)}}
}

func entries(stream string, from, to int) (all []Entry) {
	for version := from; version <= to; version++ {
		all = append(all, entry(stream, version))
	}
	return all
}

func commit(t *testing.T, s *Store, events ...Entry) int64 {
	t.Helper()
	head, err := s.Commit(t.Context(), &Batch{Events: events})
	check(t, err)
	return head
}

func records(t *testing.T, r *Reader, stream string) []Record {
	t.Helper()
	all, err := collect(r.Events(t.Context(), stream, 1))
	check(t, err)
	return all
}

// outsider is a connection such as an operator's sqlite3 shell has.
func outsider(t *testing.T, dir string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", DSN(filepath.Join(dir, FileName), "_pragma=busy_timeout(5000)"))
	check(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func exec(t *testing.T, db *sql.DB, query string) {
	t.Helper()
	_, err := db.Exec(query)
	check(t, err)
}

// contents is the log and its write-ahead log. The index in -shm holds no data.
func contents(dir string) []byte {
	log, _ := os.ReadFile(filepath.Join(dir, FileName))
	ahead, _ := os.ReadFile(filepath.Join(dir, FileName+"-wal"))
	return slices.Concat(log, ahead)
}

// crashed copies an open store's files, which is what a kill would leave.
func crashed(t *testing.T, dir string) string {
	t.Helper()
	left := t.TempDir()
	check(t, os.CopyFS(left, os.DirFS(dir)))
	if ahead, err := os.Stat(filepath.Join(left, FileName+"-wal")); err != nil || ahead.Size() == 0 {
		t.Fatalf("no write-ahead log is left: %v", err)
	}
	return left
}

func TestBatchesOfEverySizeKeepTheirOrder(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	written := 0
	for _, size := range []int{1, 7, 8, 9, 63, 64, 65, 137} {
		written += size
		if commit(t, s, entries("a", written-size+1, written)...) != int64(written) {
			t.Fatalf("a batch of %d does not end at %d", size, written)
		}
	}
	s = open(t, crashed(t, dir))
	commit(t, s, entry("a", written+1))
	ids := map[string]bool{}
	for i, rec := range records(t, s.Reader, "a") {
		ids[rec.ID] = true
		if rec.Position != int64(i+1) || rec.Version != rec.Position || !rec.At.Equal(noon) || !bytes.Equal(rec.Data, entry("a", i+1).Data) {
			t.Fatalf("record %d is %+v", i+1, rec)
		}
	}
	if len(ids) != written+1 {
		t.Errorf("%d events have %d ids", written+1, len(ids))
	}
}

func TestAnEventUnlikeItsNeighboursIsStoredAsItIs(t *testing.T) {
	for name, change := range map[string]func(*Entry){
		"stream":  func(e *Entry) { e.Stream = "b" },
		"version": func(e *Entry) { e.Version += 1000 },
		"type":    func(e *Entry) { e.Type = "Other" },
		"schema":  func(e *Entry) { e.Schema = 2 },
		"time":    func(e *Entry) { e.At = noon.Add(time.Second) },
	} {
		s := open(t, t.TempDir())
		want := entries("a", 1, 2*runLength)
		change(&want[2*runLength-1])
		commit(t, s, want...)
		got := append(records(t, s.Reader, "a"), records(t, s.Reader, "b")...)
		alike := func(rec Record, e Entry) bool {
			return rec.Stream == e.Stream && rec.Version == e.Version && rec.Type == e.Type && rec.Schema == e.Schema && rec.At.Equal(e.At)
		}
		if !slices.EqualFunc(got, want, alike) {
			t.Errorf("with another %s, the last record is %+v", name, got[len(got)-1])
		}
	}
}

func TestEveryCommitIsSynced(t *testing.T) {
	var journal string
	var synchronous int
	check(t, open(t, t.TempDir()).writer.QueryRow("SELECT * FROM pragma_journal_mode, pragma_synchronous").Scan(&journal, &synchronous))
	if full := 2; journal != "wal" || synchronous != full {
		t.Errorf("journal_mode is %s, and synchronous is %d", journal, synchronous)
	}
}

func TestEventsAreAppendOnly(t *testing.T) {
	s := open(t, t.TempDir())
	commit(t, s, entries("a", 1, 2)...)
	for _, query := range []string{
		"UPDATE events SET data = '{}'",
		"DELETE FROM events WHERE position = 2",
		"DELETE FROM events",
		"REPLACE INTO events VALUES (1, 'id', 'b', 1, 'Forged', 1, 0, '{}')",
		"REPLACE INTO events VALUES (3, 'id', 'a', 1, 'Forged', 1, 0, '{}')",
		"INSERT INTO events VALUES (1, 'id', 'b', 1, 'Forged', 1, 0, '{}') ON CONFLICT DO UPDATE SET data = '{}'",
	} {
		if _, err := s.writer.Exec(query); !strings.Contains(fmt.Sprint(err), "append-only") {
			t.Errorf("%s: %v", query, err)
		}
	}
	if all := records(t, s.Reader, "a"); len(all) != 2 || string(all[0].Data) != `{"n":1}` {
		t.Errorf("the log is now %+v", all)
	}
}

func TestFailedBatchLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	named := entry("a", 1)
	named.Texts = []byte(`{"name":"Ada"}`)
	batch := &Batch{
		Events: []Entry{named}, Streams: []Stream{{ID: "a", Kind: "notes", OpenedAt: noon, Base: 1}},
		Aliases: map[string]string{"code": "a"}, Receipts: []Receipt{{Key: []byte("key"), Expires: noon, Sealed: []byte("reply")}},
	}
	db := outsider(t, dir)
	rows := func() (n int) {
		for _, table := range []string{"events", "vault", "streams", "aliases", "receipts"} {
			var count int
			check(t, db.QueryRow("SELECT count(*) FROM "+table).Scan(&count))
			n += count
		}
		return n
	}
	exec(t, db, "CREATE TRIGGER broken BEFORE INSERT ON receipts BEGIN SELECT RAISE(FAIL, 'the last write fails'); END")
	if head, err := s.Commit(t.Context(), batch); err == nil || head != 0 || rows() != 0 {
		t.Fatalf("head %d, %d rows, error %v", head, rows(), err)
	}
	exec(t, db, "DROP TRIGGER broken")
	if head, err := s.Commit(t.Context(), batch); err != nil || head != 1 || rows() != 5 {
		t.Fatalf("head %d, %d rows, error %v", head, rows(), err)
	}
	if _, err := s.Commit(t.Context(), batch); err == nil {
		t.Error("a stream took one version twice")
	}
}

func TestFullFileIsNamedAndProbed(t *testing.T) {
	s := open(t, t.TempDir())
	exec(t, s.writer, "PRAGMA max_page_count = 1") // SQLite raises it to the present size.
	_, err := s.Commit(t.Context(), &Batch{Events: entries("a", 1, 500)})
	for _, err := range []error{err, s.Probe(t.Context())} {
		if !strings.Contains(fmt.Sprint(err), "the disk is full") {
			t.Errorf("without room: %v", err)
		}
	}
	exec(t, s.writer, "PRAGMA max_page_count = 100000")
	check(t, s.Probe(t.Context()))
	if head := commit(t, s, entries("a", 1, 500)...); head != 500 {
		t.Errorf("the head is %d", head)
	}
}

func TestOneWriterAndAnyReaders(t *testing.T) {
	dir := t.TempDir()
	first := open(t, dir)
	if _, err := Open(dir); !errors.Is(err, ErrLocked) {
		t.Fatalf("a second writer: %v", err)
	}
	reader, err := OpenReader(dir)
	check(t, err)
	defer reader.Close()
	commit(t, first, entry("a", 1))
	if len(records(t, reader, "a")) != 1 {
		t.Error("a reader misses a commit")
	}
	if _, err := reader.db.Exec("DELETE FROM vault"); err == nil {
		t.Error("a reader can write")
	}
	check(t, first.Close())
	commit(t, open(t, dir), entry("a", 2))
}

func TestOddFolderNames(t *testing.T) {
	names := []string{"with space", "100%", "%41", "a#b", "a&mode=memory", "it's", "游戏 é", "file;x=1+2"}
	if runtime.GOOS != "windows" {
		names = append(names, "what?mode=ro", "file:data", `back\slash`, "two\nlines")
	}
	t.Chdir(t.TempDir())
	for _, name := range names {
		s := open(t, name)
		commit(t, s, entry("a", 1))
		check(t, s.Close())
		if !bytes.Contains(contents(name), []byte(`{"n":1}`)) || len(records(t, open(t, name).Reader, "a")) != 1 {
			t.Errorf("%q does not hold its log", name)
		}
	}
	if made, _ := os.ReadDir("."); len(made) != len(names) {
		t.Errorf("%d folders became %v", len(names), made)
	}
}

func TestFilesArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	dir := filepath.Join(t.TempDir(), "data")
	commit(t, open(t, dir), entry("a", 1))
	for _, name := range []string{".", FileName, FileName + "-wal"} {
		file, err := os.Stat(filepath.Join(dir, name))
		check(t, err)
		if file.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", name, file.Mode())
		}
	}
}

func TestCrashWhileMakingTheLogIsForgotten(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{FileName + ".new", FileName + ".new-journal"} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte("half of a page"), 0o600))
	}
	commit(t, open(t, dir), entry("a", 1))
	if left, _ := filepath.Glob(filepath.Join(dir, "*.new*")); left != nil {
		t.Errorf("%v are left", left)
	}
}

func TestOlderLogIsRefusedButBackedUp(t *testing.T) {
	dir := t.TempDir()
	if _, err := FormatOf(dir); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the format of an empty folder: %v", err)
	}
	s := open(t, dir)
	commit(t, s, entry("a", 1))
	exec(t, s.writer, "DROP TABLE summaries; DROP TABLE staged; DROP TABLE unfinished; PRAGMA user_version = 1")
	check(t, s.Close())
	_, readErr := OpenReader(dir)
	_, writeErr := Open(dir)
	if !errors.Is(readErr, ErrOlder) || !errors.Is(writeErr, ErrOlder) {
		t.Errorf("reading: %v; writing: %v", readErr, writeErr)
	}
	copied := t.TempDir()
	if must(Backup(t.Context(), dir, copied)) != 1 || must(FormatOf(copied)) != 1 {
		t.Error("the backup has other events, or another format")
	}
}

func TestLogOfAnyNameIsMadeUnderTheLock(t *testing.T) {
	dir := t.TempDir()
	lock := must(Lock(dir))
	if _, err := Open(dir); !errors.Is(err, ErrLocked) {
		t.Errorf("opening a locked folder: %v", err)
	}
	path := filepath.Join(dir, "other.db")
	check(t, Create(t.Context(), path))
	check(t, must(OpenFile(path)).Close())
	check(t, os.Rename(path, filepath.Join(dir, FileName)))
	check(t, lock.Close())
	commit(t, open(t, dir), entry("a", 1))
}

func TestUnfitLogIsRefusedAndUntouched(t *testing.T) {
	rewrite := func(change func([]byte) []byte) func(*testing.T, string) {
		return func(t *testing.T, path string) {
			data, err := os.ReadFile(path)
			check(t, err)
			check(t, os.WriteFile(path, change(data), 0o600))
		}
	}
	const pageSize = 4096
	for name, c := range map[string]struct {
		query string
		harm  func(t *testing.T, path string)
		// only is set for harm that is seen only after a "stop" or a "crash".
		only, want string
	}{
		"newer":         {query: "PRAGMA user_version = 999", want: "was written by a newer Parlor (format 999"},
		"older":         {query: "PRAGMA user_version = 2", want: "was written by an older Parlor (format 2"},
		"foreign":       {query: "PRAGMA application_id = 7", want: "is not a Parlor log"},
		"missing table": {query: "DROP TABLE vault", want: "is damaged"},
		"emptied":       {harm: rewrite(func([]byte) []byte { return nil }), want: "is damaged (it is empty)"},
		"text":          {harm: rewrite(func([]byte) []byte { return bytes.Repeat([]byte("no database "), 999) }), want: "is damaged"},
		"cut short":     {harm: rewrite(func(b []byte) []byte { return b[:len(b)/2] }), want: "is damaged"},
		"zeroed pages": {harm: rewrite(func(b []byte) []byte {
			clear(b[pageSize:])
			return b
		}), want: "is damaged"},
		"deleted": {harm: func(t *testing.T, path string) { check(t, os.Remove(path)) }, only: "crash", want: "is missing, but log.db-wal is there"},
	} {
		for _, after := range []string{"stop", "crash"} {
			if c.only != "" && c.only != after {
				continue
			}
			t.Run(name+" after a "+after, func(t *testing.T) {
				dir := t.TempDir()
				s := open(t, dir)
				commit(t, s, entries("a", 1, 600)...)
				check(t, s.Tidy(t.Context(), noon))
				commit(t, s, entry("a", 601))
				if c.query != "" {
					exec(t, s.writer, c.query)
				}
				if after == "crash" {
					dir = crashed(t, dir)
				}
				check(t, s.Close())
				if c.harm != nil {
					c.harm(t, filepath.Join(dir, FileName))
				}
				before := contents(dir)
				_, readErr := OpenReader(dir)
				_, writeErr := Open(dir)
				_, againErr := Open(dir)
				for _, err := range []error{readErr, writeErr, againErr} {
					if text := fmt.Sprint(err); !strings.Contains(text, c.want) || !strings.Contains(text, dir) {
						t.Errorf("got %v, want the path and %q", err, c.want)
					}
				}
				if !bytes.Equal(contents(dir), before) {
					t.Error("the files were changed")
				}
			})
		}
	}
}

func TestACrowdsReceiptsAreDroppedAPartAtATime(t *testing.T) {
	s := open(t, t.TempDir())
	ctx := t.Context()
	var batch Batch
	for i := range 2500 {
		batch.Receipts = append(batch.Receipts, Receipt{Key: []byte{byte(i >> 8), byte(i)}, Expires: noon, Sealed: []byte("1")})
	}
	_, err := s.Commit(ctx, &batch)
	check(t, err)
	for _, want := range []int{500, 0} {
		check(t, s.Tidy(ctx, noon))
		if left, err := lookUp[int](ctx, s.Reader, "SELECT count(*) FROM receipts"); left != want {
			t.Errorf("%d are left, want %d: %v", left, want, err)
		}
	}
}

func TestExpiredReceiptsAreDropped(t *testing.T) {
	s := open(t, t.TempDir())
	ctx := t.Context()
	_, err := s.Commit(ctx, &Batch{Receipts: []Receipt{
		{Key: []byte("early"), Expires: noon, Sealed: []byte("1")}, {Key: []byte("late"), Expires: noon.Add(time.Hour), Sealed: []byte("2")},
	}})
	check(t, err)
	check(t, s.Tidy(ctx, noon))
	if _, err := s.Receipt(ctx, []byte("early"), noon.Add(-time.Hour)); !errors.Is(err, ErrNotFound) {
		t.Errorf("the expired receipt: %v", err)
	}
	if sealed, err := s.Receipt(ctx, []byte("late"), noon); string(sealed) != "2" {
		t.Errorf("the other receipt is %q: %v", sealed, err)
	}
}
