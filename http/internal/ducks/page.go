package ducks

import (
	"strconv"

	"parlor/domain/ducks"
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

// loss is what the template "ducks-why" puts into words.
type loss struct {
	Option ducks.Option
	Cause  ducks.Cause
}

type playPage struct {
	ducks.View
	Options  [4]ducks.Option
	Recovery string
	State    string
}

func play(v lobby.Visit) templates.Page {
	game, view := v.Game.(*ducks.Game), v.View.(ducks.View)
	view.Host, view.Crew, view.Code, view.Stage = nil, nil, "", nil // A host who also plays needs none of it here.
	data := playPage{
		View: view, Options: ducks.Options, Recovery: v.Recovery,
		State: string(web.Encode(scriptState{View: view, Award: game.Award(v.Viewer)})),
	}
	return templates.Page{
		Body: templates.Part{Name: "ducks-play", Data: data}, Styles: []string{"ducks/play.css"}, Scripts: []string{"ducks/play.js"},
		Live: templates.Live{Scripted: true}, Bare: true,
	}
}

type panelPage struct {
	ducks.View
	API     string
	Options [4]ducks.Option
	// Standings has the first places, and everyone who has or had a prize.
	Standings []ducks.Standing
	// PrizeForm is there for whoever may see the secrets in it.
	PrizeForm *prizeForm
	PaceForm  paceForm
	Forecast  ducks.Forecast
	Rehearsal bool
}

func newPanelPage(v lobby.Visit) panelPage {
	view := v.View.(ducks.View)
	return panelPage{View: view, API: "/api/matches/" + view.ID, Options: ducks.Options, Forecast: v.Game.(*ducks.Game).Forecast(v.Now)}
}

// Likely is how long the rest of the match is likely to take.
func (p panelPage) Likely() span { return span(p.Forecast.Seconds) }

// SlotLeft is what is left of the time slot.
func (p panelPage) SlotLeft() span { return span(p.Forecast.SlotSeconds) }

// NextRound is the round that a cue opens.
func (p panelPage) NextRound() int { return p.Round + 1 }

// crewPanel is drawn from the view and the forecast, which have no prize's secret.
func crewPanel(v lobby.Visit, role room.Role) templates.Page {
	return templates.Page{
		Body:   templates.Part{Name: "ducks-crew-" + string(role), Data: newPanelPage(v)},
		Styles: []string{"ducks/panel.css"}, Scripts: []string{"ducks/slot.js"},
	}
}

func panel(v lobby.Visit) templates.Page {
	const firstPlaces, mostRows = 10, 200
	game, data := v.Game.(*ducks.Game), newPanelPage(v)
	data.PaceForm, data.Rehearsal = newPaceForm(data.Pace), game.Rehearsal()
	// Without prizes there is no secret to keep from the admin.
	if prizes, shown := game.Offered(v.Viewer); shown || len(data.Prizes) == 0 && game.InLobby() == nil {
		var rows []prizeRow
		for _, p := range prizes {
			rows = append(rows, prizeRow{Rank: strconv.Itoa(p.Rank), Name: p.Name, Link: p.Link, Secret: p.Secret})
		}
		data.PrizeForm = new(newPrizeForm(rows))
	}
	all, _ := game.Standings(v.Viewer) // There are none before the finish.
	for _, s := range all.Standings {
		if (s.Rank <= firstPlaces || s.Prize != nil || s.PassedOn) && len(data.Standings) < mostRows {
			data.Standings = append(data.Standings, s)
		}
	}
	return templates.Page{
		Body:   templates.Part{Name: "ducks-panel", Data: data},
		Styles: []string{"ducks/create.css", "ducks/panel.css"}, Scripts: []string{"ducks/host.js", "ducks/slot.js"},
	}
}
