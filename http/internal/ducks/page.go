package ducks

import (
	"slices"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	"parlor/templates"
)

// scriptState is what the game page's script starts from.
type scriptState struct {
	View  ducks.View   `json:"view"`
	Award *ducks.Award `json:"award"`
}

type playPage struct {
	ducks.View
	Options  [4]ducks.Option
	Recovery string
	State    string
	// Crowd is drawn in a trial, which has no projector.
	Crowd []crowdDuck
}

func play(v lobby.Visit) templates.Page {
	game := v.Game.(*ducks.Game)
	view := v.View.(ducks.View)
	// A host who also plays needs none of this here.
	view.Host = nil
	view.Crew = nil
	view.Code = ""
	view.Stage = nil
	data := playPage{
		View:     view,
		Options:  ducks.Options,
		Recovery: v.Recovery,
		State:    string(web.Encode(scriptState{View: view, Award: game.Award(v.Viewer)})),
	}
	page := templates.Page{
		Styles:  []string{"ducks/play.css", "ducks/pictures.css"},
		Scripts: []string{"ducks/play.js"},
		Live:    templates.Live{Scripted: true},
		Bare:    true,
	}
	if view.Trial {
		data.Crowd = trialCrowd(view.Players, view.Alive)
		page.Styles = append(page.Styles, "ducks/trial.css")
		page.Scripts = append(page.Scripts, "ducks/trial.js")
	}
	page.Body = templates.Part{Name: "ducks-play", Data: data}
	return page
}

type panelPage struct {
	ducks.View
	API       string
	Standings []ducks.Standing
	// PrizeForm is there for whoever may see the secrets in it.
	PrizeForm *prizeForm
	SpareKeys []spareKeys
	PaceForm  paceForm
	Forecast  ducks.Forecast
	// Erased says that the prizes are gone, so that none can be claimed or passed on.
	Erased bool
}

func newPanelPage(v lobby.Visit) panelPage {
	view := v.View.(ducks.View)
	return panelPage{
		View:     view,
		API:      "/api/matches/" + view.ID,
		Forecast: v.Game.(*ducks.Game).Forecast(v.Now),
		Erased:   v.Game.Base().Erased(),
	}
}

// HoldsAClaim reports whether a prize waits for its release. A moderator has no standings, and releases none.
func (p panelPage) HoldsAClaim() bool {
	return slices.ContainsFunc(p.Standings, func(s ducks.Standing) bool { return s.Held })
}

// Tallies are the last round's.
func (p panelPage) Tallies() []tally { return talliesOf(p.LastRound) }

// RematchKeeps is the id of the sentence that says what Play again carries over.
func (p panelPage) RematchKeeps() string {
	switch {
	case p.Rehearsal:
		return "ducks.host.againRehearsal"
	case p.Phase == match.PhaseCancelled:
		return "ducks.host.againCancelled"
	}
	return "ducks.host.again"
}

// Decision is the id of the sentence that says what decided the match, or "" if play did.
func (p panelPage) Decision() string {
	switch {
	case p.OutOfTime:
		return "ducks.host.outOfTime"
	case p.DecidedBy == ducks.ByDraw:
		return "ducks.drawDecided"
	case p.DecidedBy == ducks.ByRemoval:
		return "ducks.byRemoval"
	}
	return ""
}

// InRound reports whether a round is open, or was paused after its first choice.
func (p panelPage) InRound() bool {
	return p.Phase == ducks.PhaseChoosing || (p.Phase == match.PhasePaused && p.Chosen > 0)
}

// NextRound is the round that a cue opens.
func (p panelPage) NextRound() int { return p.Round + 1 }

// crewPanel is drawn from the view and the forecast, which have no prize's secret.
func crewPanel(v lobby.Visit, role room.Role) templates.Page {
	return templates.Page{
		Body:    templates.Part{Name: "ducks-crew-" + string(role), Data: newPanelPage(v)},
		Styles:  []string{"ducks/panel.css"},
		Scripts: []string{"ducks/slot.js"},
	}
}

func panel(v lobby.Visit) templates.Page {
	game := v.Game.(*ducks.Game)
	data := newPanelPage(v)
	data.PaceForm = newPaceForm(data.Pace)
	data.PrizeForm = editablePrizes(game, v.Viewer)
	data.SpareKeys = newSpareKeys(game.SpareSecrets(v.Viewer))
	data.Standings = notableStandings(game, v.Viewer)
	return templates.Page{
		Body:    templates.Part{Name: "ducks-panel", Data: data},
		Styles:  []string{"ducks/create.css", "ducks/panel.css"},
		Scripts: []string{"ducks/prizes.js", "ducks/slot.js"},
	}
}

// editablePrizes is nil for a viewer who may not see the prizes' secrets, and after the start.
func editablePrizes(game *ducks.Game, viewer domain.Viewer) *prizeForm {
	prizes, shown := game.Offered(viewer)
	noSecrets := game.CheckInLobby() == nil && len(game.Prizes()) == 0
	if !shown && !noSecrets {
		return nil
	}
	return new(newPrizeForm(savedPrizes(prizes)))
}

// notableStandings has the first places, and everyone who has or had a prize.
func notableStandings(game *ducks.Game, viewer domain.Viewer) []ducks.Standing {
	const (
		firstPlaces = 10
		mostRows    = 200
		// Prizes go down the ranks in order, but pass over bots and those who hold one.
		searched = 500
	)
	all, err := game.StandingsFrom(viewer, 0, searched)
	if err != nil {
		return nil // There are none before the finish.
	}
	var notable []ducks.Standing
	for _, s := range all.Standings {
		if len(notable) == mostRows {
			break
		}
		if s.Rank <= firstPlaces || s.Prize != nil || s.PassedOn {
			notable = append(notable, s)
		}
	}
	return notable
}
