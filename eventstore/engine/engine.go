// Package engine runs every stream on one loop. Its unit is the family: a parent
// with its children, or a plain stream. In each step the families decide their
// commands in jobs of their own. The loop commits those together, and only then
// replies and publishes. A job that is slow joins a later commit.
package engine

import (
	"context"
	crypto "crypto/rand"
	"encoding/binary"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

// The bounds of the engine.
const (
	// QueueLength is how many commands may wait. More are refused.
	QueueLength = 32_768
	// MaxBatch is the most commands that one step hands out.
	MaxBatch = 2048
	// DefaultMaxOpen is how many families may be open at once.
	DefaultMaxOpen = 10_000
)

// Config is what an engine runs on. Store and Catalog are required.
type Config struct {
	Store   *eventstore.Store
	Catalog *Catalog
	// Now replaces the system clock.
	Now func() time.Time
	// Rand replaces crypto/rand, for runs that must be repeatable.
	Rand *rand.Rand
	// Zone is where days begin and end. The default is UTC.
	Zone    *time.Location
	MaxOpen int
	// Bounds limit the families that have a parent. The default is none.
	Bounds Bounds
	Log    *slog.Logger
	// Publish is given each plain stream's game that a commit changed, and each child in
	// memory whose version it changed, before any reply. It runs on the loop: it must be
	// quick, and must not keep the game.
	Publish func(game domain.Aggregate, now time.Time)
	// Erased is given a parent after a commit in which one of its events was a domain.Eraser,
	// which may concern children that are not in memory. It follows Publish, under the same rules.
	Erased func(parent domain.State)
	// Committed hears of each commit, on the loop.
	Committed func(Commit)
}

// Commit describes one transaction.
type Commit struct {
	// Head is the position of the log's last event.
	Head     int64
	Events   int
	Commands int
	Took     time.Duration
}

// Engine holds the live state of every open family that is not parked.
type Engine struct {
	cfg       Config
	loadSlots semaphore // bounds how many ended or large families, or earlier children, are read from disk at once
	// lobbySlots bounds how many games that are not in play decide at once. Their
	// commands can be large, and must leave processors and memory for moves.
	lobbySlots chan struct{}
	realTime   bool
	patience   time.Duration // how long a step waits for its jobs
	stoppedAt  atomic.Pointer[time.Time]
	waiting    atomic.Int64  // calls that no job has taken
	arrival    chan struct{} // the queue has its first call
	filled     chan struct{} // the queue has fullStep calls
	decided    chan *job

	// queueMu guards the queue. A call is stamped under it, and a step's time too, so
	// that a step knows every call that arrived before its time.
	queueMu sync.Mutex
	queue   []*call
	closed  bool

	mu            sync.Mutex
	families      map[string]*family // by their own ids, and by those of the children that were asked for
	withEarlier   map[*family]bool   // may hold earlier children
	ended, parked cache

	ledger

	// The rest belongs to whoever calls Step: the loop, or a simulation.
	deadlines   deadlines
	ready       []*family          // have a backlog, or something due
	running     int                // jobs that are still deciding
	unwritten   []*job             // decided, and waiting for a commit
	large       []*job             // decided, and stored in slices, one after another
	keys        map[string]*job    // the receipts that jobs may be making
	entries     []eventstore.Entry // empty, and kept for the next commit
	syncs       []*call
	answered    []*call   // in this step
	unsettled   []*family // of a large batch that a failure cut short
	lastStep    time.Time
	startedAt   time.Time // when a step last started jobs, by the system's clock
	interrupted bool      // the next step sends domain.Interrupted to every open family
	failing     bool      // the log could not be written or read at failedAt
	failedAt    time.Time
	tidyFailing bool
}

// New reads the open families that are not parked, and writes nothing. The first
// step gives them fresh timers. Drive the engine with Run or with Step, not both.
func New(ctx context.Context, cfg Config) (*Engine, error) {
	e := &Engine{
		cfg: withDefaults(cfg), realTime: cfg.Now == nil, interrupted: true, patience: jobPatience,
		loadSlots: make(semaphore, 2), lobbySlots: make(chan struct{}, max(2, runtime.GOMAXPROCS(0))),
		arrival: make(chan struct{}, 1), filled: make(chan struct{}, 1), decided: make(chan *job, MaxBatch),
		families: map[string]*family{}, withEarlier: map[*family]bool{}, keys: map[string]*job{},
		ended:  cache{maxFamilies: maxCached, maxSize: maxCachedSize, life: cacheLife},
		parked: cache{maxFamilies: DefaultMaxOpen, maxSize: maxParkedSize, life: parkedLife},
		ledger: ledger{open: map[string]*family{}, aliases: map[string]string{}},
	}
	for info, err := range cfg.Store.OpenStreams(ctx) {
		if err == nil {
			err = e.adopt(ctx, info)
		}
		if err != nil {
			return nil, err
		}
	}
	return e, nil
}

func withDefaults(cfg Config) Config {
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	if cfg.Rand == nil {
		cfg.Rand = rand.New(cryptoSource{}) //nolint:gosec // Its source is crypto/rand.
	} else {
		cfg.Rand = rand.New(&sharedSource{source: cfg.Rand}) //nolint:gosec // The caller chose it.
	}
	if cfg.Zone == nil {
		cfg.Zone = time.UTC
	}
	if cfg.MaxOpen == 0 {
		cfg.MaxOpen = DefaultMaxOpen
	}
	if cfg.Log == nil {
		cfg.Log = slog.New(slog.DiscardHandler)
	}
	if cfg.Publish == nil {
		cfg.Publish = func(domain.Aggregate, time.Time) {}
	}
	if cfg.Erased == nil {
		cfg.Erased = func(domain.State) {}
	}
	if cfg.Committed == nil {
		cfg.Committed = func(Commit) {}
	}
	return cfg
}

// cryptoSource makes draws, deals and link secrets unpredictable.
type cryptoSource struct{}

func (cryptoSource) Uint64() uint64 {
	var b [8]byte
	_, _ = crypto.Read(b[:]) // It never fails.
	return binary.LittleEndian.Uint64(b[:])
}

// sharedSource lets jobs that run at once draw from one source.
type sharedSource struct {
	mu     sync.Mutex
	source rand.Source
}

func (s *sharedSource) Uint64() uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.source.Uint64()
}

// Now is the engine's time, as precise as the log stores it.
func (e *Engine) Now() time.Time {
	if stopped := e.stoppedAt.Load(); stopped != nil {
		return *stopped
	}
	return toLogPrecision(e.cfg.Now())
}

// StopClock holds the engine's time for good, while commands go on. A server
// calls it when it stops listening, so that no round runs out on players who
// can no longer reach it.
func (e *Engine) StopClock() { e.stoppedAt.Store(new(e.Now())) }

func toLogPrecision(t time.Time) time.Time { return t.Truncate(time.Millisecond).UTC() }

// Zone is where days begin and end.
func (e *Engine) Zone() *time.Location { return e.cfg.Zone }

// Log reads the events that the engine has committed.
func (e *Engine) Log() *eventstore.Reader { return e.cfg.Store.Reader }

// Waiting is how many commands are queued.
func (e *Engine) Waiting() int { return int(e.waiting.Load()) }
