// Package hub streams frames to browsers and bots. It is the one wrapper around
// r3labs/sse, "the library" below, which keeps the streams and their subscribers, fans
// each event out to them and writes its wire format.
//
// The library waits for every subscriber, so one that stops reading would freeze its
// stream. Clients therefore do not subscribe themselves. Each subscriber is a group of
// clients, which copies what the library writes to their connections and never waits.
package hub

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/r3labs/sse/v2"

	"parlor/domain"
	"parlor/projections/live"
)

const (
	// DefaultHeartbeat is how long a quiet stream waits to repeat its view.
	DefaultHeartbeat = 10 * time.Second
	// DefaultMaxStreams is how many clients a hub holds unless told otherwise.
	DefaultMaxStreams = 100_000
	// StallLimit is how long a client may take over one frame before it is dropped.
	StallLimit = 30 * time.Second

	// Frames of one beat are at least minGap apart, plus gapPerStream for every
	// client of the hub, which caps the share of time spent on merged frames.
	minGap       = 100 * time.Millisecond
	gapPerStream = 250 * time.Microsecond
)

// Config is what a hub runs on. Source is required.
type Config struct {
	// Source returns a topic's current frame, or refuses the topic.
	Source func(ctx context.Context, topic string) (live.Frame, error)
	// Watch, if set, is told when a topic gains its first client, before Source
	// is asked. The function that it returns is called after the last has gone.
	Watch func(topic string) (stop func())
	// Lagging says that Publish hears of a frame later than Source does, so that
	// Source is asked for every new client.
	Lagging bool
	// Now is the clock of the frames' times.
	Now        func() time.Time
	Heartbeat  time.Duration
	MaxStreams int
}

// Hub holds the clients of every topic. It is a live.Sink.
type Hub struct {
	cfg     Config
	server  *sse.Server
	streams atomic.Int64
	sweeps  sweeps
	running sync.WaitGroup
	ctx     context.Context //nolint:containedctx // Cancelling it ends every group.
	cancel  context.CancelFunc

	mu     sync.RWMutex
	topics map[string]*topic
}

type topic struct {
	name    string
	pacer   *live.Pacer
	unwatch func()
	refs    int // groups and arriving clients; guarded by Hub.mu

	// refreshesDone is what refreshesAsked was as update last began a fetch that succeeded.
	refreshesAsked atomic.Int64
	refreshesDone  atomic.Int64
	updating       sync.Mutex

	mu     sync.Mutex
	groups []*group
}

var (
	errFull   = domain.Refuse(domain.Unavailable, "refusal.tooManyConnections")
	errClosed = domain.Refuse(domain.Unavailable, "refusal.restarting")
)

// New starts a hub.
func New(cfg Config) *Hub {
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	if cfg.Heartbeat == 0 {
		cfg.Heartbeat = DefaultHeartbeat
	}
	if cfg.MaxStreams == 0 {
		cfg.MaxStreams = DefaultMaxStreams
	}
	h := &Hub{cfg: cfg, server: sse.New(), topics: map[string]*topic{}}
	// AutoReplay would keep every event for ever and overwrite its id.
	h.server.AutoReplay = false
	h.server.AutoStream = false
	h.server.SplitData = true
	h.server.BufferSize = 16
	h.ctx, h.cancel = context.WithCancel(context.Background())
	h.running.Go(h.dropDisconnected)
	return h
}

// Close ends every stream and waits for the hub's goroutines. The library's
// own Close would leak a goroutine for each subscriber that is still attached.
func (h *Hub) Close() {
	h.mu.Lock()
	h.cancel()
	h.mu.Unlock()
	h.running.Wait()
}

// Streams is how many clients are connected.
func (h *Hub) Streams() int { return int(h.streams.Load()) }

func (h *Hub) topic(name string) *topic {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.topics[name]
}

// Wants implements live.Sink.
func (h *Hub) Wants(topic string) bool { return h.topic(topic) != nil }

// Publish implements live.Sink. It drops a frame that is older than one before it.
func (h *Hub) Publish(f live.Frame) {
	if t := h.topic(f.Topic); t != nil {
		t.pacer.Offer(f)
	}
}

// latest returns a topic's newest frame, without asking Source if it is watched.
func (h *Hub) latest(ctx context.Context, name string) (live.Frame, error) {
	if t := h.topic(name); t != nil && !h.cfg.Lagging && !t.outdated() {
		if f, ok := t.pacer.Latest(); ok {
			return f, nil
		}
	}
	return h.cfg.Source(ctx, name)
}

// retain keeps a topic, and its stream in the library, until release.
func (h *Hub) retain(name string) (*topic, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.ctx.Err() != nil {
		return nil, errClosed
	}
	t := h.topics[name]
	if t == nil {
		t = &topic{name: name}
		t.pacer = live.NewPacer(h.cfg.Heartbeat, h.gap, func(f live.Frame) bool { return !t.outdated() && h.broadcast(f) })
		h.topics[name] = t
		h.server.CreateStream(name)
		if h.cfg.Watch != nil {
			t.unwatch = h.cfg.Watch(name)
		}
	}
	t.refs++
	h.running.Add(1)
	return t, nil
}

func (h *Hub) release(t *topic) {
	defer h.running.Done()
	h.mu.Lock()
	defer h.mu.Unlock()
	t.refs--
	if t.refs > 0 {
		return
	}
	t.pacer.Close()
	delete(h.topics, t.name)
	h.server.RemoveStream(t.name)
	if t.unwatch != nil {
		t.unwatch()
	}
}

// prime makes sure that a topic has a frame that is fit for a new client.
func (h *Hub) prime(ctx context.Context, t *topic) error {
	if !h.cfg.Lagging {
		return h.update(ctx, t)
	}
	if t.outdated() {
		if err := h.update(ctx, t); err != nil {
			return err
		}
	}
	return h.fetch(ctx, t)
}

// update fetches a frame for a topic that has none or an outdated one, once however many ask together.
func (h *Hub) update(ctx context.Context, t *topic) error {
	t.updating.Lock()
	defer t.updating.Unlock()
	if _, ok := t.pacer.Latest(); ok && !t.outdated() {
		return nil
	}
	asked := t.refreshesAsked.Load()
	if err := h.fetch(ctx, t); err != nil {
		return err
	}
	t.refreshesDone.Store(asked)
	return nil
}

func (h *Hub) fetch(ctx context.Context, t *topic) error {
	f, err := h.cfg.Source(ctx, t.name)
	if err == nil {
		t.pacer.Prime(f)
	}
	return err
}

func (h *Hub) gap() time.Duration { return minGap + time.Duration(h.streams.Load())*gapPerStream }

func (h *Hub) broadcast(f live.Frame) bool {
	return h.server.TryPublish(f.Topic, &sse.Event{ID: strconv.AppendInt(nil, f.Version, 10), Data: f.DataAt(h.cfg.Now())})
}
