package cluster

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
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
