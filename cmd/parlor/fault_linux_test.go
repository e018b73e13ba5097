package main

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestFullDisk(t *testing.T) {
	t.Parallel()
	const size = 8 << 20
	disk := t.TempDir()
	if err := unix.Mount("tmpfs", disk, "tmpfs", 0, "size=8m"); err != nil {
		t.Skip("a small disk cannot be mounted, so only TestFileSizeLimit runs out of room:", err)
	}
	t.Cleanup(func() { _ = unix.Unmount(disk, unix.MNT_DETACH) })
	p, filler := prepareProcess(t, filepath.Join(disk, "data")), filepath.Join(disk, "filler")
	fill := func() {
		if err := os.WriteFile(filler, bytes.Repeat([]byte{1}, size), 0o600); !errors.Is(err, unix.ENOSPC) {
			t.Fatal("filling the disk:", err)
		}
	}
	free := func() {
		if err := os.Remove(filler); err != nil {
			t.Fatal(err)
		}
	}
	playThroughLackOfRoom(t, p, fill, free)

	p.logs = &safeBuffer{}
	fill()
	if err := p.tryStart(); err == nil || !strings.Contains(err.Error(), "the disk is full") || strings.Contains(err.Error(), "damaged") {
		t.Fatalf("starting on a full disk: %v", err)
	}
	free()
	p.start()
	verifyBinary(t, p.data)
}

// A laptop's sleep looks the same to the server.
func TestFrozenProcessMakesNobodyADuck(t *testing.T) {
	t.Parallel()
	const round = 6 * time.Second
	p := newProcess(t)
	m := p.newMatch(obj{"name": "Nap", "roundSeconds": round.Seconds()})
	seats := p.join(m, "Ada", "Bo")
	p.post(m.api("/start"), m.Token, nil).ok()
	p.playRound(m, 1, seats, "paper")
	p.signal(unix.SIGSTOP)
	time.Sleep(round + time.Second)
	p.signal(unix.SIGCONT)
	p.playRound(m, 1, seats, "", "rock")
	p.get(m.api(""), "").ok(`"phase":"finished"`, `"name":"Ada"`, `"duck":0`)
}

func TestFileSizeLimit(t *testing.T) {
	t.Parallel()
	p := prepareProcess(t, t.TempDir())
	var usual unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	limit := func(size uint64) {
		if err := unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: usual.Max}, nil); err != nil {
			t.Fatal(err)
		}
	}
	playThroughLackOfRoom(t, p, func() { limit(64 << 10) }, func() { limit(usual.Cur) })
}

func playThroughLackOfRoom(t *testing.T, p *process, fill, free func()) {
	const round = 6 * time.Second
	p.start()
	m := p.newMatch(obj{"name": "Tight", "roundSeconds": round.Seconds(), "resultSeconds": 0})
	seats := p.join(m, "Ada", "Bo", "Cy")
	// With these still to be folded in, the write-ahead log cannot simply be reused.
	p.post(m.api("/links"), m.Token, obj{"count": 500}).ok()
	live := p.stream(m.api("/stream"))
	p.post(m.api("/start"), m.Token, nil).ok()
	timeIsUp := time.Now().Add(round)
	p.playRound(m, 1, seats, "paper", "rock")

	fill()
	last := func() response { return p.post(m.api("/choice"), seats[2].Token, obj{"round": 1, "choice": "rock"}) }
	for ; time.Now().Before(timeIsUp.Add(time.Second)); time.Sleep(200 * time.Millisecond) {
		if refusal := last().is(http.StatusServiceUnavailable, "cannot save"); refusal.header.Get("Retry-After") == "" {
			t.Fatal("the refusal does not say when to try again")
		}
		p.get(m.api(""), seats[0].Token).ok(`"phase":"choosing"`, `"alive":3`, `"chosen":2`, `"choice":"paper"`)
	}
	p.post("/api/newMatch", "", obj{"name": "Another"}).is(http.StatusServiceUnavailable)
	p.get("/", "").ok()
	if logs := p.logs.String(); strings.Count(logs, "cannot write the log") != 1 || !strings.Contains(logs, "the disk is full") {
		t.Errorf("the log should name the cause, once:\n%s", logs)
	}

	free()
	eventually(t, "service to resume by itself", func() bool { return strings.Contains(p.logs.String(), "the log can be written again") })
	last().ok()
	if end := live.until(`"phase":"finished"`).data; !strings.Contains(end, `"name":"Ada"`) || !strings.Contains(end, `"duck":0`) {
		t.Errorf("the match ends as %s", end)
	}
	verifyBinary(t, p.data)
	p.stop()
}
