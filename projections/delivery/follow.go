package delivery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/domain/webhook"
	"parlor/eventstore"
	"parlor/eventstore/engine"
)

const (
	// stride is how many positions are read from one snapshot of the log.
	stride = 20_000
	// roomLife is how long a room keeps its webhooks after its last match.
	roomLife   = 30 * 24 * time.Hour
	sweepEvery = time.Hour
)

var errRoomClosed = domain.Refuse(domain.Gone, "refusal.webhookGameOver")

// CatchUp queues what the log has announced so far, and removes the webhooks of rooms that were erased or reset.
func (c *Courier) CatchUp(ctx context.Context) error {
	c.following.Lock()
	defer c.following.Unlock()
	return c.catchUp(ctx)
}

// catchUp needs the lock on following.
func (c *Courier) catchUp(ctx context.Context) error {
	type progress struct {
		settled int64
		wanted  bool
	}
	hooks, err := read(ctx, c, func(g *webhook.Game) progress {
		settled, wanted := g.Settled()
		return progress{settled, wanted}
	})
	if err != nil || !hooks.wanted {
		return err
	}
	head, err := c.Engine.Log().Head(ctx)
	if err != nil {
		return err
	}
	c.position = max(c.position, hooks.settled)
	for c.position < head {
		through := min(c.position+stride, head)
		var records []eventstore.Record
		for rec, err := range c.Engine.Log().After(ctx, c.position, through, c.followedTypes()...) {
			if err != nil {
				return err
			}
			records = append(records, rec)
		}
		for _, rec := range records {
			if err := c.follow(ctx, rec); err != nil {
				return err
			}
		}
		c.position = through
	}
	return nil
}

func (c *Courier) follow(ctx context.Context, rec eventstore.Record) error {
	stream, err := c.Engine.Log().Stream(ctx, rec.Stream)
	if err != nil {
		return err
	}
	scope := c.scopeOf(stream)
	if scope == "" {
		return nil
	}
	if hooks, err := c.Hooks(ctx, scope); err != nil || len(hooks) == 0 {
		return err
	}
	event, err := c.Catalog.Decode(stream.Kind, rec)
	if err != nil {
		return err
	}
	switch event.(type) {
	case *room.MatchesErased:
		return c.clearUnlessKept(ctx, scope)
	case *room.AccessReset:
		// After a restart this may be read again, and must spare the webhooks that came since.
		return c.do(ctx, webhook.Clear{Scope: scope, Before: rec.Position})
	}
	m := webhook.Message{Key: rec.ID, At: rec.At, Position: rec.Position, StaleAt: rec.At.Add(webhook.Life)}
	m = c.announcerOf(stream.Kind).Announce(event, m)
	if m.Type == "" {
		return nil
	}
	if rehearsal, err := c.isRehearsal(ctx, stream); err != nil || rehearsal {
		return err
	}
	return c.do(ctx, webhook.Announce{Scope: scope, Message: m})
}

// isRehearsal can ask the match as it is now, because its start settles the answer.
func (c *Courier) isRehearsal(ctx context.Context, stream eventstore.Stream) (bool, error) {
	if stream.Parent == "" {
		return false, nil
	}
	return engine.Read(ctx, c.Engine, engine.ID(stream.ID), func(game match.Game, _ time.Time) (bool, error) {
		return game.Base().Rehearsal(), nil
	})
}

// scopeOf is the room that a stream is or lies in, an offered game's topic, or empty.
func (c *Courier) scopeOf(stream eventstore.Stream) string {
	switch {
	case slices.Contains(c.topics, stream.Kind):
		return stream.Kind
	case stream.IsParent || stream.Parent != "":
		return room.IDOf(stream.Family())
	}
	return ""
}

// checkKept refuses a room whose latest match is erased or long over.
func (c *Courier) checkKept(ctx context.Context, scope string) error {
	if c.IsTopic(scope) {
		return nil
	}
	latest, err := c.Engine.Log().Search(ctx, eventstore.Filter{Parent: room.StreamID(scope)}, 1)
	if err != nil || len(latest) == 0 || latest[0].Ending == "" {
		return err
	}
	if latest[0].Texts == nil || c.Engine.Now().Sub(latest[0].EndedAt) > roomLife {
		return errRoomClosed
	}
	return nil
}

// checkHost refuses a viewer who does not run a room.
func (c *Courier) checkHost(ctx context.Context, scope string, viewer domain.Viewer) error {
	if c.IsTopic(scope) {
		return nil
	}
	return engine.Check(ctx, c.Engine, engine.Latest(scope), func(game match.Game, _ time.Time) error {
		_, err := game.Base().Room.AsHost(viewer)
		return err
	})
}

// checkStanding returns errStale for a webhook that the log has ended. A room's reset and the removal
// of its webhooks are two commits, and a kill or a full disk may come between them.
func (c *Courier) checkStanding(ctx context.Context, id string) error {
	if err := c.CatchUp(ctx); err != nil {
		return err
	}
	hooks, err := c.hooks(ctx, func(h *webhook.Hook) bool { return h.ID == id })
	if err == nil && len(hooks) == 0 {
		return errStale
	}
	return err
}

func (c *Courier) clearUnlessKept(ctx context.Context, scope string) error {
	if err := c.checkKept(ctx, scope); !errors.Is(err, errRoomClosed) {
		return err
	}
	return c.do(ctx, webhook.Clear{Scope: scope})
}

// sweep frees the places of rooms that nobody came back to.
func (c *Courier) sweep(ctx context.Context) error {
	now := c.Engine.Now()
	if now.Sub(c.sweptAt).Abs() < sweepEvery {
		return nil
	}
	c.sweptAt = now
	hooks, err := c.hooks(ctx, func(h *webhook.Hook) bool { return now.Sub(h.AddedAt) > sweepEvery })
	for _, h := range hooks {
		err = errors.Join(err, c.clearUnlessKept(ctx, h.Scope))
	}
	return err
}

// remind queues each reminder whose time has come since its webhook was added.
func (c *Courier) remind(ctx context.Context) error {
	for _, topic := range c.topics {
		hooks, err := c.hooks(ctx, func(h *webhook.Hook) bool { return h.Scope == topic && h.RemindHours > 0 && !h.Off })
		if err != nil {
			return err
		}
		if len(hooks) == 0 || c.announcerOf(topic).Reminder == nil {
			continue
		}
		view, err := engine.View[domain.View](ctx, c.Engine, engine.Alias(topic), domain.Viewer{})
		if err != nil {
			return err
		}
		m := c.announcerOf(topic).Reminder(view)
		for _, h := range hooks {
			m.At = m.StaleAt.Add(-time.Duration(h.RemindHours) * time.Hour)
			if m.Type == "" || m.Key == h.Reminded || c.Engine.Now().Before(m.At) || m.At.Before(h.AddedAt) {
				continue
			}
			if err := c.do(ctx, webhook.Announce{Scope: topic, ID: h.ID, Message: m}); err != nil {
				return fmt.Errorf("reminding: %w", err)
			}
		}
	}
	return nil
}
