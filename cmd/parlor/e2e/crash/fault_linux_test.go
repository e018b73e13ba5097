package crash_test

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

	"parlor/cmd/parlor/internal/apptest"
)

func TestFullDisk(t *testing.T) {
	t.Parallel()
	const size = 8 << 20
	disk := t.TempDir()
	if err := unix.Mount("tmpfs", disk, "tmpfs", 0, "size=8m"); err != nil {
		t.Skip("a small disk cannot be mounted, so only TestFileSizeLimit runs out of room:", err)
	}
	t.Cleanup(func() { _ = unix.Unmount(disk, unix.MNT_DETACH) })
	p, filler := apptest.PrepareProcess(t, filepath.Join(disk, "data")), filepath.Join(disk, "filler")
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

	p.Logs = &apptest.Buffer{}
	fill()
	if err := p.TryStart(); err == nil || !strings.Contains(err.Error(), "the disk is full") || strings.Contains(err.Error(), "damaged") {
		t.Fatalf("starting on a full disk: %v", err)
	}
	free()
	p.Start()
	apptest.VerifyBinary(t, p.Data)
}

// A laptop's sleep looks the same to the server.
func TestFrozenProcessMakesNobodyADuck(t *testing.T) {
	t.Parallel()
	const round = 6 * time.Second
	p := apptest.NewProcess(t)
	m := p.NewMatch(obj{"name": "Nap", "roundSeconds": round.Seconds()})
	seats := p.Join(m, "Ada", "Bo")
	p.Post(m.API("/start"), m.Token, nil).OK()
	p.PlayRound(m, 1, seats, "paper")
	p.Signal(unix.SIGSTOP)
	time.Sleep(round + time.Second)
	p.Signal(unix.SIGCONT)
	p.PlayRound(m, 1, seats, "", "rock")
	p.Get(m.API(""), "").OK(`"phase":"finished"`, `"name":"Ada"`, `"duck":0`)
}

func TestFileSizeLimit(t *testing.T) {
	t.Parallel()
	p := apptest.PrepareProcess(t, t.TempDir())
	var usual unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	limit := func(size uint64) {
		if err := unix.Prlimit(p.Cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: usual.Max}, nil); err != nil {
			t.Fatal(err)
		}
	}
	playThroughLackOfRoom(t, p, func() { limit(64 << 10) }, func() { limit(usual.Cur) })
}

func playThroughLackOfRoom(t *testing.T, p *apptest.Process, fill, free func()) {
	const round = 6 * time.Second
	p.Start()
	m := p.NewMatch(obj{"name": "Tight", "roundSeconds": round.Seconds(), "resultSeconds": 0})
	seats := p.Join(m, "Ada", "Bo", "Cy")
	// With these still to be folded in, the write-ahead log cannot simply be reused.
	p.Post(m.API("/links"), m.Token, obj{"count": 500}).OK()
	live := p.Stream(m.API("/stream"))
	p.Post(m.API("/start"), m.Token, nil).OK()
	timeIsUp := time.Now().Add(round)
	p.PlayRound(m, 1, seats, "paper", "rock")

	fill()
	last := func() apptest.Response {
		return p.Post(m.API("/choice"), seats[2].Token, obj{"round": 1, "choice": "rock"})
	}
	for ; time.Now().Before(timeIsUp.Add(time.Second)); time.Sleep(200 * time.Millisecond) {
		if refusal := last().Is(http.StatusServiceUnavailable, "cannot save"); refusal.Header.Get("Retry-After") == "" {
			t.Fatal("the refusal does not say when to try again")
		}
		p.Get(m.API(""), seats[0].Token).OK(`"phase":"choosing"`, `"alive":3`, `"chosen":2`, `"choice":"paper"`)
	}
	p.Post("/api/newMatch", "", obj{"name": "Another"}).Is(http.StatusServiceUnavailable)
	p.Get("/", "").OK()
	if logs := p.Logs.String(); strings.Count(logs, "cannot write the log") != 1 || !strings.Contains(logs, "the disk is full") {
		t.Errorf("the log should name the cause, once:\n%s", logs)
	}

	free()
	apptest.Eventually(t, "service to resume by itself", func() bool { return strings.Contains(p.Logs.String(), "the log can be written again") })
	last().OK()
	if end := live.Until(`"phase":"finished"`).Data; !strings.Contains(end, `"name":"Ada"`) || !strings.Contains(end, `"duck":0`) {
		t.Errorf("the match ends as %s", end)
	}
	apptest.VerifyBinary(t, p.Data)
	p.Stop()
}
