package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/eventstore"
	"parlor/projections/stats"
)

func TestABackupUnderLoadRestores(t *testing.T) {
	t.Parallel()
	p := apptest.NewProcess(t)
	voter := p.RegisterVoters("Ann")[0]
	p.Post("/api/democracy/vote", voter, obj{"shape": "rock"}).OK()
	done := p.PlayDuel("Done")

	m := p.NewMatch(obj{"name": "Filling"})
	var mu sync.Mutex
	var acknowledged []string
	soFar := func() []string {
		mu.Lock()
		defer mu.Unlock()
		return acknowledged
	}
	load, stop := context.WithCancel(t.Context())
	var joining sync.WaitGroup
	defer joining.Wait()
	defer stop()
	for worker := range 4 {
		joining.Go(func() {
			for i := 0; i < 2000 && load.Err() == nil; i++ {
				r, err := p.Try(http.MethodPost, m.JoinAll, "", obj{"name": fmt.Sprintf("P%d-%d", worker, i)})
				if err != nil || r.Status != http.StatusOK {
					t.Errorf("a join during the backup: %d %s %v", r.Status, r.Body, err)
					return
				}
				mu.Lock()
				acknowledged = append(acknowledged, apptest.Decode[apptest.Seat](r).Token)
				mu.Unlock()
			}
		})
	}
	apptest.Eventually(t, "some joins", func() bool { return len(soFar()) >= 100 })
	before := soFar()
	copied := filepath.Join(t.TempDir(), "new folder?", "100%")
	if status, out := apptest.RunBinary(t, "backup", "--data", p.Data, "--to", copied); status != 0 {
		t.Fatal(out)
	}
	stop()
	joining.Wait()
	if info, err := os.Stat(filepath.Join(copied, eventstore.FileName)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Fatalf("the copy is not private: %v, %v", info, err)
	}
	if status, out := apptest.RunBinary(t, "verify", "--data", copied); status != 0 {
		t.Fatal(out)
	}

	restored := apptest.PrepareProcess(t, copied)
	restored.Start()
	for _, token := range before {
		restored.Get(m.API(""), token).OK(`"you"`)
	}
	restored.Get("/api/democracy", voter).OK(`"vote":"rock"`)
	restored.Post(strings.TrimPrefix(m.JoinAll, p.URL), "", obj{"name": "Afterwards"}).OK()
	apptest.Eventually(t, "the statistics to be rebuilt", func() bool {
		return strings.Contains(restored.Get("/api/stats/matches", apptest.AdminToken).Body, stats.OpaqueID(done.ID))
	})
}

func TestABackupHoldsWhatWasErasedAfterItButNotBefore(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	voter := s.RegisterVoters("Zebedee")[0]
	before := t.TempDir()
	after := t.TempDir()
	runInProcess(t, 0, "backup", "--data", s.Options.Data, "--to", before)
	s.Post("/api/account/delete", voter, obj{"password": apptest.VoterPassword}).OK()
	s.Stop()
	runInProcess(t, 0, "backup", "--data", s.Options.Data, "--to", after)
	if old, fresh := apptest.TextsOnDisk(t, before, "Zebedee"), apptest.TextsOnDisk(t, after, "Zebedee"); len(old) == 0 || len(fresh) > 0 {
		t.Errorf("the name is in %v and %v", old, fresh)
	}
}

func TestErasureLeavesNothingInARestoredLog(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Friday"})
	copied := t.TempDir()
	// The names must outgrow a page, so that the copy has to move them.
	for i := range 100 {
		s.Join(m, fmt.Sprint("Zebedee the ", i))
	}
	s.Post(m.API("/cancel"), m.Token, nil).OK()
	runInProcess(t, 0, "backup", "--data", s.Options.Data, "--to", copied)
	s.Options.Data = copied
	s.Restart()
	s.Post(m.API("/erase"), apptest.AdminToken, nil).OK()
	s.Stop()
	if found := apptest.TextsOnDisk(t, copied, "Zebedee"); len(found) > 0 {
		t.Errorf("erased names are in %v", found)
	}
}

func TestABackupNeverOverwritesOrLeavesHalfACopy(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Friday"})
	refused := func(want string, args ...string) {
		t.Helper()
		if out := runInProcess(t, 1, args...); !strings.Contains(out, want) {
			t.Errorf("%v: no %q in %s", args, want, out)
		}
	}
	target := t.TempDir()
	refused("is not empty", "backup", "--data", s.Options.Data, "--to", s.Options.Data)
	refused("is not a Parlor data folder", "backup", "--data", t.TempDir(), "--to", target)
	s.Get(m.API(""), "").OK()

	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := eventstore.Backup(interrupted, s.Options.Data, target); err == nil {
		t.Error("an interrupted backup succeeded")
	}
	if left, err := os.ReadDir(target); err != nil || len(left) > 0 {
		t.Errorf("failed backups left %v, %v", left, err)
	}

	// This is what a power cut leaves.
	if err := os.WriteFile(filepath.Join(target, "log.db.partial"), []byte("SQLite format 3\x00"), 0o600); err != nil {
		t.Fatal(err)
	}
	refused("a backup that did not finish", "serve", "--addr", "127.0.0.1:0", "--data", target)
	refused("is not empty", "backup", "--data", s.Options.Data, "--to", target)
}
