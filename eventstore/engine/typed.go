package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"parlor/domain"
)

// Read returns what a function makes of a game, as of the last commit. A game that is
// not a G is ErrNoStream.
//
// The function must not change the game, and its result must share no memory that the game
// may change. The family's commands wait for it, so it must be quick, and must not call the engine.
func Read[G, T any](ctx context.Context, e *Engine, ref Ref, read func(game G, now time.Time) (T, error)) (T, error) {
	var none T
	l, s, err := e.lockForReading(ctx, ref)
	if err != nil {
		return none, err
	}
	defer e.unlockAfterReading(l)
	game, ok := s.game.(G)
	if !ok {
		return none, ErrNoStream
	}
	return read(game, e.Now())
}

// View returns a game as one viewer sees it. A game whose view is not a V is ErrNoStream.
func View[V any](ctx context.Context, e *Engine, ref Ref, viewer domain.Viewer) (V, error) {
	return Read(ctx, e, ref, func(game domain.Aggregate, now time.Time) (V, error) {
		view, ok := game.View(viewer, now).(V)
		if !ok {
			return view, ErrNoStream
		}
		return view, nil
	})
}

// Send is Do for a command that has a reply. The function makes the reply from the game just
// after the command's events, under the rules of Read. It takes the place of req.Answer.
//
// If req.Once is set, the reply is stored as JSON, and a repeat gets it back from there.
func Send[G, T any](ctx context.Context, e *Engine, req Request, answer func(game G, events []domain.Event) T) (T, error) {
	var none T
	var reply *T
	var answerErr error
	req.Answer = func(aggregate domain.Aggregate, events []domain.Event) []byte {
		game, ok := aggregate.(G)
		if !ok {
			answerErr = fmt.Errorf("the reply to %T cannot be made from a %T", req.Command, aggregate)
			return nil
		}
		reply = new(answer(game, events))
		if req.Once == nil {
			return nil
		}
		var receipt []byte
		receipt, answerErr = json.Marshal(reply)
		return receipt
	}
	result := e.Do(ctx, req)
	switch {
	case result.Err != nil:
		return none, result.Err
	case answerErr != nil:
		return none, answerErr
	case reply != nil:
		return *reply, nil
	}
	var repeated T
	if err := json.Unmarshal(result.Reply, &repeated); err != nil {
		return none, fmt.Errorf("reading the first reply to %T: %w", req.Command, err)
	}
	return repeated, nil
}
