// Package engine runs every stream on one loop. It decides a batch of
// commands, commits them together, and only then replies and publishes.
package engine

import (
	"container/list"
	"context"
	crypto "crypto/rand"
	"encoding/binary"
	"errors"
	"log/slog"
	"math/rand/v2"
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
	// MaxBatch is the most commands in one commit.
	MaxBatch = 2048
	// DefaultMaxOpen is how many streams may be open at once.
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
	Log     *slog.Logger
	// Publish is given each game that a commit changed, before any reply. It
	// runs on the loop: it must be quick, and must not keep the game.
	Publish func(game domain.Game, now time.Time)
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

// Engine holds the live state of every open stream.
type Engine struct {
	cfg       Config
	queue     chan *call
	loadSlots chan struct{} // bounds how many ended streams are read from disk at once
	realTime  bool
	stoppedAt atomic.Pointer[time.Time]

	// queueMu guards closed, so that no command enters the queue after the loop has
	// drained it for the last time.
	queueMu sync.RWMutex
	closed  bool

	mu      sync.Mutex
	streams map[string]*stream
	cache   list.List // the ended streams that nothing retains, oldest first

	// The rest belongs to whoever calls Step: the loop, or a simulation.
	open        map[string]*stream
	deadlines   deadlines
	lastStep    time.Time
	interrupted bool // the next step sends domain.Interrupted to every open stream
	failing     bool // the log could not be written or read at failedAt
	failedAt    time.Time
	tidyFailing bool
}

// New reads the open streams and writes nothing. The first step gives them
// fresh timers. Drive the engine with Run or with Step, not both.
func New(ctx context.Context, cfg Config) (*Engine, error) {
	e := &Engine{
		cfg: withDefaults(cfg), realTime: cfg.Now == nil, interrupted: true,
		queue: make(chan *call, QueueLength), loadSlots: make(chan struct{}, 2),
		streams: map[string]*stream{}, open: map[string]*stream{},
	}
	for info, err := range cfg.Store.OpenStreams(ctx) {
		if err != nil {
			return nil, err
		}
		s := newStream(info.ID)
		if err := e.load(ctx, e.Log(), s); err != nil && !errors.Is(err, errQuarantined) {
			return nil, err
		}
		s.pinned = true
		e.streams[s.id], e.open[s.id] = s, s
	}
	return e, nil
}

func withDefaults(cfg Config) Config {
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	if cfg.Rand == nil {
		cfg.Rand = rand.New(cryptoSource{}) //nolint:gosec // Its source is crypto/rand.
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
		cfg.Publish = func(domain.Game, time.Time) {}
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
func (e *Engine) Waiting() int { return len(e.queue) }
