package simulation

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	_ "time/tzdata"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/eventstore"
	"parlor/eventstore/engine"
	"parlor/eventstore/engine/sim"
	"parlor/http/games"
	"parlor/projections/stats"
)

var (
	catalog = engine.NewCatalog(games.All.Kinds()...)
	admin   = domain.Viewer{Admin: true}
)

// world is a server, the people who play on it, and their luck.
type world struct {
	t    *testing.T
	rand *rand.Rand
	now  time.Time
	zone *time.Location
	step int
	// calm is set at the end, when nothing more goes wrong and nobody meddles.
	calm bool
	// These chances differ between worlds, so that some have long matches and long seasons.
	meddling, restless, spending, mishaps float64

	dir       string
	store     *eventstore.Store
	engine    *engine.Engine
	stats     *stats.Projector
	stopStats func()
	// broken lists the tables that refuse rows.
	broken []string
	// outage is set from a restart, a failure or a jump until a step has gone through.
	outage bool
	// outageHead is where the log ended before the first step after an outage.
	outageHead int64

	rooms     []*hostedRoom
	matchByID map[string]*hostedMatch
	// matches are those that are on, or at which people still linger.
	matches   []*hostedMatch
	voters    []*voter
	pending   []*pendingRequest
	neighbour neighbour
	serial    int
	record
}

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{t: t, rand: rand.New(rand.NewPCG(seed, 0)), dir: t.TempDir(), record: newRecord(sha256.New())}
	w.now = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC).Add(w.upTo(365 * 24 * time.Hour))
	w.lastStep = w.now
	w.meddling = pick(w, 0.05, 0.15, 0.4)
	w.spending = pick(w, 0, 0.1, 0.3, 0.3)
	w.mishaps = pick(w, 0.03, 0.1)
	w.restless = pick(w, 0.05, 0.15, 0.3)
	w.matchByID = map[string]*hostedMatch{}
	w.pickZone()
	w.start()
	t.Cleanup(func() {
		w.stop()
		if t.Failed() {
			t.Logf("at step %d; to repeat it: go test ./cmd/parlor/internal/simulation -run TestSimulation -seed %d -steps %d", w.step, seed, *steps)
		}
	})
	w.openDemocracy()
	w.openNeighbour()
	return w
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func pick[T any](w *world, options ...T) T { return options[w.rand.IntN(len(options))] }

func (w *world) chance(p float64) bool { return w.rand.Float64() < p }

func (w *world) upTo(d time.Duration) time.Duration {
	return time.Duration(w.rand.Int64N(int64(d))).Truncate(time.Millisecond)
}

// unique is a text that no other contains.
func (w *world) unique(kind string) string {
	w.serial++
	return fmt.Sprintf("%s%dq", kind, w.serial)
}

// These zones skip midnight, shift by half an hour, and lie a day apart.
func (w *world) pickZone() {
	var err error
	w.zone, err = time.LoadLocation(pick(w, "UTC", "America/Santiago", "Australia/Lord_Howe", "Pacific/Kiritimati", "Pacific/Pago_Pago"))
	w.check(err)
}

// Write takes the server's log, in which only the failures that the world caused may show.
func (w *world) Write(line []byte) (int, error) {
	if !strings.Contains(string(line), "simulated fault") {
		w.t.Errorf("the server complains: %s", line)
	}
	return len(line), nil
}

func (w *world) start() {
	log := slog.New(slog.NewTextHandler(w, &slog.HandlerOptions{Level: slog.LevelWarn}))
	cfg := engine.Config{
		Catalog: catalog,
		Zone:    w.zone,
		Log:     log,
		Rand:    rand.New(rand.NewPCG(w.rand.Uint64(), 0)),
		Publish: w.checkPublished,
		Now:     func() time.Time { return w.now },
	}
	h, err := sim.Open(w.t.Context(), w.dir, w.now, cfg)
	if err != nil && len(w.broken) > 0 {
		// Clearing away a half-stored command takes a write, so the operator must mend the disk first.
		w.repairWrites()
		h, err = sim.Open(w.t.Context(), w.dir, w.now, cfg)
	}
	w.check(err)
	w.store = h.Store
	w.engine = h.Engine
	w.stats = stats.Open(w.t.Context(), w.dir, games.All.Schema(), w.store.Reader, log)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { w.stats.Run(ctx) })
	w.stopStats = sync.OnceFunc(func() {
		cancel()
		running.Wait()
		w.check(w.stats.Close())
	})
}

