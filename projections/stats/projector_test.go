package stats_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/match"
	"parlor/eventstore"
	"parlor/eventstore/engine"
	"parlor/projections/internal/party"
	"parlor/projections/stats"
)

func played(t *testing.T) *world {
	w := newWorld(t)
	earn(w, 2)
	w.check(w.stats.Wait(t.Context()))
	return w
}

func TestTheProjectorFollowsByItself(t *testing.T) {
	w := played(t)
	before := w.stats.Status()
	w.midnight()
	for deadline := time.Now().Add(20 * time.Second); w.stats.Status().Lag > 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("stuck at %+v", w.stats.Status())
		}
	}
	head, _ := w.Store.Head(t.Context())
	var at stats.Checkpoint
	err := w.stats.Read(t.Context(), func(tx *sql.Tx) (err error) {
		at, err = stats.ReadCheckpoint(t.Context(), tx)
		return err
	})
	if now := w.stats.Status(); err != nil || at.Position != head || now.Position != head || now.Revision == before.Revision {
		t.Errorf("the checkpoint is %+v (%v) and the status %+v, with the log at %d", at, err, now, head)
	}
}

// spoil overwrites the file from an offset on.
func (w *world) spoil(offset int) {
	data, err := os.ReadFile(w.stats.Path())
	w.check(err)
	w.check(os.WriteFile(w.stats.Path(), append(data[:offset:offset], bytes.Repeat([]byte{0xa5}, len(data)-offset)...), 0o600))
}

func TestAnUnfitFileIsRebuilt(t *testing.T) {
	for name, harm := range map[string]func(*world){
		"not a database": func(w *world) { w.spoil(0) },
		"damaged inside": func(w *world) {
			info, _ := os.Stat(w.stats.Path())
			w.spoil(int(info.Size()) - 4096)
		},
		"cut short":       func(w *world) { w.check(os.Truncate(w.stats.Path(), 10_000)) },
		"another version": func(w *world) { w.tamper("UPDATE _checkpoint SET version = 99; DELETE FROM votes") },
		"another log":     func(w *world) { w.tamper("UPDATE _checkpoint SET event_id = 'x'; DELETE FROM votes") },
		"ahead of a log":  func(w *world) { w.tamper("UPDATE _checkpoint SET position = 9999; DELETE FROM votes") },
		"behind its rows": func(w *world) { w.tamper("UPDATE _checkpoint SET position = 0") },
		"without a table": func(w *world) { w.tamper("DROP TABLE votes") },
	} {
		t.Run(name, func(t *testing.T) {
			w := played(t)
			want := w.dump()
			w.stop()
			harm(w)
			w.start()
			if got := w.dump(); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
			w.stop()
			if strings.Count(w.logged.String(), "rebuilding") != 1 {
				t.Errorf("logged %s", &w.logged)
			}
		})
	}
}

func TestASoundFileIsKept(t *testing.T) {
	w := played(t)
	w.stop()
	w.start()
	w.expect("SELECT count(*) FROM votes", "2")
	w.stop()
	if w.logged.Len() > 0 {
		t.Errorf("logged %s", &w.logged)
	}
}

func TestHarmWhileServingIsRepaired(t *testing.T) {
	w := played(t)
	w.check(os.Remove(w.stats.Path()))
	w.expect("SELECT count(*) FROM votes", "2")

	w.tamper("PRAGMA wal_checkpoint(TRUNCATE)")
	w.spoil(4096)
	if w.stats.Read(t.Context(), func(tx *sql.Tx) error { return tx.QueryRow("SELECT count(*) FROM votes").Scan(new(int)) }) == nil {
		t.Fatal("the damage was not met")
	}
	w.expect("SELECT count(*) FROM votes", "2")
}

func TestAReaderOnlyDelaysScrubbing(t *testing.T) {
	w := played(t)
	gone := w.signUp("gone", accounts.Profile{Colour: "purple"})
	w.expect("SELECT count(*) FROM players", "2")
	w.check(w.stats.Read(t.Context(), func(tx *sql.Tx) error {
		err := tx.QueryRow("SELECT count(*) FROM players").Scan(new(int))
		w.delete(gone)
		w.expect("SELECT count(*) FROM players", "1")
		return err
	}))
	if w.holds("purple") {
		t.Error("a deleted answer is still in the file")
	}
}

