package ducks

import (
	"parlor/domain/ducks"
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
	Prizes   []ducks.PrizeView
	Recovery string
	State    string
}

func play(v lobby.Visit) templates.Page {
	game, view := v.Game.(*ducks.Game), v.View.(ducks.View)
	view.Host, view.Code, view.Stage = nil, "", nil // A host who also plays needs none of it here.
	data := playPage{
		View: view, Options: ducks.Options, Prizes: game.Prizes(), Recovery: v.Recovery,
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
	PrizeRows []prizeRow
}

func panel(v lobby.Visit) templates.Page {
	const firstPlaces, mostRows = 10, 200
	view := v.View.(ducks.View)
	data := panelPage{View: view, API: "/api/matches/" + view.ID, Options: ducks.Options, PrizeRows: blankPrizeRows()}
	all, _ := v.Game.(*ducks.Game).Standings(v.Viewer) // There are none before the finish.
	for _, s := range all.Standings {
		if (s.Rank <= firstPlaces || s.Prize != nil || s.PassedOn) && len(data.Standings) < mostRows {
			data.Standings = append(data.Standings, s)
		}
	}
	return templates.Page{Body: templates.Part{Name: "ducks-panel", Data: data}, Styles: []string{"ducks/play.css"}, Scripts: []string{"ducks/host.js"}}
}
