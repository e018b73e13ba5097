package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/time/rate"

	"parlor/eventstore"
)

const (
	streamName = "LOG"
	subject    = "log"
	// getSubject reads a message. It is kept off the routes, so a node reads only its own replica.
	getSubject = "$JS.API.DIRECT.GET." + streamName
	// requestLimit bounds every wait for JetStream.
	requestLimit = 5 * time.Second
)

var errEndOfStream = errors.New("no further message")

// stream is the replicated stream of commits, and the embedded server that holds this node's replica.
type stream struct {
	server   *server.Server
	conn     *nats.Conn
	js       jetstream.JetStream
	replicas int
}

func (n *Node) serverOptions() *server.Options {
	mark := n.mark.Load()
	host, port, _ := splitAddr(n.cfg.Addr) // It has been checked.
	// The handshake has proved the secret. This keeps apart nodes that refuse each other.
	login := url.UserPassword("parlor", digest(mark.History, strconv.Itoa(eventstore.Format()), digest(n.cfg.Events...)))
	password, _ := login.Password()
	var routes []*url.URL
	for _, place := range n.Others() {
		routes = append(routes, &url.URL{Scheme: "nats-route", User: login, Host: n.cfg.Peers[place]})
	}
	local := &server.SubjectPermission{Deny: []string{getSubject, getSubject + ".>"}}
	return &server.Options{
		ServerName: fmt.Sprint("node-", n.place+1),
		DontListen: true,
		NoSigs:     true,
		JetStream:  true,
		StoreDir:   n.streamDir(*mark),
		// Without this, JetStream syncs every two minutes, and a power cut loses acknowledged moves.
		SyncAlways: true,
		Routes:     routes,
		Cluster: server.ClusterOpts{
			Name:         "parlor",
			Host:         host,
			Port:         port,
			Username:     login.Username(),
			Password:     password,
			TLSConfig:    n.identity.config(nodeName),
			TLSTimeout:   requestLimit.Seconds(),
			AuthTimeout:  requestLimit.Seconds(),
			Permissions:  &server.RoutePermissions{Import: local, Export: local},
			PoolSize:     1,
			PingInterval: 2 * time.Second,
			MaxPingsOut:  3,
		},
	}
}

// startStream calls fail if the server later meets a fatal error.
func (n *Node) startStream(fail func(error)) (*stream, error) {
	const startLimit = time.Minute
	embedded, err := server.NewServer(n.serverOptions())
	if err != nil {
		return nil, err
	}
	logger := &serverLog{log: n.log, fail: fail, rarely: rate.Sometimes{First: 5, Interval: time.Minute}}
	embedded.SetLogger(logger, false, false)
	embedded.Start()
	s := &stream{server: embedded, replicas: len(n.cfg.Peers)}
	if logger.failed.Load() {
		s.close()
		return nil, errors.New("JetStream did not start")
	}
	// The server opens its routes after its port for clients, and with DontListen would wait for ever.
	noPort := make(chan struct{})
	close(noPort)
	embedded.StartRouting(noPort)
	if logger.failed.Load() || !embedded.ReadyForConnections(startLimit) {
		s.close()
		return nil, errors.New("JetStream did not start")
	}
	// The connection has no network to break, and must outlast any stall of the process.
	s.conn, err = nats.Connect("", nats.InProcessServer(embedded), nats.Timeout(startLimit), nats.MaxReconnects(-1))
	if err == nil {
		s.js, err = jetstream.New(s.conn)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *stream) close() {
	if s.conn != nil {
		s.conn.Close()
	}
	s.server.Shutdown()
	s.server.WaitForShutdown()
}

// create makes the stream unless it exists. Of all nodes, it is left to the one that leads JetStream as a whole.
func (s *stream) create(ctx context.Context) error {
	if !s.server.JetStreamIsLeader() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_, err := s.js.CreateStream(ctx, jetstream.StreamConfig{
		Name:        streamName,
		Subjects:    []string{subject},
		Replicas:    s.replicas,
		Storage:     jetstream.FileStorage,
		AllowDirect: true,
	})
	return err
}

func (s *stream) isLeader() bool {
	return s.server.JetStreamIsStreamLeader(server.DEFAULT_GLOBAL_ACCOUNT, streamName)
}

func (s *stream) stepDown() {
	if s.isLeader() {
		_ = s.server.JetStreamStepdownStream(server.DEFAULT_GLOBAL_ACCOUNT, streamName) // Failing that, the others hold an election.
	}
}

// publish returns a message's sequence once a quorum has synced it. JetStream refuses it unless it follows
// the given sequence. After any other error the message may or may not be in the stream.
func (s *stream) publish(ctx context.Context, m message, after uint64) (uint64, error) {
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()
	ack, err := s.js.Publish(ctx, subject, m.encode(), jetstream.WithExpectLastSequence(after))
	if err != nil {
		return 0, err
	}
	return ack.Sequence, nil
}

// next returns the first message after a sequence that this node's replica has, and its sequence.
// Until the replica is current, the error is nats.ErrNoResponders.
func (s *stream) next(ctx context.Context, after uint64) (message, uint64, error) {
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()
	reply, err := s.conn.RequestWithContext(ctx, getSubject, fmt.Appendf(nil, `{"seq":%d,"next_by_subj":%q}`, after+1, subject))
	if err != nil {
		return message{}, 0, err
	}
	if reply.Header.Get("Status") == "404" {
		return message{}, 0, errEndOfStream
	}
	sequence, err := strconv.ParseUint(reply.Header.Get(jetstream.SequenceHeader), 10, 64)
	if err != nil {
		return message{}, 0, fmt.Errorf("JetStream answered %s %s", reply.Header.Get("Status"), reply.Header.Get("Description"))
	}
	m, err := decodeMessage(reply.Data)
	if err != nil {
		return message{}, 0, err
	}
	return m, sequence, nil
}

// trim drops the messages before a sequence.
func (s *stream) trim(ctx context.Context, before uint64) error {
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()
	handle, err := s.js.Stream(ctx, streamName)
	if err != nil {
		return err
	}
	return handle.Purge(ctx, jetstream.WithPurgeSequence(before))
}

// serverLog takes the embedded server's messages. Most repeat what the node says in plainer words.
type serverLog struct {
	log    *slog.Logger
	fail   func(error)
	failed atomic.Bool
	rarely rate.Sometimes
}

func (l *serverLog) Fatalf(format string, v ...any) {
	l.failed.Store(true)
	l.fail(fmt.Errorf("JetStream: "+format, v...))
}

func (l *serverLog) Errorf(format string, v ...any) {
	l.Noticef(format, v...)
	if strings.HasPrefix(format, "Error trying to connect to route") {
		return // The node has said who is away.
	}
	l.rarely.Do(func() { l.log.Warn("JetStream reports an error", "error", fmt.Sprintf(format, v...)) })
}

func (l *serverLog) Noticef(format string, v ...any) {
	l.log.Debug("JetStream", "says", fmt.Sprintf(format, v...))
}

func (l *serverLog) Warnf(format string, v ...any) { l.Noticef(format, v...) }

func (l *serverLog) Debugf(string, ...any) {}

func (l *serverLog) Tracef(string, ...any) {}
