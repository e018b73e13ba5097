// Package ducks is the pages and routes of Ducks.
package ducks

import (
	"slices"

	"parlor/domain/ducks"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	"parlor/templates"
)

// area answers the routes that only a match of Ducks has.
type area struct {
	site    *web.Site
	matches *lobby.Matches
}

// New makes the game's pages and routes.
func New(matches *lobby.Matches) lobby.Game {
	a := &area{site: matches.Site, matches: matches}
	return lobby.Game{
		Game: web.Game{
			Kind:        ducks.Kind.Name,
			Icon:        "duck",
			Path:        lobby.HostPath(ducks.Kind.Name),
			Picture:     templates.Part{Name: "ducks-picture"},
			Routes:      a.Routes(),
			Rules:       templates.Part{Name: "ducks-rules"},
			RulesStyles: []string{"ducks/pictures.css"},
			Stage:       stage,
			Review:      review,
		},
		Request:         func() lobby.Request { return &request{Pace: ducks.DefaultPace} },
		StageWithTable:  stageWithTable,
		Trial:           trial,
		TrialBots:       ducks.Crowd,
		Play:            play,
		Panel:           panel,
		Strip:           "ducks-strip",
		View:            ducks.View{},
		Phases:          []string{string(ducks.PhaseChoosing), string(ducks.PhaseResults)},
		Implied:         true,
		Options:         options,
		RematchBody:     rematchBody{},
		PlanFields:      planFields,
		Rematch:         readRematch,
		CrewPanel:       crewPanel,
		SetupForms:      "offer-prizes set-pace",
		StartsWhenReady: true,
		PlayToo:         true,
	}
}

// Routes lists the game's API.
func (a *area) Routes() []web.Route {
	return slices.Concat(a.roundRoutes(), a.prizeRoutes(), a.replayRoutes())
}
