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

// views asks the origin for current frames, and keeps none.
//
// A client is only ever given a frame whose fetch began after the client came.
// That is what makes sticky routing needless: the frame is at least as new as
// any that the client saw elsewhere, and as any command that was acknowledged.
// All who come during one fetch share the next.
type views struct {
	fetch func(topic string) (live.Frame, error)

	mu     sync.Mutex
	queues map[string]*queue
}

// queue is those who wait for one topic.
type queue struct {
	users int // guarded by views.mu
	polls *rate.Limiter
	begun atomic.Int64 // fetches

	// turn is a lock that is granted in order, and guards the last result.
	turn  chan struct{}
	frame live.Frame
	err   error
}

func newViews(fetch func(string) (live.Frame, error)) *views {
	return &views{fetch: fetch, queues: map[string]*queue{}}
}

// fresh returns a topic's current frame as soon as it can.
func (v *views) fresh(ctx context.Context, topic string) (live.Frame, error) {
	return v.await(ctx, topic, false)
}

// paced is fresh for polls, which come again and again and can wait a little.
func (v *views) paced(ctx context.Context, topic string) (live.Frame, error) {
	return v.await(ctx, topic, true)
}

func (v *views) await(ctx context.Context, topic string, paced bool) (live.Frame, error) {
	q := v.join(topic)
	defer v.leave(q)
	before := q.begun.Load()
	select {
	case q.turn <- struct{}{}:
	case <-ctx.Done():
		return live.Frame{}, ctx.Err()
	}
	defer func() { <-q.turn }()
	if q.begun.Load() == before {
		if paced {
			time.Sleep(q.polls.Reserve().Delay())
		}
		q.begun.Add(1)
		q.frame, q.err = v.fetch(topic)
	}
	return q.frame, q.err
}

func (v *views) join(topic string) *queue {
	v.mu.Lock()
	defer v.mu.Unlock()
	q := v.queues[topic]
	if q == nil {
		q = &queue{polls: rate.NewLimiter(rate.Every(pollEvery), pollBurst), turn: make(chan struct{}, 1)}
		v.queues[topic] = q
		v.forgetLater(topic, q)
	}
	q.users++
	return q
}

func (v *views) leave(q *queue) {
	v.mu.Lock()
	defer v.mu.Unlock()
	q.users--
}

// forgetLater keeps a queue until its allowance is whole again, so that polls
// cannot earn a new one by leaving it empty for a moment.
func (v *views) forgetLater(topic string, q *queue) {
	time.AfterFunc(pollBurst*pollEvery, func() {
		v.mu.Lock()
		defer v.mu.Unlock()
		if q.users > 0 || q.polls.Tokens() < pollBurst {
			v.forgetLater(topic, q)
		} else {
			delete(v.queues, topic)
		}
	})
}
