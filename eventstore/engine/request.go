package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"parlor/domain"
)

// Request is a command on its way to a stream.
type Request struct {
	To      Ref
	Command domain.Command
	By      domain.Viewer
	// Answer, if set, makes the reply from the game just after the command's
	// events, which are none for a repeat. Its family waits for it.
	Answer func(game domain.Aggregate, events []domain.Event) []byte
	// Once, if set, makes a repeat of the request get the first answer.
	Once *Once
	// Trusted frees a family that the command creates from Config.Bounds.
	Trusted bool
	// Arrived is for Step: when the command reached the server, if that was before
	// the step. Do notes the time itself.
	Arrived time.Time
}

// Result is what became of a request.
type Result struct {
	// Events are the decision's, the parent's among them, without a successor's. They must not be changed.
	Events []domain.Event
	// Reply is what Request.Answer made.
	Reply []byte
	Err   error
}

// call is a queued request. A call without a family comes from Sync.
type call struct {
	Request
	Result
	lease
	// done holds the sender back until the loop replies.
	done sync.WaitGroup
}

// Do runs a command and returns once its events are on disk. The command is
// judged as of this call, however long it has to wait. See Send for a command with a reply.
func (e *Engine) Do(ctx context.Context, req Request) Result {
	const maxAttempts = 3
	req.Arrived = time.Time{}
	result := e.attempt(ctx, req)
	for attempts := 1; attempts < maxAttempts && worthRetrying(req, result.Err); attempts++ {
		result = e.attempt(ctx, req)
	}
	return result
}

// worthRetrying reports whether a request drew an alias that is taken, or was sent to an
// alias that passed to a successor while it waited.
func worthRetrying(req Request, err error) bool {
	if errors.Is(err, ErrAliasTaken) {
		return true
	}
	return req.To.alias != "" && errors.Is(err, domain.ErrMoved)
}

func (e *Engine) attempt(ctx context.Context, req Request) Result {
	l, err := e.loader.acquire(ctx, req.To)
	if err != nil {
		return Result{Err: err}
	}
	defer e.loader.endLease(l)
	return e.submit(&call{Request: req, lease: l})
}

// Sync returns once everything that is due by the engine's clock has happened.
func (e *Engine) Sync() error { return e.submit(&call{}).Err }

// submit does not watch a context: a queued command is run whether or not its
// sender still waits.
func (e *Engine) submit(c *call) Result {
	if err := e.queue.push(c); err != nil {
		return Result{Err: err}
	}
	c.done.Wait()
	return c.Result
}