func (w *world) stop() {
	w.stopStats()
	if w.store != nil {
		w.check(w.store.Close())
	}
}

func (w *world) restart() {
	w.compareWithReplay()
	if w.chance(0.5) {
		w.seen["stop"]++
		w.stop()
	} else {
		// The files as they stand, write-ahead log and all, are what a kill leaves.
		w.seen["crash"]++
		w.stopStats()
		old := w.dir
		left := w.t.TempDir()
		err := os.CopyFS(left, os.DirFS(old))
		// A statistics transaction that was cut short closes its files a moment later.
		for ; errors.Is(err, os.ErrNotExist); err = os.CopyFS(left, os.DirFS(old)) {
			left = w.t.TempDir()
		}
		w.check(err)
		w.stop()
		w.check(os.RemoveAll(old))
		w.dir = left
	}
	if w.chance(0.1) {
		w.pickZone()
	}
	w.now = w.now.Add(w.upTo(pick(w, time.Second, time.Minute, time.Hour)))
	w.start()
	w.outage = true
}

// sql changes the log from a connection of its own.
func (w *world) sql(query string) {
	db, err := sql.Open("sqlite", eventstore.DSN(filepath.Join(w.dir, eventstore.FileName), "_pragma=busy_timeout(30000)"))
	w.check(err)
	_, err = db.Exec(query)
	w.check(errors.Join(err, db.Close()))
}

// breakWrites makes SQLite fail early or late in a transaction. If the engine's
// probe fails too it stays down; otherwise it recovers and fails again.
func (w *world) breakWrites() {
	w.broken = []string{pick(w, "events", "events", "vault", "streams", "receipts", "staged")}
	if w.chance(0.5) {
		w.broken = append(w.broken, "probe")
	}
	for _, table := range w.broken {
		w.sql(fmt.Sprintf("CREATE TRIGGER broken_%s AFTER INSERT ON %[1]s BEGIN SELECT RAISE(%s, 'simulated fault'); END", table, pick(w, "FAIL", "ROLLBACK")))
	}
}

func (w *world) repairWrites() {
	for _, table := range w.broken {
		w.sql("DROP TRIGGER broken_" + table)
	}
	w.broken = nil
}

func (w *world) mishap() {
	jump := 2*time.Second + w.upTo(pick(w, time.Minute, time.Minute, time.Hour, 12*time.Hour, 72*time.Hour))
	switch w.rand.IntN(6) {
	case 0, 1:
		w.repairWrites()
		w.breakWrites()
	case 2:
		w.restart()
	case 3:
		w.seen["clock set back"]++
		w.now = w.lastStep.Add(-jump)
		w.outage = true
	case 4:
		// The loop tells such a jump from passing time by the monotonic clock.
		w.seen["clock set forward"]++
		w.now = w.now.Add(jump)
		w.outage = true
		w.engine.Interrupt()
	case 5:
		w.now = w.now.Add(pick(w, -w.upTo(time.Second), 20*time.Second, 3*time.Minute))
	}
}

// pendingRequest is a request that its sender may still send, or send again.
type pendingRequest struct {
	// build is called for each attempt, as a handler is.
	build func() attempt
	// acknowledged hears of every success, repeats included.
	acknowledged func(result engine.Result, reply string)
	due          int
	// first is the reply that a repeat must get until forgetAt.
	first    string
	forgetAt time.Time
}

// attempt is a request, with what reads its reply if it has one.
type attempt struct {
	request engine.Request
	reply   func(engine.Result) (string, error)
}

func (w *world) send(request engine.Request, acknowledged func(engine.Result)) {
	w.sendEach(func() attempt { return attempt{request: request} }, func(result engine.Result, _ string) {
		if acknowledged != nil {
			acknowledged(result)
		}
	})
}

func (w *world) sendEach(build func() attempt, acknowledged func(engine.Result, string)) {
	m := &pendingRequest{build: build, acknowledged: acknowledged, due: w.step}
	if !w.calm && w.chance(0.1) {
		w.seen["late command"]++
		m.due += 1 + w.rand.IntN(pick(w, 3, 30))
	}
	w.pending = append(w.pending, m)
	if w.chance(0.03) {
		w.pending = append(w.pending, m) // a double tap, in one batch
	}
}

