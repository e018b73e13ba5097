package analyst

import (
	"context"
	"time"

	"parlor/domain"
)

// gate lets a few in, has some more wait for a while, and refuses the rest at once.
type gate struct {
	inside, waiting chan struct{}
	full            error
}

func newGate(what string, most int) *gate {
	return &gate{
		inside:  make(chan struct{}, most),
		waiting: make(chan struct{}, MaxWaiting),
		full:    domain.Refuse(domain.Unavailable, "the server runs %d %s at a time and is busy; please try again in a moment", most, what),
	}
}

// enter must be followed by leave if it succeeds.
func (g *gate) enter(ctx context.Context) error {
	select {
	case g.waiting <- struct{}{}:
		defer func() { <-g.waiting }()
	default:
		return g.full
	}
	select {
	case g.inside <- struct{}{}:
		return nil
	case <-time.After(MaxWait):
		return g.full
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g *gate) leave() { <-g.inside }
