package batch

import (
	"context"
	"sync"
	"time"
)

const (
	// gatherFor is how long a batch gathers requests while another is under way. The origin
	// commits no more often than this under a crowd.
	gatherFor = 10 * time.Millisecond
	// fullBytes leaves room under MaxBytes for one more request.
	fullBytes   = MaxBytes / 2
	sendTimeout = 2 * time.Minute
)

// Queue gathers requests into batches. A request goes at once if no batch is under way, and no batch
// waits for the replies to another.
type Queue struct {
	client Client

	mu        sync.Mutex
	gathering *outgoing
	underWay  int
}

// outgoing is a batch that has not had all its replies.
type outgoing struct {
	body    []byte
	waiters []chan outcome
}

type outcome struct {
	reply Reply
	err   error
}

// NewQueue returns an empty queue.
func NewQueue(client Client) *Queue { return &Queue{client: client} }

// Do sends a request of at most 256 KiB, and waits for its reply. The request is sent even if ctx ends first.
func (q *Queue) Do(ctx context.Context, request *Request) (Reply, error) {
	waiter := make(chan outcome, 1)
	q.add(request, waiter)
	select {
	case got := <-waiter:
		return got.reply, got.err
	case <-ctx.Done():
		return Reply{}, ctx.Err()
	}
}

func (q *Queue) add(request *Request, waiter chan outcome) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.gathering == nil {
		q.gathering = &outgoing{}
	}
	p := q.gathering
	p.body = request.Append(p.body)
	p.waiters = append(p.waiters, waiter)
	switch {
	case q.underWay == 0 || len(p.waiters) == MaxRequests || len(p.body) >= fullBytes:
		q.start()
	case len(p.waiters) == 1:
		time.AfterFunc(gatherFor, func() { q.startIfGathering(p) })
	}
}

func (q *Queue) startIfGathering(p *outgoing) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.gathering == p {
		q.start()
	}
}

// start sends the batch that is gathering. The caller holds mu.
func (q *Queue) start() {
	go q.send(q.gathering)
	q.gathering = nil
	q.underWay++
}

func (q *Queue) send(p *outgoing) {
	// No visitor's context is used: the others still wait.
	ctx, cancel := context.WithTimeout(context.Background(), sendTimeout)
	defer cancel()
	left := len(p.waiters)
	err := q.client.Send(ctx, p.body, left, func(index int, reply Reply) {
		left--
		if left == 0 {
			q.finish() // Before the reply, so that a lone visitor's next request goes at once.
		}
		p.waiters[index] <- outcome{reply: reply}
		p.waiters[index] = nil
	})
	if err == nil {
		return
	}
	q.finish()
	for _, waiter := range p.waiters {
		if waiter != nil {
			waiter <- outcome{err: err}
		}
	}
}

func (q *Queue) finish() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.underWay--
}
