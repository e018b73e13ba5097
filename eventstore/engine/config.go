package engine

import (
	"bufio"
	crypto "crypto/rand"
	"encoding/binary"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

// The limits of the engine.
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
	Zone *time.Location
	// MaxOpen is how many families may be open at once. The default is DefaultMaxOpen.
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

func withDefaults(cfg Config) Config {
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	if cfg.Rand == nil {
		cfg.Rand = rand.New(&sharedSource{source: cryptoSource{bufio.NewReader(crypto.Reader)}}) //nolint:gosec // Its source is crypto/rand.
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

// cryptoSource makes draws, deals and link secrets unpredictable. It reads ahead,
// because a system call for each number adds up over a long list of guests.
type cryptoSource struct{ random *bufio.Reader }

func (s cryptoSource) Uint64() uint64 {
	const size = 8
	drawn, _ := s.random.Peek(size) // crypto/rand never fails.
	number := binary.LittleEndian.Uint64(drawn)
	_, _ = s.random.Discard(size)
	return number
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
