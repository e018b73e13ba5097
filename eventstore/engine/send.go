package engine

import (
	"context"
	"encoding/json"
	"fmt"

	"parlor/domain"
)

// Send is Do for a command that has a reply. The function makes the reply from the game just
// after the command's events, under the rules of Read. It takes the place of req.Answer.
//
// If req.Once is set, the reply is stored as JSON, and a repeat gets it back from there.
func Send[G, T any](ctx context.Context, e *Engine, req Request, answer func(game G, events []domain.Event) T) (T, error) {
	var none T
	maker := &replyMaker[G, T]{answer: answer, forReceipt: req.Once != nil}
	req.Answer = maker.run
	result := e.Do(ctx, req)
	switch {
	case result.Err != nil:
		return none, result.Err
	case maker.err != nil:
		return none, fmt.Errorf("making the reply to %T: %w", req.Command, maker.err)
	case maker.ran:
		return maker.reply, nil
	}
	// The request is a repeat, which its receipt has answered.
	var first T
	if err := json.Unmarshal(result.Reply, &first); err != nil {
		return none, fmt.Errorf("reading the first reply to %T: %w", req.Command, err)
	}
	return first, nil
}

// replyMaker carries a typed reply from the goroutine of a job to the sender's.
type replyMaker[G, T any] struct {
	answer     func(G, []domain.Event) T
	forReceipt bool

	ran   bool
	reply T
	err   error
}

// run is a Request.Answer. It returns what a receipt should hold.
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