// Rows that grow and shrink make SQLite move them between pages, which can
// leave copies. With this seed secure_delete alone leaves one.
func TestNoCopyOfAnErasedRowStays(t *testing.T) {
	w := newWorld(t)
	random := rand.New(rand.NewPCG(26, 0))
	var signUps, saves, deletions []engine.Request
	for i := range 600 {
		signUps = append(signUps, engine.Request{To: people, Command: accounts.SignUp{Username: fmt.Sprint("user", i), PasswordHash: "hash"}})
	}
	for _, result := range w.DoAll(signUps...) {
		by := domain.Viewer{Account: result.Events[0].(*accounts.AccountCreated).Account}
		profile := accounts.Profile{Colour: "red", TimeZone: []string{"", "Asia/Tokyo", "Antarctica/Troll"}[random.IntN(3)]}
		if random.IntN(2) == 0 {
			profile.Colour = "purple"
			deletions = append(deletions, engine.Request{To: people, By: by, Command: accounts.Delete{Checked: accounts.Credentials{Account: by.Account, PasswordHash: "hash"}}})
		}
		saves = append(saves, engine.Request{To: people, By: by, Command: accounts.SaveProfile{Profile: profile}})
	}
	w.DoAll(saves...)
	w.expect("SELECT count(*) FROM players WHERE favourite_colour = 'purple'", fmt.Sprint(len(deletions)))
	w.DoAll(deletions...)
	if w.holds("purple") {
		t.Error("a deleted answer is still in the file")
	}
}

func TestCompareNamesTheRow(t *testing.T) {
	for statement, want := range map[string]string{
		"UPDATE days SET rock = 7 WHERE day = 2":                       "table days at day 2: rock is 7, and a rebuild gives 1",
		"DELETE FROM marks WHERE day = 1 AND hour = 8":                 "table marks at day 1, hour 8: in place of this row the file has day 1, hour 12",
		"DELETE FROM scores WHERE day = 2":                             "table scores at day 2, season 1: the file lacks this row",
		"INSERT INTO word_pairs VALUES (4, 'tea', 'coffee', 'normal')": "table word_pairs at match_no 4: the file has this row",
	} {
		w := played(t)
		w.tamper(statement)
		if d, ok := errors.AsType[*stats.Difference](w.compare()); !ok || !strings.Contains(d.Error(), want) {
			t.Errorf("after %s: %v", statement, w.compare())
		}
	}
}

func TestRebuild(t *testing.T) {
	w := played(t)
	if _, err := stats.Rebuild(t.Context(), w.Dir, party.Games.Schema(), nil); !errors.Is(err, eventstore.ErrLocked) {
		t.Errorf("beside a server: %v", err)
	}
	empty := t.TempDir()
	_, err := stats.Rebuild(t.Context(), empty, party.Games.Schema(), nil)
	if made, _ := os.ReadDir(empty); err == nil || len(made) > 0 {
		t.Errorf("in an empty folder: %v, and made %v", err, made)
	}
	w.tamper("DELETE FROM votes")
	w.stop()
	w.check(w.Store.Close())
	var done, total int64
	at, err := stats.Rebuild(t.Context(), w.Dir, party.Games.Schema(), func(d, t int64) {
		done = d
		total = t
	})
	if err != nil || done == 0 || done != total || at.Position != total {
		t.Fatalf("got to %+v, %d of %d: %v", at, done, total, err)
	}
	w.Store, err = eventstore.Open(w.Dir)
	w.check(err)
	w.log = w.Store.Reader
	w.check(w.compare())
}

// BenchmarkRebuild rebuilds a log and one four times as long, in turns. Linear
// time and flat memory give ratios near 1.
func BenchmarkRebuild(b *testing.B) {
	grow := func(days int) *world {
		w := newWorld(b)
		w.stop()
		var voters []domain.Viewer
		for i := range 300 {
			voters = append(voters, w.signUp(fmt.Sprint("user", i), accounts.Profile{}))
		}
		for day := range days {
			r := w.ducks(fmt.Sprint("m", day), 512)
			r.Do(r.ref, host, match.Start{})
			for round, alive := 1, 512; alive > 1; round, alive = round+1, alive/2 {
				r.choose(round, slices.Concat(slices.Repeat([]string{"paper"}, alive/2), slices.Repeat([]string{"rock"}, alive/2))...)
				r.Advance(3 * time.Second)
			}
			w.everyoneVotes(voters, day)
			w.midnight()
		}
		w.check(w.Store.Close())
		return w
	}
	worlds := []*world{grow(50), grow(200)}
	var perEvent, heap [2][]float64
	for b.Loop() {
		for i, w := range worlds {
			var peak uint64
			began := time.Now()
			at, err := stats.Rebuild(b.Context(), w.Dir, party.Games.Schema(), func(int64, int64) {
				var m runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&m)
				peak = max(peak, m.HeapAlloc)
			})
			w.check(err)
			perEvent[i] = append(perEvent[i], float64(time.Since(began))/float64(at.Position))
			heap[i] = append(heap[i], float64(peak))
			b.ReportMetric(float64(at.Position), fmt.Sprint("events-", i+1))
		}
	}
	median := func(v []float64) float64 { return slices.Sorted(slices.Values(v))[len(v)/2] }
	b.ReportMetric(median(perEvent[1]), "ns/event")
	b.ReportMetric(median(perEvent[1])/median(perEvent[0]), "time-ratio")
	b.ReportMetric(median(heap[1])/median(heap[0]), "heap-ratio")
}
