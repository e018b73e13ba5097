package matchtest

import (
	"cmp"
	"time"

	"parlor/domain"
	"parlor/domain/match"
)

// Race is the least game that a lobby can lead to: the first player to press wins.
type Race struct{ match.Match }

// Rules are a race's, unless a test needs others.
var Rules = match.Rules{Game: "race", MinPlayers: 2, MaxPlayers: 5}

// PhaseRacing lasts from the start to the first press.
const PhaseRacing match.Phase = "racing"

func raceKind(rules match.Rules) domain.Kind {
	return match.NewKind(rules, func(m match.Match) match.Game { return &Race{m} }, domain.Blank[Pressed])
}

// The commands of a race.
type (
	// Create opens a room with a race.
	Create struct {
		domain.IsCommand
		match.Setup
	}
	// Press wins.
	Press struct{ domain.IsCommand }
)

// Pressed finishes a race.
type Pressed struct{ Player string }

func (*Pressed) EventType() string { return "Pressed" }

type raceView struct{ match.Header }

func (v raceView) Mark() domain.Mark { return v.MarkAt("") }

// Decide implements domain.Aggregate.
func (g *Race) Decide(cmd domain.Command, env domain.Env) (domain.Decision, error) {
	switch c := cmd.(type) {
	case Create:
		events, err := g.Create(c.Setup, env)
		return domain.Emit(events...), err
	case Press:
		seat, err := g.AsPlayer(env.By)
		if err := cmp.Or(err, g.CheckInPlay()); err != nil {
			return domain.Decision{}, err
		}
		return domain.Emit(&Pressed{Player: seat.ID}), nil
	}
	return g.Match.Decide(cmd, env)
}

// Apply implements domain.Aggregate.
func (g *Race) Apply(event domain.Event, at time.Time) {
	g.Match.Apply(event, at)
	if _, ok := event.(*Pressed); ok {
		g.Finish(at)
	}
}

// Audit implements domain.Aggregate.
func (g *Race) Audit(event domain.Event, at time.Time) error { return g.Match.Audit(event, at) }

// Deadline implements domain.Aggregate.
func (g *Race) Deadline() time.Time { return match.Earliest(g.AbandonedAt(), g.StartsAt()) }

// Expire implements domain.Aggregate.
func (g *Race) Expire(env domain.Env) domain.Decision {
	if cancelled, due := g.Abandon(env.Now); due {
		return cancelled
	}
	if dismissed, due := g.DismissBots(env.Now); due {
		return dismissed
	}
	return domain.Emit(&match.MatchStarted{})
}

// View implements domain.Aggregate.
func (g *Race) View(viewer domain.Viewer, now time.Time) domain.View {
	phase := match.PhaseLobby
	if g.Started() {
		phase = PhaseRacing
	}
	return raceView{g.Header(g.Identify(viewer), phase, time.Time{}, now)}
}
