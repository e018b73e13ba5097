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

// The engine's own refusals.
var (
	ErrNoStream = domain.Refuse(domain.NotFound, "refusal.noSuchGame")
	// ErrAliasTaken is a drawn alias that collided. The same command draws another.
	ErrAliasTaken = domain.Refuse(domain.Unavailable, "refusal.codeTaken")

	errBusy        = domain.Refuse(domain.Unavailable, "refusal.busy")
	errStopped     = domain.Refuse(domain.Unavailable, "refusal.restarting")
	errNotSaved    = domain.Refuse(domain.Unavailable, "refusal.cannotSave")
	errTooManyOpen = domain.Refuse(domain.Unavailable, "refusal.openGamesQuota")
	errQuarantined = domain.Refuse(domain.Unavailable, "refusal.gameFaulted")
)

// call is a queued request with its stream loaded and retained. A call without a
// family only waits until the loop has nothing left to do.
type call struct {
	Request
	Result
	lease
	done sync.WaitGroup
}

// Do runs a command and returns once its events are on disk. The command is
// judged as of this call, however long it has to wait.
func (e *Engine) Do(ctx context.Context, req Request) Result {
	const attempts = 3
	for attempt := 1; ; attempt++ {
		l, err := e.acquire(ctx, req.To)
		if err != nil {
			return Result{Err: err}
		}
		result := e.submit(&call{Request: req, lease: l})
		e.endLease(l)
		moved := req.To.alias != "" && errors.Is(result.Err, domain.ErrMoved)
		if attempt == attempts || !moved && !errors.Is(result.Err, ErrAliasTaken) {
			return result
		}
	}
}

// Sync returns once everything that is due by the engine's clock has happened.
func (e *Engine) Sync() error { return e.submit(&call{}).Err }

// submit does not watch a context: a queued command is run whether or not its
// sender still waits.
func (e *Engine) submit(c *call) Result {
	c.done.Add(1)
	if err := e.enqueue(c); err != nil {
		return Result{Err: err}
	}
	c.done.Wait()
	return c.Result
}

// The last quarter of the queue is kept for families with a short backlog, so
// that a crowd at one family shuts no other out.
const (
	sharedQueue  = QueueLength * 3 / 4
	shortBacklog = 256
)

func (e *Engine) enqueue(c *call) error {
	e.queueMu.Lock()
	defer e.queueMu.Unlock()
	switch waiting := e.waiting.Load(); {
	case e.closed:
		return errStopped
	case waiting >= QueueLength, waiting >= sharedQueue && c.family != nil && c.family.waiting.Load() >= shortBacklog:
		return errBusy
	}
	c.Arrived = e.Now()
	e.queue = append(e.queue, c)
	e.countWaiting(c.family, 1)
	if len(e.queue) == 1 {
		e.arrival <- struct{}{}
	}
	if len(e.queue) == fullStep {
		e.filled <- struct{}{}
	}
	return nil
}

func (e *Engine) countWaiting(f *family, change int) {
	e.waiting.Add(int64(change))
	if f != nil {
		f.waiting.Add(int64(change))
	}
}

// dequeue returns the time, and every call that has arrived by then.
func (e *Engine) dequeue() (now time.Time, calls []*call) {
	e.queueMu.Lock()
	defer e.queueMu.Unlock()
	for _, signal := range []chan struct{}{e.arrival, e.filled} {
		select {
		case <-signal:
		default:
		}
	}
	calls = e.queue
	e.queue = nil
	return e.Now(), calls
}

// closeQueue refuses all later commands. The queue can then only shrink.
func (e *Engine) closeQueue() {
	e.queueMu.Lock()
	defer e.queueMu.Unlock()
	e.closed = true
}

// Read is the function Read for a caller that wants no value back.
func (e *Engine) Read(ctx context.Context, ref Ref, read func(game domain.Aggregate, now time.Time) error) error {
	_, err := Read(ctx, e, ref, func(game domain.Aggregate, now time.Time) (struct{}, error) {
		return struct{}{}, read(game, now)
	})
	return err
}

// View is the function View for a caller that takes any game's view.
func (e *Engine) View(ctx context.Context, ref Ref, viewer domain.Viewer) (domain.View, error) {
	return View[domain.View](ctx, e, ref, viewer)
}

// lockForReading returns the stream that a Ref leads to, with its family locked against
// jobs until unlockAfterReading.
func (e *Engine) lockForReading(ctx context.Context, ref Ref) (lease, *stream, error) {
	for {
		l, err := e.acquire(ctx, ref)
		if err != nil {
			return lease{}, nil, err
		}
		l.family.mu.RLock()
		s, err := l.family.readable(l.child)
		if err == nil {
			return l, s, nil
		}
		e.unlockAfterReading(l)
		// If the commit that this read waited for has failed, the family was unloaded. Load it again.
		if !errors.Is(err, errReloaded) {
			return lease{}, nil, err
		}
	}
}

func (e *Engine) unlockAfterReading(l lease) {
	l.family.mu.RUnlock()
	e.endLease(l)
}
