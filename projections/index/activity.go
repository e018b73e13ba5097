package index

import (
	"cmp"
	"context"
	"slices"
	"time"

	"parlor/domain/match"
	"parlor/eventstore"
	"parlor/eventstore/engine"
)

// The limits of what Activity lists.
const (
	// maxActive is the length of each of its lists.
	maxActive = 100
	// idleAfter is how long a match counts as being played without an event, and as upcoming past its time.
	idleAfter = time.Hour
	// upcomingWithin is how far it looks ahead.
	upcomingWithin = 7 * 24 * time.Hour
)

// Active is a match that has not ended.
type Active struct {
	_            struct{}  `schema:"ActiveMatch"`
	ID           string    `json:"id" jsonschema:"required"`
	Game         string    `json:"game" jsonschema:"required"`
	Name         string    `json:"name" jsonschema:"required"`
	Players      *int      `json:"players,omitempty" doc:"Left out for a lobby that nobody has opened lately"`
	Paused       bool      `json:"paused,omitempty"`
	StartingTime time.Time `json:"startingTime,omitzero" doc:"Of a lobby"`
}

// Activity is what a restart would meet.
type Activity struct {
	Running  []Active `json:"running" jsonschema:"required" doc:"Matches that have started and had an event in the last hour, largest first"`
	Upcoming []Active `json:"upcoming" jsonschema:"required" doc:"Lobbies whose time is within a week, soonest first"`
	Waiting  []Active `json:"waiting" jsonschema:"required" doc:"Other lobbies that have players and were opened lately, largest first"`
	// Matches and Players count all that is running, listed or not.
	Matches int `json:"runningMatches" jsonschema:"required" doc:"Counts those that are not listed too"`
	Players int `json:"runningPlayers" jsonschema:"required"`
}

// Activity looks at every open match. It reads no parked lobby into memory.
func (x *Index) Activity(ctx context.Context, e *engine.Engine) (Activity, error) {
	all := Activity{Running: []Active{}, Upcoming: []Active{}, Waiting: []Active{}}
	open := eventstore.Filter{Kinds: x.games.MatchNames(), Endings: []string{""}}
	for l, err := range x.log.Matching(ctx, open) {
		if err != nil {
			return Activity{}, err
		}
		if err := x.addActive(ctx, e, &all, l.Stream); err != nil {
			return Activity{}, err
		}
	}
	largestFirst := func(a, b Active) int { return cmp.Compare(*b.Players, *a.Players) }
	slices.SortStableFunc(all.Running, largestFirst)
	slices.SortStableFunc(all.Waiting, largestFirst)
	slices.SortStableFunc(all.Upcoming, func(a, b Active) int { return a.StartingTime.Compare(b.StartingTime) })
	for _, list := range []*[]Active{&all.Running, &all.Upcoming, &all.Waiting} {
		*list = (*list)[:min(len(*list), maxActive)]
		if err := x.name(ctx, *list); err != nil {
			return Activity{}, err
		}
	}
	return all, nil
}

// addActive puts a match in the list where it belongs, if any.
func (x *Index) addActive(ctx context.Context, e *engine.Engine, all *Activity, s eventstore.Stream) error {
	start, err := x.startOf(ctx, e, s)
	if err != nil || start.trial {
		return err
	}
	now := e.Now()
	if start.made {
		lastAt, err := x.log.LastAt(ctx, s.ID)
		if err != nil || now.Sub(lastAt) > idleAfter {
			return err
		}
	}
	active := Active{ID: s.ID, Game: s.Kind, StartingTime: start.planned}
	if start.made || e.InMemory(s.Family()) {
		active = withPlayers(ctx, e, active)
	}
	due := start.planned.After(now.Add(-idleAfter)) && start.planned.Before(now.Add(upcomingWithin))
	switch {
	case due:
		all.Upcoming = append(all.Upcoming, active)
	case active.Players == nil:
	case start.made:
		all.Running = append(all.Running, active)
		all.Matches++
		all.Players += *active.Players
	case *active.Players > 0:
		all.Waiting = append(all.Waiting, active)
	}
	return nil
}

// withPlayers leaves them out if the engine has put the match on hold, which must not hide all the others.
func withPlayers(ctx context.Context, e *engine.Engine, active Active) Active {
	counted, err := engine.Read(ctx, e, engine.ID(active.ID), func(game match.Game, _ time.Time) (Active, error) {
		counted := active
		counted.Players = new(game.Base().Players)
		counted.Paused = game.Base().Paused
		return counted, nil
	})
	if err != nil {
		return active
	}
	return counted
}

// start is whether a match has started, or else when it is to.
type start struct {
	made    bool
	planned time.Time
	// trial marks a visitor's try among bots, for which no restart need wait.
	trial bool
}

// startOf asks a match that is in memory, since its log may have an answer to the roll from every player.
func (x *Index) startOf(ctx context.Context, e *engine.Engine, s eventstore.Stream) (start, error) {
	if !e.InMemory(s.Family()) {
		return x.startInLog(ctx, s)
	}
	found, err := engine.Read(ctx, e, engine.ID(s.ID), func(game match.Game, _ time.Time) (start, error) {
		m := game.Base()
		if m.Started() {
			return start{made: true, trial: m.Trial()}, nil
		}
		return start{planned: m.StartingTime(), trial: m.Trial()}, nil
	})
	if err != nil {
		return x.startInLog(ctx, s) // The match is on hold.
	}
	return found, nil
}

// startInLog reads a match's own events up to its start, without its room's.
func (x *Index) startInLog(ctx context.Context, s eventstore.Stream) (start, error) {
	var found start
	for record, err := range x.log.Events(ctx, s.ID, 1) {
		if err != nil {
			return start{}, err
		}
		event, err := x.catalog.Decode(s.Kind, record)
		if err != nil {
			return start{}, err
		}
		switch e := event.(type) {
		case *match.MatchCreated:
			if e.Trial {
				return start{trial: true}, nil
			}
			found.planned = e.StartingTime
		case *match.StartScheduled:
			found.planned = e.StartingTime
		case *match.MatchStarted:
			return start{made: true}, nil
		}
	}
	return found, nil
}

func (x *Index) name(ctx context.Context, list []Active) error {
	for i := range list {
		entry, err := x.Get(ctx, list[i].ID)
		if err != nil {
			return err
		}
		list[i].Name = entry.Name
	}
	return nil
}
