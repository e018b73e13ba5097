package ducks

import (
	"cmp"
	"hash/crc32"
	"strings"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/templates"
)

// stageScene is a view as the projector's templates need it.
type stageScene struct {
	ducks.View
	Options [4]ducks.Option
	Crowd   []crowdDuck
	Cast    []character
	Podium  []place
	// Arrivals is empty unless the host has allowed names.
	Arrivals []ducks.Named
	// Before is how many were alive before the last round.
	Before int
	// Losers names the last round's losers as the messages' ids do, and Losses say why.
	Losers string
	Losses []loss
}

type character struct {
	ducks.Character
	Costume costume
}

type place struct {
	ducks.Standing
	Costume costume
}

// costume tells one duck from another. It follows from the id, so it stays from round to round.
type costume struct {
	Hat, Tint int
}

func costumeOf(player ducks.Named) costume {
	const hats, tints = 7, 5
	n := int(crc32.ChecksumIEEE([]byte(player.PlayerID)) % (hats * tints))
	return costume{Hat: n % hats, Tint: n / hats}
}

// Duel reports whether the last two are on stage.
func (s stageScene) Duel() bool {
	return len(s.Cast) == 2 && (s.Alive == 2 && !s.Revealed() || s.Before == 2)
}

// Revealed reports whether the latest round has its result.
func (s stageScene) Revealed() bool { return s.LastRound != nil && s.LastRound.Round == s.Round }

// Tempo fits a reveal's suspense to the time that results have.
func (s stageScene) Tempo() string {
	switch {
	case s.CueRounds || s.ResultSeconds >= 5 || s.Over():
		return "slow"
	case s.ResultSeconds < 3 || s.Phase != ducks.PhaseResults:
		return "brisk"
	}
	return "steady"
}

func stage(v domain.View) templates.Page {
	scene := stageScene{View: v.(ducks.View), Options: ducks.Options}
	private := cmp.Or(scene.Stage, &ducks.Stage{}) // A page without the projector's token has none of it.
	scene.Arrivals, scene.Before = private.Arrivals, scene.Alive
	if n := len(private.Survivors); n > 1 {
		scene.Before = private.Survivors[n-2]
	}
	if r := scene.LastRound; r != nil {
		var losers []string
		for _, option := range r.Out {
			losers, scene.Losses = append(losers, string(option)), append(scene.Losses, loss{option, scene.Losing[option]})
		}
		if scene.Losers = strings.Join(losers, "-"); scene.Losers == "" && r.IdleOut > 0 {
			scene.Losers = "idle"
		}
	}
	for _, c := range private.Cast {
		if !c.Out || scene.DecidedBy != ducks.ByDraw {
			scene.Cast = append(scene.Cast, character{c, costumeOf(c.Named)})
		}
	}
	for _, s := range private.Podium {
		scene.Podium = append(scene.Podium, place{s, costumeOf(s.Named)})
	}
	switch {
	case scene.Phase == match.PhaseLobby:
		scene.Crowd = arrivingCrowd(scene.Players)
	case len(private.Survivors) == 0:
		scene.Crowd = thinningCrowd(scene.Players, scene.Alive, scene.Alive)
	case scene.Revealed() && scene.DecidedBy != ducks.ByDraw:
		scene.Crowd = thinningCrowd(private.Survivors[0], scene.Before, scene.Alive)
	default:
		scene.Crowd = thinningCrowd(private.Survivors[0], scene.Alive, scene.Alive)
	}
	return templates.Page{
		Body: templates.Part{Name: "ducks-stage", Data: scene}, Styles: []string{"ducks/stage.css", "ducks/cast.css"},
	}
}
