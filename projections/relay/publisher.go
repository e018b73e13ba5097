package relay

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"parlor/projections/live"
)

const (
	// frameGap is the least time between a topic's frames of one beat. Each edge
	// spaces them further, to suit its own audience.
	frameGap = 50 * time.Millisecond
	// idleAfter is how long a quiet topic is remembered.
	idleAfter = time.Second
	// outboxSize is how many frames may wait for NATS. Past it, pacers keep their newest.
	outboxSize = 4096
)

// Publisher is the origin's end of the relay. It is a live.Sink.
type Publisher struct {
	connector *connector
	now       func() time.Time
	connected atomic.Bool
	published atomic.Int64
	// refreshes wakes the connection for outdated.
	refreshes chan struct{}

	mu     sync.Mutex
	outbox chan outgoingFrame // nil while there is no connection
	topics map[string]*live.Pacer
	// outdated are the topics that edges have yet to be told to refresh.
	outdated map[string]bool
}

// outgoingFrame is a frame that its pacer has released.
type outgoingFrame struct {
	live.Frame
	// repeat marks a pacer's heartbeat. Edges make their own, so here it only
	// tells that the topic has gone quiet.
	repeat bool
}

// NewPublisher checks the configuration, and does not connect until Run. Now is
// the clock of the frames' times.
func NewPublisher(cfg Config, now func() time.Time, log *slog.Logger) (*Publisher, error) {
	c, err := newConnector(cfg, "parlor origin", log)
	if err != nil {
		return nil, err
	}
	return &Publisher{connector: c, now: now, refreshes: make(chan struct{}, 1)}, nil
}

// Run publishes, and reconnects as often as it must, until ctx ends.
func (p *Publisher) Run(ctx context.Context) { p.connector.run(ctx, p.useConnection) }

// Connected reports whether NATS is there.
func (p *Publisher) Connected() bool { return p.connected.Load() }

// Published is how many frames have been handed to NATS.
func (p *Publisher) Published() int64 { return p.published.Load() }

// Topics is how many topics have changed lately.
func (p *Publisher) Topics() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.topics)
}

// Wants implements live.Sink. The origin does not know who watches at the edges.
func (p *Publisher) Wants(string) bool { return p.Connected() }

// Publish implements live.Sink.
func (p *Publisher) Publish(f live.Frame) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.outbox == nil {
		return
	}
	if p.topics[f.Topic] == nil {
		p.topics[f.Topic] = pacerInto(p.outbox)
	}
	p.topics[f.Topic].Offer(f)
}

// Refresh implements live.Sink. Without a connection there is nobody to tell, and edges fetch all their frames anyway.
func (p *Publisher) Refresh(topics []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.outbox == nil {
		return
	}
	for _, topic := range topics {
		p.outdated[topic] = true
	}
	select {
	case p.refreshes <- struct{}{}:
	default:
	}
}

func (p *Publisher) sendRefreshes(conn *nats.Conn) error {
	p.mu.Lock()
	outdated := p.outdated
	p.outdated = map[string]bool{}
	p.mu.Unlock()
	for topic := range outdated {
		if err := conn.Publish(p.connector.frameSubject(topic), nil); err != nil {
			return err
		}
	}
	return nil
}

func pacerInto(outbox chan<- outgoingFrame) *live.Pacer {
	var sent int64
	return live.NewPacer(idleAfter, func() time.Duration { return frameGap }, func(f live.Frame) bool {
		select {
		case outbox <- outgoingFrame{Frame: f, repeat: f.Version == sent}:
			sent = f.Version
			return true
		default:
			return false
		}
	})
}

func (p *Publisher) useConnection(ctx context.Context, conn *nats.Conn) (err error) {
	outbox := make(chan outgoingFrame, outboxSize)
	p.reset(outbox)
	defer p.reset(nil)
	ticker := time.NewTicker(pulseEvery)
	defer ticker.Stop()
	// Each connection starts at a random number, so that edges see a skip after a
	// reconnection or a restart.
	pulse := rand.Uint64()
	for err == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
			pulse++
			err = conn.Publish(p.connector.pulseSubject(), strconv.AppendUint(nil, pulse, 10))
		case <-p.refreshes:
			err = p.sendRefreshes(conn)
		case due := <-outbox:
			err = p.send(conn, due)
		}
	}
	return err
}

func (p *Publisher) send(conn *nats.Conn, due outgoingFrame) error {
	if due.repeat {
		p.forget(due.Frame)
		return nil
	}
	if err := conn.PublishMsg(p.message(due.Frame)); err != nil {
		return err
	}
	p.published.Add(1)
	return nil
}

func (p *Publisher) message(f live.Frame) *nats.Msg {
	return &nats.Msg{
		Subject: p.connector.frameSubject(f.Topic),
		Data:    f.DataAt(p.now()),
		Header:  nats.Header{versionHeader: {strconv.FormatInt(f.Version, 10)}, beatHeader: {f.Beat}},
	}
}

// reset drops every topic, and sends later frames to another outbox or to none.
func (p *Publisher) reset(outbox chan outgoingFrame) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, pacer := range p.topics {
		pacer.Close()
	}
	p.outbox = outbox
	p.topics = map[string]*live.Pacer{}
	p.outdated = map[string]bool{}
	p.connected.Store(outbox != nil)
}

// forget drops a quiet topic, unless a frame has come since its last.
func (p *Publisher) forget(last live.Frame) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if pacer := p.topics[last.Topic]; pacer != nil {
		if latest, _ := pacer.Latest(); latest.Version == last.Version {
			pacer.Close()
			delete(p.topics, last.Topic)
		}
	}
}
