package http

import (
	"maps"
	"slices"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/undercover/words"
	"parlor/templates"
)

var ducksGame = &matchGame{
	kind:    ducks.Kind,
	title:   "Rock, paper, scissors, ducks",
	request: func() matchRequest { return &ducksRequest{} },
	play:    ducksPlay,
	panel:   ducksPanel,
	stage:   ducksStage,
}

func (s *Server) ducksRoutes() {
	type choiceBody struct {
		Round  int    `json:"round"`
		Choice string `json:"choice"`
	}
	s.echo.POST(matchPath+"/choice", command(s, func(b choiceBody) domain.Command { return ducks.Choose{Round: b.Round, Choice: b.Choice} }), onlyIn[*ducks.Game](s))
	s.echo.POST(matchPath+"/practice", s.plain(ducks.Practice{}))
	s.echo.POST(matchPath+"/pace", command(s, func(b paceFields) domain.Command { return b.change() }))
}

type paceFields struct {
	RoundSeconds  *int  `json:"roundSeconds"`
	ResultSeconds *int  `json:"resultSeconds"`
	FullRounds    *bool `json:"fullRounds"`
}

func (f paceFields) change() ducks.SetPace {
	return ducks.SetPace{RoundSeconds: f.RoundSeconds, ResultSeconds: f.ResultSeconds, FullRounds: f.FullRounds}
}

type prizeBody struct {
	Name string `json:"name"`
	Link string `json:"link"`
}

type prizeFields struct {
	Prizes map[string]prizeBody `json:"prizes"`
}

func (f prizeFields) list() ([]ducks.Prize, error) {
	var prizes []ducks.Prize
	for _, key := range slices.Sorted(maps.Keys(f.Prizes)) {
		rank, err := number("prizes", key, 0)
		if err != nil || rank == 0 {
			return nil, domain.BadField("prizes", `must be keyed by rank, such as "1" or "10", not %.20q`, key)
		}
		prizes = append(prizes, ducks.Prize{Rank: rank, Name: f.Prizes[key].Name, Link: f.Prizes[key].Link})
	}
	return prizes, nil
}

type ducksRequest struct {
	matchFields
	paceFields
	prizeFields
}

func (r *ducksRequest) command(setup match.Setup) (domain.Command, []words.Warning, error) {
	prizes, err := r.list()
	return ducks.Create{Setup: setup, Pace: r.change().Over(ducks.DefaultPace), Prizes: prizes}, nil, err
}

// ducksState is what the game page's script starts from.
type ducksState struct {
	View  ducks.View   `json:"view"`
	Award *ducks.Award `json:"award"`
}

type ducksPage struct {
	ducks.View
	Options  [4]ducks.Option
	Prizes   []ducks.PrizeView
	Recovery string
	State    string
}

func ducksPlay(v visit) templates.Page {
	game, view := v.Game.(*ducks.Game), v.View.(ducks.View)
	view.Host, view.Code, view.Stage = nil, "", nil // A host who also plays needs none of it here.
	data := ducksPage{
		View: view, Options: ducks.Options, Prizes: game.Prizes(), Recovery: v.Recovery,
		State: string(encode(ducksState{View: view, Award: game.Award(v.Viewer)})),
	}
	return templates.Page{
		Body: templates.Part{Name: "ducks-play", Data: data}, Styles: []string{"ducks.css"}, Scripts: []string{"ducks.js"},
		Live: templates.Live{Scripted: true}, Bare: true,
	}
}

type ducksControl struct {
	ducks.View
	API     string
	Options [4]ducks.Option
	// Standings has the first places, and everyone who has or had a prize.
	Standings []ducks.Standing
	PrizeRows []prizeRow
}

func ducksPanel(v visit) templates.Page {
	const firstPlaces, mostRows = 10, 200
	view := v.View.(ducks.View)
	data := ducksControl{View: view, API: "/api/matches/" + view.ID, Options: ducks.Options, PrizeRows: blankPrizeRows()}
	all, _ := v.Game.(*ducks.Game).Standings(v.Viewer) // There are none before the finish.
	for _, s := range all.Standings {
		if (s.Rank <= firstPlaces || s.Prize != nil || s.PassedOn) && len(data.Standings) < mostRows {
			data.Standings = append(data.Standings, s)
		}
	}
	return templates.Page{Body: templates.Part{Name: "ducks-panel", Data: data}, Styles: []string{"ducks.css"}, Scripts: []string{"ducks-host.js"}}
}

type ducksScene struct {
	ducks.View
	Options [4]ducks.Option
	// Field has a state for each dot that stands for the players who started.
	Field []string
	// Before is how many were alive before the last round.
	Before int
}

func ducksStage(v match.View) templates.Page {
	scene := ducksScene{View: v.(ducks.View), Options: ducks.Options}
	if scene.Stage != nil && len(scene.Stage.Survivors) > 0 {
		const mostDots = 120
		survivors := scene.Stage.Survivors
		started := max(1, survivors[0])
		dots := func(players int) int { return (players*min(started, mostDots) + started - 1) / started }
		scene.Before = survivors[max(0, len(survivors)-2)]
		for i := range dots(started) {
			switch {
			case i < dots(scene.Alive):
				scene.Field = append(scene.Field, "in")
			case i < dots(scene.Before) && scene.Phase == ducks.PhaseResults:
				scene.Field = append(scene.Field, "falling")
			default:
				scene.Field = append(scene.Field, "gone")
			}
		}
	}
	return templates.Page{Body: templates.Part{Name: "ducks-stage", Data: scene}, Styles: []string{"ducks-stage.css"}}
}
