package replay

import (
	"context"
	"slices"
	"sync"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/eventstore/engine"
	"parlor/projections/live"
)

const (
	// PublicFor is how long results stay public on a server that keeps them private.
	PublicFor = time.Hour
	// maxPlaceholders is how many matches Placeholders keeps.
	maxPlaceholders = 8
)

// Private reports whether a game is a match that ended at least PublicFor ago.
func Private(game domain.Aggregate, now time.Time) bool {
	m, ok := game.(match.Game)
	return ok && m.Ending() != "" && now.Sub(m.Base().EndedAt) >= PublicFor
}

// Placeholders makes copies of ended matches as they would be after an erasure, so that
// whatever a game can erase it also keeps private. A copy's version is one above its
// match's, so its frame replaces any that has names. The zero value is ready to use.
type Placeholders struct {
	// mu is held while a log is read, so that strangers keep at most one core busy.
	mu     sync.Mutex
	copies []match.Game // the latest is last
}

// Of returns the copy of a match that has reached a version. Nothing may change it.
func (p *Placeholders) Of(ctx context.Context, e *engine.Engine, id string, version int64) (match.Game, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.IndexFunc(p.copies, func(g match.Game) bool { return g.Base().ID == id && g.Base().Version() > version }); i >= 0 {
		return p.copies[i], nil
	}
	fold, err := catalog.Fold(ctx, e.Log(), id)
	if err != nil {
		return nil, err
	}
	if err := fold.CatchUp(ctx); err != nil {
		return nil, err
	}
	game := fold.Game.(match.Game)
	// The copy's whole room is erased, so that it keeps no text that a real erasure would miss.
	m := game.Base()
	erased := m.Room.ErasureOfMatches(m.Room.Matches(), "")
	m.Room.Apply(erased, m.ChangedAt)
	game.Apply(erased, m.ChangedAt)
	p.copies = append(slices.Clone(p.copies[max(0, len(p.copies)+1-maxPlaceholders):]), game)
	return game, nil
}

// Frame returns the public frame of a topic that is a private match. For any other
// topic the frame has no Data.
func (p *Placeholders) Frame(ctx context.Context, e *engine.Engine, topic string) (live.Frame, error) {
	var version int64
	err := e.Read(ctx, engine.ID(topic), func(game domain.Aggregate, now time.Time) error {
		if Private(game, now) {
			version = game.(match.Game).Base().Version()
		}
		return nil
	})
	if domain.CodeOf(err) == domain.NotFound {
		return live.Frame{}, nil
	} else if err != nil || version == 0 {
		return live.Frame{}, err
	}
	game, err := p.Of(ctx, e, topic, version)
	if err != nil {
		return live.Frame{}, err
	}
	return live.Encode(game.View(domain.Viewer{}, e.Now()), e.Now())
}
