package edge

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"parlor/projections/live"
)

// However many clients poll a topic, they make pollBurst fetches at once and
// then one in each pollEvery.
const (
	pollEvery = 100 * time.Millisecond
	pollBurst = 10
)

// fetcher asks the origin for current frames, and keeps none.
//
// A client is only ever given a frame whose fetch began after the client came.
// That is what makes sticky routing needless: the frame is at least as new as
// any that the client saw elsewhere, and as any command that was acknowledged.
// All who come during one fetch share the next.
type fetcher struct {
	fetch func(topic string) (live.Frame, error)

	mu     sync.Mutex
	queues map[string]*fetchQueue
}

// fetchQueue is the clients that wait for one topic's frame.
type fetchQueue struct {
	waiters int // guarded by fetcher.mu
	polls   *rate.Limiter
	started atomic.Int64 // counts the fetches

	// lock guards frame and err, the last fetch's result. It is a channel so that it is
	// granted in order, and a client that leaves can stop waiting.
	lock  chan struct{}
	frame live.Frame
	err   error
}

func newFetcher(fetch func(string) (live.Frame, error)) *fetcher {
	return &fetcher{fetch: fetch, queues: map[string]*fetchQueue{}}
}

// fresh returns a topic's current frame as soon as it can.
func (f *fetcher) fresh(ctx context.Context, topic string) (live.Frame, error) {
	return f.await(ctx, topic, false)
}

// paced is fresh for polls, which come again and again and can wait a little.
func (f *fetcher) paced(ctx context.Context, topic string) (live.Frame, error) {
	return f.await(ctx, topic, true)
}

func (f *fetcher) await(ctx context.Context, topic string, paced bool) (live.Frame, error) {
	q := f.join(topic)
	defer f.leave(q)
	before := q.started.Load()
	select {
	case q.lock <- struct{}{}:
	case <-ctx.Done():
		return live.Frame{}, ctx.Err()
	}
	defer func() { <-q.lock }()
	if q.started.Load() == before {
		if paced {
			time.Sleep(q.polls.Reserve().Delay())
		}
		q.started.Add(1)
		q.frame, q.err = f.fetch(topic)
	}
	return q.frame, q.err
}

func (f *fetcher) join(topic string) *fetchQueue {
	f.mu.Lock()
	defer f.mu.Unlock()
	q := f.queues[topic]
	if q == nil {
		q = &fetchQueue{polls: rate.NewLimiter(rate.Every(pollEvery), pollBurst), lock: make(chan struct{}, 1)}
		f.queues[topic] = q
		f.forgetLater(topic, q)
	}
	q.waiters++
	return q
}

func (f *fetcher) leave(q *fetchQueue) {
	f.mu.Lock()
	defer f.mu.Unlock()
	q.waiters--
}

// forgetLater deletes a queue once it has no waiters and its rate limiter has
// refilled. Deleting it sooner would give the next polls a fresh burst.
func (f *fetcher) forgetLater(topic string, q *fetchQueue) {
	time.AfterFunc(pollBurst*pollEvery, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if q.waiters > 0 || q.polls.Tokens() < pollBurst {
			f.forgetLater(topic, q)
		} else {
			delete(f.queues, topic)
		}
	})
}
