package relay

import (
	"context"
	"log/slog"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"parlor/domain"
	"parlor/projections/live"
)

const (
	// silenceLimit is how long the pulse may be missing before NATS counts as away.
	silenceLimit = 4 * pulseEvery
	// catchUpEvery is how often a topic is caught up while NATS is away.
	catchUpEvery = 500 * time.Millisecond
	// recheckEvery is how often it is caught up anyway. A NATS cluster can lose
	// a frame between two pulses without either end's connection breaking.
	recheckEvery = 30 * time.Second
)

// Subscriber is an edge's end of the relay.
type Subscriber struct {
	connector *connector
	now       func() time.Time
	// stretch is nil while the origin's pulse is not heard.
	stretch  atomic.Pointer[stretch]
	received atomic.Int64
}

// stretch is a period in which no pulse, and so no frame, went missing. Each gap
// begins a new one, and stretches are compared by pointer.
type stretch struct{ conn *nats.Conn }

// NewSubscriber checks the configuration, and does not connect until Run. Now
// is the clock of the frames' times.
func NewSubscriber(cfg Config, now func() time.Time, log *slog.Logger) (*Subscriber, error) {
	c, err := newConnector(cfg, "parlor edge", log)
	if err != nil {
		return nil, err
	}
	return &Subscriber{connector: c, now: now}, nil
}

// Run listens, and reconnects as often as it must, until ctx ends.
func (s *Subscriber) Run(ctx context.Context) { s.connector.run(ctx, s.useConnection) }

// Connected reports whether the origin is heard through NATS.
func (s *Subscriber) Connected() bool { return s.stretch.Load() != nil }

// Received is how many frames have come through NATS.
func (s *Subscriber) Received() int64 { return s.received.Load() }

func (s *Subscriber) useConnection(ctx context.Context, conn *nats.Conn) error {
	defer s.stretch.Store(nil)
	pulses := make(chan *nats.Msg, 64)
	if _, err := conn.ChanSubscribe(s.connector.pulseSubject(), pulses); err != nil {
		return err
	}
	var last uint64
	var missed bool
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(silenceLimit):
			s.stretch.Store(nil)
			if !missed {
				s.connector.log.Warn("the origin is not heard on NATS; is it running, with the same --nats and --nats-prefix?",
					"prefix", s.connector.prefix)
			}
			missed = true
		case msg := <-pulses:
			pulse, _ := strconv.ParseUint(string(msg.Data), 10, 64) // Anything else is a gap too.
			if pulse != last+1 || !s.Connected() {
				s.stretch.Store(&stretch{conn})
			}
			if missed {
				s.connector.log.Info("the origin is heard on NATS")
			}
			last = pulse
			missed = false
		}
	}
}

// Follow passes a topic's frames and refreshes on to a sink until ctx ends. It calls
// catchUp whenever one may have been missed, and again until that reports success.
// The topic must be a single token of a subject, without wildcards.
func (s *Subscriber) Follow(ctx context.Context, topic string, sink live.Sink, catchUp func() bool) {
	sub := subscription{
		subject: s.connector.frameSubject(topic),
		handle: func(msg *nats.Msg) {
			if len(msg.Data) == 0 {
				sink.Refresh([]string{topic})
				return
			}
			if version, err := strconv.ParseInt(msg.Header.Get(versionHeader), 10, 64); err == nil {
				s.received.Add(1)
				sink.Publish(live.Frame{
					Mark: domain.Mark{Topic: topic, Version: version, Beat: msg.Header.Get(beatHeader)},
					Data: msg.Data,
					At:   s.now(),
				})
			}
		},
	}
	defer sub.end()
	ticker := time.NewTicker(catchUpEvery)
	defer ticker.Stop()
	var covered *stretch // the stretch in which the topic was last caught up
	var checkedAt time.Time
	for {
		if current := s.stretch.Load(); current == nil || current != covered || time.Since(checkedAt) > recheckEvery {
			// Subscribing comes first, or a frame could fall between the two.
			subscribed := current != nil && sub.confirm(current.conn)
			covered = nil
			if catchUp() && subscribed {
				covered = current
				checkedAt = time.Now()
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// subscription is one subject, on whichever connection there is.
type subscription struct {
	subject string
	handle  nats.MsgHandler
	conn    *nats.Conn
	active  *nats.Subscription
}

// confirm reports whether the server is known to have the subscription.
func (s *subscription) confirm(conn *nats.Conn) bool {
	if s.conn != conn {
		active, err := conn.Subscribe(s.subject, s.handle)
		if err != nil {
			return false
		}
		s.conn = conn
		s.active = active
	}
	return conn.FlushTimeout(silenceLimit) == nil
}

func (s *subscription) end() {
	if s.active != nil {
		_ = s.active.Unsubscribe() // It fails only if the connection has gone, and the subscription with it.
	}
}
