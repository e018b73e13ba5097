// Package admission bounds how much costly work runs at once, and how much waits for it.
package admission

import (
	"context"
	"time"
)

// Limits sizes a Queue.
type Limits struct {
	// Running is how many may work at once, and Waiting how many more may wait.
	Running int
	Waiting int
	// Wait is the longest wait. With 0, a wait lasts as long as its context.
	Wait time.Duration
}

// Queue lets a few work, has some more wait in order, and refuses the rest at once.
type Queue struct {
	running  chan struct{}
	admitted chan struct{}
	wait     time.Duration
	full     error
}

// New returns a queue that refuses with the error full.
func New(limits Limits, full error) *Queue {
	return &Queue{
		running:  make(chan struct{}, limits.Running),
		admitted: make(chan struct{}, limits.Running+limits.Waiting),
		wait:     limits.Wait,
		full:     full,
	}
}

// Enter waits for a place. If it succeeds, Leave must follow.
func (q *Queue) Enter(ctx context.Context) error {
	select {
	case q.admitted <- struct{}{}:
	default:
		return q.full
	}
	if q.wait > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, q.wait, q.full)
		defer cancel()
	}
	select {
	case q.running <- struct{}{}:
		return nil
	case <-ctx.Done():
		<-q.admitted
		return context.Cause(ctx)
	}
}

// Leave gives up the place that Enter got.
func (q *Queue) Leave() {
	<-q.running
	<-q.admitted
}

// Len is how many are working or waiting.
func (q *Queue) Len() int { return len(q.admitted) }