// sendOnce sends a request with an idempotency key. Each attempt has a token of its own, which is its reply.
func (w *world) sendOnce(build func(token string) engine.Request, acknowledged func(token string, events []domain.Event)) {
	once := engine.NewIdempotencyKey(w.unique("key"), "", nil)
	w.sendEach(func() attempt {
		token := w.unique("token")
		request := build(token)
		request.IdempotencyKey = once
		request, reply := engine.WithReply(request, func(domain.Aggregate, []domain.Event) string { return token })
		return attempt{request: request, reply: reply}
	}, func(result engine.Result, token string) { acknowledged(token, result.Events) })
}

// deliver sends what is due as one batch, in no particular order.
func (w *world) deliver() {
	var due []*pendingRequest
	w.pending = slices.DeleteFunc(w.pending, func(m *pendingRequest) bool {
		if !w.now.Before(m.forgetAt) {
			m.first = ""
		}
		if m.due <= w.step {
			due = append(due, m)
		}
		return m.due <= w.step
	})
	w.rand.Shuffle(len(due), func(i, j int) { due[i], due[j] = due[j], due[i] })
	// This harmless repeat is refused only if the step fails.
	requests := []engine.Request{{To: engine.ID(accounts.StreamID), Command: accounts.Open{}}}
	attempts := make([]attempt, len(due))
	for i, m := range due {
		attempts[i] = m.build()
		requests = append(requests, attempts[i].request)
	}
	timely := w.slowDown(requests[1:])
	if w.outage {
		head, err := w.store.Head(w.t.Context())
		w.check(err)
		w.outageHead = head
	}
	results := w.engine.Step(w.t.Context(), w.now, requests...)
	failed := results[0].Err != nil
	w.lastStep = w.now
	if failed && w.broken == nil {
		w.t.Fatalf("a step fails on a sound disk: %v", results[0].Err)
	}
	for i, m := range due {
		w.checkResult(m, attempts[i], results[i+1], failed)
	}
	w.checkTimely(timely, requests[1:], results[1:])
	if failed {
		w.seen["failed commit"]++
	} else if w.outage {
		w.checkNobodyTimedOut()
	}
	w.outage = failed
}

func (w *world) checkResult(m *pendingRequest, sent attempt, result engine.Result, failed bool) {
	request := sent.request
	var reply string
	if sent.reply != nil {
		reply, result.Err = sent.reply(result)
	}
	code := domain.CodeOf(result.Err)
	switch {
	case result.Err != nil && code == "", result.Err == nil && failed:
		w.t.Fatalf("%T%+[1]v ends in %v; the commit failed: %t", request.Command, result.Err, failed)
	case m.first != "" && !failed && m.first != reply:
		w.t.Fatalf("a repeat of %T gets %q (%v), not %q", request.Command, reply, result.Err, m.first)
	case result.Err == nil:
		w.seen["acknowledged"]++
		if len(result.Events) == 0 {
			w.seen["repeat"]++
		}
		if m.first == "" && len(result.Events) > 0 {
			m.first = reply
			m.forgetAt = w.now.Add(engine.ReceiptLife)
		}
		w.follow(request, result, reply)
		m.acknowledged(result, reply)
	}
	const lostReplies = 0.1
	if (code == domain.Unavailable || errors.Is(result.Err, domain.ErrMoved)) && w.chance(0.7) || !w.calm && w.chance(lostReplies) {
		m.due = w.step + 1 + w.rand.IntN(5)
		w.pending = append(w.pending, m)
	}
}

func (w *world) playStep() {
	w.step++
	w.now = w.now.Add(w.upTo(1500 * time.Millisecond))
	w.playMatches()
	w.playDemocracy()
	w.makeNoise()
	if w.broken != nil && w.chance(0.3) {
		w.repairWrites()
	} else if !w.calm && w.chance(w.mishaps) {
		w.mishap()
	}
	w.deliver()
	if w.chance(0.02) {
		w.compareWithReplay()
	}
	if w.chance(0.02) {
		w.check(w.store.Tidy(w.t.Context(), w.now))
	}
	if w.chance(0.05) {
		w.check(w.stats.Wait(w.t.Context()))
	}
}

// live plays for a number of steps, lets every match end, and checks the whole log.
func (w *world) live(steps int) {
	for range steps {
		w.playStep()
	}
	w.calm = true
	w.repairWrites()
	const enough = 2000
	for ; len(w.matches) > 0 || len(w.pending) > 0 || w.outage; w.playStep() {
		if w.step > steps+enough {
			w.t.Fatalf("%d commands wait, and these matches do not end: %v", len(w.pending), w.matches)
		}
	}
	w.compareWithReplay()
	for _, r := range w.rooms {
		w.compareRoom(r)
		w.checkTable(r)
	}
	w.checkNeighbour()
	w.checkLog()
}
