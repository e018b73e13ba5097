package live

import (
	"context"
	"sync"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/eventstore/engine"
)

import lru "github.com/hashicorp/golang-lru/v2"

const (
	// PublicFor is how long results stay public on a server that keeps them private.
	PublicFor = time.Hour
	// maxPlaceholders is how many placeholders are cached.
	maxPlaceholders = 8
)

// Config is what public views are made from.
type Config struct {
	Engine  *engine.Engine
	Catalog *engine.Catalog
	// IsTopic reports whether a topic is the alias of a game without matches, and not a match's id.
	IsTopic func(topic string) bool
	// PrivateResults hides the names and texts of a match from PublicFor after its end.
	PrivateResults bool
}

// Views is the one source of what a stranger sees of a game, on a page, in a stream or through the API.
type Views struct {
	cfg Config
	// folding is held while a log is read, so that strangers keep at most one core busy.
	folding      sync.Mutex
	placeholders *lru.Cache[string, match.Game] // by the match's id
}

// NewViews returns the public views of an engine's games.
func NewViews(cfg Config) *Views {
	placeholders, _ := lru.New[string, match.Game](maxPlaceholders) // It fails only for a size below 1.
	return &Views{cfg: cfg, placeholders: placeholders}
}

// Private reports whether strangers get a game's Placeholder in place of the game.
func (v *Views) Private(game domain.Aggregate, now time.Time) bool {
	if !v.cfg.PrivateResults {
		return false
	}
	m, ok := game.(match.Game)
	return ok && m.Ending() != "" && now.Sub(m.Base().EndedAt) >= PublicFor
}

// Placeholder returns a copy of an ended match as it would be after an erasure, so that
// whatever a game can erase it also keeps private. The copy's version is above the given
// one, so its frame replaces any that has names. Nothing may change the copy.
func (v *Views) Placeholder(ctx context.Context, id string, version int64) (match.Game, error) {
	v.folding.Lock()
	defer v.folding.Unlock()
	if game, ok := v.placeholders.Get(id); ok && game.Base().Version() > version {
		return game, nil
	}
	fold, err := v.cfg.Catalog.Begin(ctx, v.cfg.Engine.Log(), id)
	if err != nil {
		return nil, err
	}
	if err := fold.Skim(ctx); err != nil {
		return nil, err
	}
	game := fold.Game.(match.Game)
	// The copy's whole room is erased, so that it keeps no text that a real erasure would miss.
	m := game.Base()
	erased := m.Room.ErasureOfMatches(m.Room.Matches(), "")
	m.Room.Apply(erased, m.ChangedAt)
	game.Apply(erased, m.ChangedAt)
	v.placeholders.Add(id, game)
	return game, nil
}

// Frame returns a topic's current frame.
func (v *Views) Frame(ctx context.Context, topic string) (Frame, error) {
	frame, err := v.PrivateFrame(ctx, topic)
	if err != nil {
		return Frame{}, err
	}
	if frame.Data != nil {
		return frame, nil
	}
	ref := engine.ID(topic)
	if v.cfg.IsTopic(topic) {
		ref = engine.Alias(topic)
	}
	return engine.Read(ctx, v.cfg.Engine, ref, func(game domain.Aggregate, now time.Time) (Frame, error) {
		view := game.View(domain.Viewer{}, now)
		if view.Mark().Topic != topic {
			return Frame{}, engine.ErrNoStream
		}
		return Encode(view, now)
	})
}

// PrivateFrame returns the frame of a private match's Placeholder. For any other topic the frame has no Data.
func (v *Views) PrivateFrame(ctx context.Context, topic string) (Frame, error) {
	if !v.cfg.PrivateResults {
		return Frame{}, nil
	}
	version, err := engine.Read(ctx, v.cfg.Engine, engine.ID(topic), func(game match.Game, now time.Time) (int64, error) {
		if !v.Private(game, now) {
			return 0, nil
		}
		return game.Base().Version(), nil
	})
	if err != nil && domain.CodeOf(err) != domain.NotFound {
		return Frame{}, err
	}
	if version == 0 {
		return Frame{}, nil
	}
	game, err := v.Placeholder(ctx, topic, version)
	if err != nil {
		return Frame{}, err
	}
	now := v.cfg.Engine.Now()
	return Encode(game.View(domain.Viewer{}, now), now)
}

// Publish gives a game's frame to the sinks that want it. It runs on the engine's loop.
func (v *Views) Publish(ctx context.Context, sinks []Sink, game domain.Aggregate, now time.Time) {
	if !v.Private(game, now) {
		publish(sinks, game, now)
		return
	}
	id := game.(match.Game).Base().ID
	for _, sink := range sinks {
		if !sink.Wants(id) {
			continue
		}
		// A placeholder is read from the log, which would hold up the loop.
		go func() {
			if frame, err := v.Frame(ctx, id); err == nil {
				sink.Publish(frame)
			}
		}()
	}
}
