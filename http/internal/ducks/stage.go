package ducks

import (
	"cmp"
	"strings"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/http/internal/lobby/costume"
	"parlor/templates"
)

// stageScene is a view as the projector's templates need it.
type stageScene struct {
	ducks.View
	Crowd  []crowdDuck
	Cast   []character
	Podium []place
	// Slides take turns in the lobby, and after the podium.
	Slides []slide
	// Arrivals is empty unless the host has allowed names.
	Arrivals []ducks.Named
	// Before is how many were alive before the last round.
	Before int
}

type character struct {
	ducks.Character
	Costume costume.Costume
}

type place struct {
	ducks.Standing
	Costume costume.Costume
}

// Duel reports whether the last two are on stage.
func (s stageScene) Duel() bool {
	lastTwoChoosing := s.Alive == 2 && !s.Revealed()
	return len(s.Cast) == 2 && (lastTwoChoosing || s.Before == 2)
}

// Revealed reports whether the latest round has its result.
func (s stageScene) Revealed() bool { return s.LastRound != nil && s.LastRound.Round == s.Round }

// Tallies are the last round's.
func (s stageScene) Tallies() []tally { return talliesOf(s.LastRound) }

// Recaps reports whether an open round shows the last one's result, which had too little time of its own.
func (s stageScene) Recaps() bool { return s.LastRound != nil && s.ResultSeconds < 2 && !s.CueRounds }

// HasPrelude reports whether a deciding round or a draw is shown before the podium.
func (s stageScene) HasPrelude() bool { return s.DecidedBy != ducks.ByRemoval }

// Absent is how many have a seat, but have not said that they are here.
func (s stageScene) Absent() int {
	if s.Roll == nil {
		return 0
	}
	return s.Roll.Absent
}

// Seated is how many have a seat, here or not.
func (s stageScene) Seated() int { return s.Players + s.Absent() }

// Mascot is the icon that stands for the scene.
func (s stageScene) Mascot() string {
	switch {
	case s.Winner != nil:
		return "trophy"
	case s.Over():
		return "ghost"
	}
	return "duck"
}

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

// Prompt is the id of the headline over an open round. It may show the round's number.
func (s stageScene) Prompt() string {
	switch {
	case s.Phase == match.PhasePaused:
		return "ducks.paused"
	case s.Practice:
		return "ducks.stage.practice"
	case s.Duel():
		return "ducks.stage.duel"
	}
	return "ducks.stage.choose"
}

// Verdict is the id of the headline over the last round's result.
func (s stageScene) Verdict() string {
	result := s.LastRound
	switch {
	case result.Practice:
		return "ducks.stage.justPractice"
	case len(result.Out) > 0:
		var losers []string
		for _, option := range result.Out {
			losers = append(losers, string(option))
		}
		return "ducks.losers." + strings.Join(losers, "-")
	case result.IdleOut > 0:
		return "ducks.losers.idle"
	case result.Void:
		return "ducks.stage.allDucks"
	case s.Duel():
		return "ducks.stage.noWinner"
	}
	return "ducks.losers.nobody"
}

// Reasons are the ids of the sentences that say why each option lost the last round, or why none did.
func (s stageScene) Reasons() []string {
	result := s.LastRound
	switch {
	case len(result.Out) > 0:
		var reasons []string
		for _, option := range result.Out {
			reasons = append(reasons, "ducks.why."+string(option)+"-"+string(s.Losing[option]))
		}
		return reasons
	case result.Void:
		return []string{"ducks.stage.void"}
	case result.Counts.Rock > 0 && result.Counts.Paper > 0:
		return []string{"ducks.stage.level"}
	}
	return []string{"ducks.stage.oneShape"}
}

func stage(v domain.View) templates.Page { return stageWithTable(v, room.Table{}) }

func stageWithTable(v domain.View, table room.Table) templates.Page {
	view := v.(ducks.View)
	private := cmp.Or(view.Stage, &ducks.Stage{}) // A page without the projector's token has none of it.
	scene := stageScene{
		View:     view,
		Arrivals: private.Arrivals,
		Before:   view.Alive,
	}
	if n := len(private.Survivors); n > 1 {
		scene.Before = private.Survivors[n-2]
	}
	costumes := costume.Dress(private.Troupe)
	for _, c := range private.Cast {
		if !c.Out || scene.DecidedBy != ducks.ByDraw {
			scene.Cast = append(scene.Cast, character{Character: c, Costume: costumes[c.PlayerID]})
		}
	}
	for _, s := range private.Podium {
		scene.Podium = append(scene.Podium, place{Standing: s, Costume: costumes[s.PlayerID]})
	}
	if view.Phase == match.PhaseLobby {
		scene.Slides = lobbySlides(view.Intro, view.Prizes)
		scene.Slides[0].CallsRoll = scene.Absent() > 0
	} else {
		scene.Slides = awardSlides(private)
	}
	// After a room's first match, its table would only repeat the podium.
	if repeatsPodium := view.Over() && table.Matches == 1; !repeatsPodium {
		scene.Slides = append(scene.Slides, tableSlides(table)...)
	}
	scene.Crowd = scene.crowd(private.Survivors)
	return templates.Page{
		Body:   templates.Part{Name: "ducks-stage", Data: scene},
		Styles: []string{"ducks/stage.css", "ducks/cast.css", "ducks/pictures.css"},
	}
}

func (s stageScene) crowd(survivors []int) []crowdDuck {
	switch {
	case s.Phase == match.PhaseLobby:
		return arrivingCrowd(s.Players)
	case len(survivors) == 0:
		return thinningCrowd(s.Players, s.Alive, s.Alive)
	case s.Revealed() && s.DecidedBy != ducks.ByDraw:
		return thinningCrowd(survivors[0], s.Before, s.Alive)
	}
	return thinningCrowd(survivors[0], s.Alive, s.Alive)
}
