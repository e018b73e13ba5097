package cluster

import (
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

// startLimit bounds the start of the embedded server.
const startLimit = time.Minute

var errNotStarted = errors.New("JetStream did not start")

func (n *Node) serverOptions() *server.Options {
	mark := n.mark.Load()
	host, port, _ := splitAddr(n.cfg.Addr) // It has been checked.
	// The handshake has proved the secret. This keeps apart nodes that refuse each other.
	login := url.UserPassword("parlor", shortHash(mark.History, strconv.Itoa(eventstore.Format()), shortHash(n.cfg.Events...)))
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
		return nil, errNotStarted
	}
	// The server opens its routes after its port for clients, and with DontListen would wait for ever.
	noPort := make(chan struct{})
	close(noPort)
	embedded.StartRouting(noPort)
	if logger.failed.Load() || !embedded.ReadyForConnections(startLimit) {
		s.close()
		return nil, errNotStarted
	}
	if err := s.connect(); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// connect makes a connection that has no network to break, and outlasts any stall of the process.
func (s *stream) connect() error {
	conn, err := nats.Connect("", nats.InProcessServer(s.server), nats.Timeout(startLimit), nats.MaxReconnects(-1))
	if err != nil {
		return err
	}
	s.conn = conn
	s.js, err = jetstream.New(conn)
	return err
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
