package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"parlor/domain"
)

// Request is a command on its way to a stream.
type Request struct {
	To      Ref
	Command domain.Command
	By      domain.Viewer
	// IdempotencyKey, if set, makes a repeat of the request get the first answer.
	IdempotencyKey *IdempotencyKey
	// Trusted frees a family that the command creates from Config.Bounds.
	Trusted bool
	// Arrived is for Step: when the command reached the server, if that was before
	// the step. Do notes the time itself.
	Arrived time.Time

	// answer, if set, makes the reply from the game just after the command's
	// events, which are none for a repeat. Its family waits for it.
	answer func(game domain.Aggregate, events []domain.Event) []byte
}

// Deferred is a command that is made from the game at the moment when it is decided, under
// the rules of Read. A game that is not a G is ErrNoStream.
func Deferred[G any](build func(game G) domain.Command) domain.Command {
	return deferred{build: func(aggregate domain.Aggregate) (domain.Command, error) {
		game, ok := aggregate.(G)
		if !ok {
			return nil, ErrNoStream
		}
		return build(game), nil
	}}
}

type deferred struct {
	domain.IsCommand
	build func(domain.Aggregate) (domain.Command, error)
}

// commandFor is the command that a game is to decide.
func (r *Request) commandFor(game domain.Aggregate) (domain.Command, error) {
	if d, ok := r.Command.(deferred); ok {
		return d.build(game)
	}
	return r.Command, nil
}

// Result is what became of a request.
type Result struct {
	// Events are the decision's, the parent's among them, without a successor's. They must not be changed.
	Events []domain.Event
	Err    error

	// reply is what a receipt holds.
	reply []byte
}

// call is a queued request. A call without a family comes from Sync.
type call struct {
	Request
	Result
	lease
	// done is called on the loop, once the result is final.
	done func()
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

// Go is Do for a sender who does not wait. It calls done once, perhaps on the loop, so done must be quick.
func (e *Engine) Go(ctx context.Context, req Request, done func(Result)) {
	l, inMemory := e.loader.tryAcquire(req.To)
	if !inMemory {
		e.doApart(ctx, req, done)
		return
	}
	c := &call{Request: req, lease: l}
	c.Arrived = time.Time{}
	c.done = func() {
		e.loader.endLease(c.lease)
		if worthRetrying(c.Request, c.Err) {
			e.doApart(ctx, c.Request, done)
			return
		}
		done(c.Result)
	}
	if err := e.queue.push(c); err != nil {
		c.Err = err
		c.done()
	}
}

func (e *Engine) doApart(ctx context.Context, req Request, done func(Result)) {
	go func() { done(e.Do(ctx, req)) }()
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
	var answered sync.WaitGroup
	answered.Add(1)
	c.done = answered.Done
	if err := e.queue.push(c); err != nil {
		return Result{Err: err}
	}
	answered.Wait()
	return c.Result
}

// Ref names a stream. One that leads to a parent means its latest child.
type Ref struct {
	id     string
	alias  string
	kind   string // of a stream that may be new
	latest bool
}

// ID refers to the stream with this id.
func ID(id string) Ref { return Ref{id: id} }

// Latest refers to the latest child in the family of this parent or child, as of when the
// command is decided or the read is made. It loads no earlier child. For a plain stream it is ID.
func Latest(id string) Ref { return Ref{id: id, latest: true} }

// Alias refers to whichever stream has this alias now.
func Alias(alias string) Ref { return Ref{alias: alias} }

// OrNew refers to the stream with this id, which a command may be the first to write to.
// If the kind has a parent, that command opens the parent too.
func OrNew(kind domain.Kind, id string) Ref { return Ref{id: id, kind: kind.Name} }

// ID is the id that the reference names, and empty for an alias.
func (r Ref) ID() string { return r.id }

// Send is Do for a command that has a reply. The function makes the reply from the game just
// after the command's events, under the rules of Read.
//
// If req.IdempotencyKey is set, the reply is stored as JSON, and a repeat gets it back from there.
func Send[G, T any](ctx context.Context, e *Engine, req Request, answer func(game G, events []domain.Event) T) (T, error) {
	req, reply := WithReply(req, answer)
	return reply(e.Do(ctx, req))
}

// WithReply is Send in two halves, for Step: the request to run, and what makes the reply of its result.
func WithReply[G, T any](req Request, answer func(game G, events []domain.Event) T) (Request, func(Result) (T, error)) {
	maker := &replyMaker[G, T]{answer: answer, forReceipt: req.IdempotencyKey != nil}
	req.answer = maker.run
	return req, maker.replyTo
}

// replyMaker carries a typed reply from the goroutine of a job to the sender's.
type replyMaker[G, T any] struct {
	answer     func(G, []domain.Event) T
	forReceipt bool

	ran   bool
	reply T
	err   error
}

// run is a Request's answer. It returns what a receipt should hold.
func (m *replyMaker[G, T]) run(aggregate domain.Aggregate, events []domain.Event) []byte {
	game, ok := aggregate.(G)
	if !ok {
		m.err = fmt.Errorf("the game is a %T", aggregate)
		return nil
	}
	m.reply = m.answer(game, events)
	m.ran = true
	if !m.forReceipt {
		return nil
	}
	receipt, err := json.Marshal(m.reply)
	m.err = err
	return receipt
}

func (m *replyMaker[G, T]) replyTo(result Result) (T, error) {
	var none T
	switch {
	case result.Err != nil:
		return none, result.Err
	case m.err != nil:
		return none, fmt.Errorf("making a %T: %w", none, m.err)
	case m.ran:
		return m.reply, nil
	}
	// The request is a repeat, which its receipt has answered.
	var first T
	if err := json.Unmarshal(result.reply, &first); err != nil {
		return none, fmt.Errorf("reading a %T from its receipt: %w", none, err)
	}
	return first, nil
}
