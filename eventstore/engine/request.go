package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

// Ref names a stream.
type Ref struct{ id, alias, kind string }

// ID refers to the stream with this id.
func ID(id string) Ref { return Ref{id: id} }

// Alias refers to whichever stream has this alias now.
func Alias(alias string) Ref { return Ref{alias: alias} }

// OrNew refers to the stream with this id, which a command may be the first to write to.
func OrNew(kind domain.Kind, id string) Ref { return Ref{id: id, kind: kind.Name} }

// ID is the id that the reference names, and empty for an alias.
func (r Ref) ID() string { return r.id }

// Request is a command on its way to a stream.
type Request struct {
	To      Ref
	Command domain.Command
	By      domain.Viewer
	// Answer, if set, makes the reply from the game just after the command's
	// events, which are none for a repeat. Its stream waits for it.
	Answer func(game domain.Game, events []domain.Event) []byte
	// Once, if set, makes a repeat of the request get the first answer.
	Once *Once
	// Trusted frees a stream that the command creates, and its successors, from Config.Bounds.
	Trusted bool
	// Arrived is for Step: when the command reached the server, if that was before
	// the step. Do notes the time itself.
	Arrived time.Time
}

// Result is what became of a request.
type Result struct {
	// Events are those of the addressed stream. They must not be changed.
	Events []domain.Event
	// Reply is what Request.Answer made.
	Reply []byte
	Err   error
}

// The engine's own refusals.
var (
	ErrNoStream = domain.Refuse(domain.NotFound, "there is no such game")
	// ErrAliasTaken is a drawn alias that collided. The same command draws another.
	ErrAliasTaken = domain.Refuse(domain.Unavailable, "the code that was drawn is taken; please try again")

	errBusy        = domain.Refuse(domain.Unavailable, "the server is busy; please try again in a moment")
	errStopped     = domain.Refuse(domain.Unavailable, "the server is restarting; please try again in a moment")
	errNotSaved    = domain.Refuse(domain.Unavailable, "the server cannot save right now; please try again in a moment")
	errTooManyOpen = domain.Refuse(domain.Unavailable, "this server has as many open games as it allows; please try again later")
	errQuarantined = domain.Refuse(domain.Unavailable, "this game has hit a fault and is on hold; the operator's log has the details")
)

// call is a queued request with its stream loaded and retained. A call without a
// stream only waits until the loop has nothing left to do.
type call struct {
	Request
	Result
	stream *stream
	done   sync.WaitGroup
}

// Do runs a command and returns once its events are on disk. The command is
// judged as of this call, however long it has to wait.
func (e *Engine) Do(ctx context.Context, req Request) Result {
	const attempts = 3
	for attempt := 1; ; attempt++ {
		s, err := e.acquire(ctx, req.To)
		if err != nil {
			return Result{Err: err}
		}
		result := e.submit(&call{Request: req, stream: s})
		e.release(s)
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

// The last quarter of the queue is kept for streams with a short backlog, so
// that a crowd at one stream shuts no other out.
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
	case waiting >= QueueLength, waiting >= sharedQueue && c.stream != nil && c.stream.waiting.Load() >= shortBacklog:
		return errBusy
	}
	c.Arrived, e.queue = e.Now(), append(e.queue, c)
	e.countWaiting(c.stream, 1)
	if len(e.queue) == 1 {
		e.arrival <- struct{}{}
	}
	if len(e.queue) == fullStep {
		e.filled <- struct{}{}
	}
	return nil
}

func (e *Engine) countWaiting(s *stream, change int) {
	if e.waiting.Add(int64(change)); s != nil {
		s.waiting.Add(int64(change))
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
	calls, e.queue = e.queue, nil
	return e.Now(), calls
}

// closeQueue refuses all later commands. The queue can then only shrink.
func (e *Engine) closeQueue() {
	e.queueMu.Lock()
	defer e.queueMu.Unlock()
	e.closed = true
}

// Read lends a game to a function, as of the last commit. The function must
// not change the game or keep it. The game's commands wait for it to return, so
// it must be quick, and must not call Do or Read.
func (e *Engine) Read(ctx context.Context, ref Ref, read func(game domain.Game, now time.Time) error) error {
	s, err := e.acquire(ctx, ref)
	if err != nil {
		return err
	}
	defer e.release(s)
	// If the commit that this read waits for fails, the stream is unloaded. Load it again.
	for s.mu.RLock(); !s.loaded.Load(); s.mu.RLock() {
		s.mu.RUnlock()
		if err := e.ensureLoaded(ctx, s); err != nil {
			return err
		}
	}
	defer s.mu.RUnlock()
	switch {
	case s.quarantined:
		return errQuarantined
	case s.version == 0:
		return ErrNoStream
	}
	return read(s.game, e.Now())
}

// View returns a game as one viewer sees it.
func (e *Engine) View(ctx context.Context, ref Ref, viewer domain.Viewer) (view domain.View, err error) {
	err = e.Read(ctx, ref, func(game domain.Game, now time.Time) error {
		view = game.View(viewer, now)
		return nil
	})
	return view, err
}

func (e *Engine) resolve(ctx context.Context, ref Ref) (string, error) {
	if ref.alias == "" {
		return ref.id, nil
	}
	id, err := e.Log().Resolve(ctx, ref.alias)
	if errors.Is(err, eventstore.ErrNotFound) {
		return "", ErrNoStream
	}
	return id, err
}
