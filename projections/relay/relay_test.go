package relay

import (
	"context"
	"fmt"
	"log/slog"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	natsd "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"parlor/domain"
	"parlor/projections/live"
)

var quiet = slog.New(slog.DiscardHandler)

func startNATS(t *testing.T, options natsd.Options) *natsd.Server {
	t.Helper()
	options.Host = "127.0.0.1"
	options.Port = natsd.RANDOM_PORT
	options.NoLog = true
	options.NoSigs = true
	server, err := natsd.NewServer(&options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Shutdown)
	server.Start()
	if !server.ReadyForConnections(time.Minute) {
		t.Fatal("NATS did not start")
	}
	return server
}

func dial(t *testing.T, server *natsd.Server) *nats.Conn {
	t.Helper()
	conn, err := nats.Connect(server.ClientURL(), nats.Timeout(time.Minute))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return conn
}

func background(t *testing.T, work func(context.Context)) {
	var running sync.WaitGroup
	running.Go(func() { work(t.Context()) })
	t.Cleanup(running.Wait)
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func startPublisher(t *testing.T, url string) *Publisher {
	t.Helper()
	p, err := NewPublisher(Config{URL: url}, time.Now, quiet)
	if err != nil {
		t.Fatal(err)
	}
	background(t, p.Run)
	eventually(t, "a connection", p.Connected)
	return p
}

func startSubscriber(t *testing.T, url string) *Subscriber {
	t.Helper()
	s, err := NewSubscriber(Config{URL: url}, time.Now, quiet)
	if err != nil {
		t.Fatal(err)
	}
	background(t, s.Run)
	return s
}

func frameOf(topic string, version int64, beat string) live.Frame {
	return live.Frame{Mark: domain.Mark{Topic: topic, Version: version, Beat: beat}, Data: fmt.Appendf(nil, `{"version":%d}`, version), At: time.Now()}
}

// countingSink counts the refreshes that it is asked for.
type countingSink struct{ refreshes atomic.Int64 }

func (*countingSink) Wants(string) bool         { return true }
func (*countingSink) Publish(live.Frame)        {}
func (s *countingSink) Refresh(topics []string) { s.refreshes.Add(int64(len(topics))) }

func TestARefreshReachesThoseWhoFollowItsTopic(t *testing.T) {
	t.Parallel()
	server := startNATS(t, natsd.Options{})
	p := startPublisher(t, server.ClientURL())
	s := startSubscriber(t, server.ClientURL())
	var earlier, other countingSink
	background(t, func(ctx context.Context) { s.Follow(ctx, "earlier", &earlier, func() bool { return true }) })
	background(t, func(ctx context.Context) { s.Follow(ctx, "other", &other, func() bool { return true }) })
	eventually(t, "the subscriptions", func() bool {
		return server.GlobalAccount().Interest("parlor.frames.earlier")+server.GlobalAccount().Interest("parlor.frames.other") == 2
	})
	p.Refresh([]string{"unwatched", "earlier"})
	eventually(t, "the refresh", func() bool { return earlier.refreshes.Load() == 1 })
	if other.refreshes.Load() > 0 {
		t.Error("another topic was refreshed")
	}
}

func TestABurstIsMergedButNoBeatIsLost(t *testing.T) {
	t.Parallel()
	server := startNATS(t, natsd.Options{})
	conn := dial(t, server)
	sub, err := conn.SubscribeSync("parlor.frames.match")
	if err != nil || conn.Flush() != nil {
		t.Fatal(err)
	}
	p := startPublisher(t, server.ClientURL())
	const last, beats = 9999, 10
	for version := range int64(last + 1) {
		p.Publish(frameOf("match", version, fmt.Sprint("round/", version/1000)))
	}
	heard := map[string]bool{}
	count := int64(0)
	for previous := 0; previous < last; count++ {
		msg, err := sub.NextMsg(time.Minute)
		if err != nil {
			t.Fatal(err)
		}
		// An origin and its edges may be of different builds, so the names are pinned.
		version, _ := strconv.Atoi(msg.Header.Get("Parlor-Version"))
		if version <= previous || string(msg.Data) != fmt.Sprintf(`{"version":%d}`, version) {
			t.Fatalf("after %d came %d: %s", previous, version, msg.Data)
		}
		previous = version
		heard[msg.Header.Get("Parlor-Beat")] = true
	}
	eventually(t, "the topic to be forgotten", func() bool { return p.Topics() == 0 })
	if len(heard) != beats || count > last/10 || p.Published() != count {
		t.Errorf("%d frames were published, and %d heard with %d beats", p.Published(), count, len(heard))
	}
}

func TestPublishingDoesNotWaitForAFullOutbox(t *testing.T) {
	t.Parallel()
	p := &Publisher{}
	outbox := make(chan outgoingFrame, 1)
	p.reset(outbox)
	defer p.reset(nil)
	const last = 100
	for version := range int64(last) {
		p.Publish(frameOf("match", version+1, fmt.Sprint(version)))
	}
	if first, second := <-outbox, <-outbox; first.Version != 1 || second.Version != last || second.repeat {
		t.Errorf("got %+v and then %+v", first, second)
	}
}

func TestASkippedPulseMeansCatchingUp(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it waits for pulses")
	}
	server := startNATS(t, natsd.Options{})
	conn := dial(t, server)
	s := startSubscriber(t, server.ClientURL())
	var pulse, catchUps atomic.Int64
	background(t, func(ctx context.Context) {
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			_ = conn.Publish("parlor.pulse", fmt.Append(nil, pulse.Add(1)))
		}
	})
	eventually(t, "the pulse", s.Connected)
	background(t, func(ctx context.Context) {
		s.Follow(ctx, "match", new(countingSink), func() bool { return catchUps.Add(1) != 2 })
	})
	eventually(t, "the first catching up", func() bool { return catchUps.Load() > 0 })
	unbroken := s.stretch.Load()
	until := pulse.Load() + int64(2*catchUpEvery/(10*time.Millisecond))
	eventually(t, "more pulses", func() bool { return pulse.Load() > until })
	// A starved machine can make a real gap.
	if catchUps.Load() != 1 && s.stretch.Load() == unbroken {
		t.Fatalf("caught up %d times with no gap", catchUps.Load())
	}
	pulse.Add(1)
	eventually(t, "a new stretch", func() bool { return s.stretch.Load() != unbroken })
	eventually(t, "a catching up that fails, and another", func() bool { return catchUps.Load() >= 3 })
}

func TestAnEdgeThatMayNotSubscribeKeepsCatchingUp(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it waits for pulses")
	}
	pulseOnly := &natsd.Permissions{Subscribe: &natsd.SubjectPermission{Allow: []string{"parlor.pulse"}}}
	server := startNATS(t, natsd.Options{Users: []*natsd.User{{Username: "origin", Password: "a"}, {Username: "edge", Password: "b", Permissions: pulseOnly}}})
	startPublisher(t, "origin:a@"+server.Addr().String())
	s := startSubscriber(t, "edge:b@"+server.Addr().String())
	eventually(t, "the pulse", s.Connected)
	var catchUps atomic.Int64
	background(t, func(ctx context.Context) {
		s.Follow(ctx, "match", new(countingSink), func() bool { return catchUps.Add(1) > 0 })
	})
	eventually(t, "more catching up than rechecks would give", func() bool { return catchUps.Load() >= 4 })
}
