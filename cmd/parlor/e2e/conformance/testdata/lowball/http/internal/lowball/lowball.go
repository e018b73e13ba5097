// Package lowball is the pages and routes of Lowball.
package lowball

import (
	"encoding/json"

	"parlor/domain"
	"parlor/domain/lowball"
	"parlor/domain/match"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	"parlor/templates"
)

// New makes the game's pages and routes.
func New(matches *lobby.Matches) lobby.Game {
	return lobby.Game{
		Game: web.Game{
			Kind:   lowball.Kind.Name,
			Icon:   "trophy",
			Path:   lobby.HostPath(lowball.Kind.Name),
			Routes: routes(matches),
			Rules:  templates.Part{Name: "lowball-rules"},
			Stage:  func(v domain.View) templates.Page { return page("lowball-stage", v) },
		},
		Request: func() lobby.Request { return &request{} },
		Play:    play,
		Panel:   func(v lobby.Visit) templates.Page { return page("lowball-stage", v.View) },
		View:    lowball.View{},
		Phases:  []string{string(lowball.PhasePicking)},
	}
}

func routes(matches *lobby.Matches) []web.Route {
	return []web.Route{{
		Pattern: "POST " + lobby.MatchPath + "/pick",
		Access:  web.Player,
		Summary: "Picks a number in Lowball",
		Params:  web.MatchID,
		Handler: lobby.Send(matches, func(b pickBody) domain.Command {
			return lowball.Pick{Number: b.Number, Taunt: b.Taunt}
		}),
	}}
}

type pickBody struct {
	Number int    `json:"number" jsonschema:"required,minimum=1,maximum=1000000"`
	Taunt  string `json:"taunt" jsonschema:"maxLength=80"`
}

// request is the body of POST /api/newMatch. A game's settings would be further fields.
type request struct{ lobby.MatchFields }

func (*request) Command(setup match.Setup) (domain.Command, json.RawMessage, error) {
	return lowball.Create{Setup: setup}, nil, nil
}

func page(template string, view domain.View) templates.Page {
	return templates.Page{Body: templates.Part{Name: template, Data: view}}
}

type playPage struct {
	lowball.View
	Recovery string
}

func play(v lobby.Visit) templates.Page {
	return page("lowball-play", playPage{View: v.View.(lowball.View), Recovery: v.Recovery})
}
