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

	"parlor/eventstore"
)

func TestABackupUnderLoadRestores(t *testing.T) {
	t.Parallel()
	p := newProcess(t)
	voter := p.registerVoters("Ann")[0]
	p.post("/api/democracy/vote", voter, obj{"shape": "rock"}).ok()
	done := p.newMatch(obj{"name": "Done"})
	seats := p.join(done, "Ada", "Bob")
	p.post(done.api("/start"), done.Token, nil).ok()
	p.playRound(done, 1, seats, "rock", "paper")

	m := p.newMatch(obj{"name": "Filling"})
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
				r, err := p.try(http.MethodPost, m.JoinAll, "", obj{"name": fmt.Sprintf("P%d-%d", worker, i)})
				if err != nil || r.status != http.StatusOK {
					t.Errorf("a join during the backup: %d %s %v", r.status, r.body, err)
					return
				}
				mu.Lock()
				acknowledged = append(acknowledged, decode[seat](r).Token)
				mu.Unlock()
			}
		})
	}
	eventually(t, "some joins", func() bool { return len(soFar()) >= 100 })
	before, copied := soFar(), filepath.Join(t.TempDir(), "new folder?", "100%")
	if status, out := runBinary(t, "backup", "--data", p.data, "--to", copied); status != 0 {
		t.Fatal(out)
	}
	stop()
	joining.Wait()
	if info, err := os.Stat(filepath.Join(copied, eventstore.FileName)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Fatalf("the copy is not private: %v, %v", info, err)
	}
	if status, out := runBinary(t, "verify", "--data", copied); status != 0 {
		t.Fatal(out)
	}

	restored := prepareProcess(t, copied)
	restored.start()
	for _, token := range before {
		restored.get(m.api(""), token).ok(`"you"`)
	}
	restored.get("/api/democracy", voter).ok(`"vote":"rock"`)
	restored.post(strings.TrimPrefix(m.JoinAll, p.url), "", obj{"name": "Afterwards"}).ok()
	eventually(t, "the statistics to be rebuilt", func() bool { return strings.Contains(restored.get("/api/stats/matches", adminToken).body, done.ID) })
}

func TestABackupHoldsWhatWasErasedAfterItButNotBefore(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	voter, before, after := s.registerVoters("Zebedee")[0], t.TempDir(), t.TempDir()
	runInProcess(t, 0, "backup", "--data", s.options.data, "--to", before)
	s.post("/api/account/delete", voter, obj{"password": voterPassword}).ok()
	s.stop()
	runInProcess(t, 0, "backup", "--data", s.options.data, "--to", after)
	if old, fresh := accountTraces(t, before, "Zebedee"), accountTraces(t, after, "Zebedee"); len(old) == 0 || len(fresh) > 0 {
		t.Errorf("the name is in %v and %v", old, fresh)
	}
}

func TestErasureLeavesNothingInARestoredLog(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m, copied := s.newMatch(obj{"name": "Friday"}), t.TempDir()
	// The names must outgrow a page, so that the copy has to move them.
	for i := range 100 {
		s.join(m, fmt.Sprint("Zebedee the ", i))
	}
	s.post(m.api("/cancel"), m.Token, nil).ok()
	runInProcess(t, 0, "backup", "--data", s.options.data, "--to", copied)
	s.options.data = copied
	s.restart()
	s.post(m.api("/erase"), adminToken, nil).ok()
	s.stop()
	if found := accountTraces(t, copied, "Zebedee"); len(found) > 0 {
		t.Errorf("erased names are in %v", found)
	}
}

func TestABackupNeverOverwritesOrLeavesHalfACopy(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Friday"})
	refused := func(want string, args ...string) {
		t.Helper()
		if out := runInProcess(t, 1, args...); !strings.Contains(out, want) {
			t.Errorf("%v: no %q in %s", args, want, out)
		}
	}
	target := t.TempDir()
	refused("is not empty", "backup", "--data", s.options.data, "--to", s.options.data)
	refused("is not a Parlor data folder", "backup", "--data", t.TempDir(), "--to", target)
	s.get(m.api(""), "").ok()

	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := eventstore.Backup(interrupted, s.options.data, target); err == nil {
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
	refused("is not empty", "backup", "--data", s.options.data, "--to", target)
}
