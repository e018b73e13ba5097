// Package ducks is the pages and routes of Ducks.
package ducks

import (
	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	"parlor/templates"
)

type server struct{ *lobby.Lobby }

// Mount adds the game to the lobby.
func Mount(l *lobby.Lobby) web.Game {
	s := &server{l}
	s.moveRoutes()
	s.prizeRoutes()
	return l.Add(lobby.Game{
		Game: web.Game{
			Kind: ducks.Kind.Name, Icon: "duck", Path: "/#host",
			Rules: templates.Part{Name: "ducks-rules"}, Stage: stage, Review: review,
		},
		Request: func() lobby.Request { return &request{} },
		Play:    play, Panel: panel, Options: options, Rematch: readRematch,
		CrewPanel: crewPanel, SetupForms: "offer-prizes set-pace",
		Implied: true, StartsWhenReady: true, PlayToo: true,
	})
}

func (s *server) moveRoutes() {
	type choiceBody struct {
		Round  int    `json:"round"`
		Choice string `json:"choice"`
	}
	type cueBody struct {
		Round int `json:"round"`
	}
	type arrivalsBody struct {
		Names bool `json:"names"`
	}
	s.Echo.POST(lobby.MatchPath+"/choice", lobby.Command(s.Lobby, func(b choiceBody) domain.Command {
		return ducks.Choose{Round: b.Round, Choice: b.Choice}
	}))
	s.Echo.POST(lobby.MatchPath+"/practice", s.Plain(ducks.Practice{}))
	s.Echo.POST(lobby.MatchPath+"/finish", s.Plain(ducks.FinishNow{}))
	s.Echo.POST(lobby.MatchPath+"/next", lobby.Command(s.Lobby, func(b cueBody) domain.Command { return ducks.Cue{Round: b.Round} }))
	s.Echo.POST(lobby.MatchPath+"/arrivals", lobby.Command(s.Lobby, func(b arrivalsBody) domain.Command {
		return ducks.ShowArrivals{Names: b.Names}
	}))
	s.Echo.POST(lobby.MatchPath+"/pace", lobby.Command(s.Lobby, func(b paceFields) domain.Command { return b.change() }))
}
