package engine

import (
	"context"
	"errors"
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

// Check is Read for a function that only approves or objects.
func Check[G any](ctx context.Context, e *Engine, ref Ref, check func(game G, now time.Time) error) error {
	_, err := Read(ctx, e, ref, func(game G, now time.Time) (struct{}, error) {
		return struct{}{}, check(game, now)
	})
	return err
}

// lockForReading returns the stream that a Ref leads to, with its family locked against
// jobs until unlockAfterReading.
func (e *Engine) lockForReading(ctx context.Context, ref Ref) (lease, *stream, error) {
	for {
		l, err := e.loader.acquire(ctx, ref)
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
	e.loader.endLease(l)
}
