// Package undercover is the pages and routes of Undercover.
package undercover

import (
	"github.com/labstack/echo/v4"

	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	"parlor/templates"
)

type server struct {
	*lobby.Lobby
}

// Mount adds the game to the lobby.
func Mount(l *lobby.Lobby) web.Game {
	s := &server{Lobby: l}
	s.routes()
	return l.Add(lobby.Game{
		Game: web.Game{
			Kind: undercover.Kind.Name, Icon: "mask", Path: "/admin",
			Rules:   templates.Part{Name: "undercover-rules"},
			Credits: templates.Part{Name: "undercover-credits", Data: words.Licences()},
			Stage:   stage, Review: review,
			Setup: func(c echo.Context) templates.Page { return s.blankSetup(c).as("undercover-setup") },
		},
		Request: func() lobby.Request { return &request{} },
		Play:    play, Panel: panel, Rematch: readRematch, StageFollows: true, SetupForms: "settings deck supply",
	})
}

func (s *server) routes() {
	s.moveRoutes()
	s.phoneRoutes()
	s.post("/settings", s.changeSettings)
	s.Mount(s.deckRoutes())
	s.Echo.GET(lobby.MatchPath+"/invitation", s.showInvitation)
	s.Echo.POST("/api/words/check", checkWords)
	s.Echo.GET("/undercover", s.showSetup)
	s.Echo.POST("/undercover", s.createFromSetup)
}

func (s *server) post(route string, handler echo.HandlerFunc) {
	s.Echo.POST(lobby.MatchPath+route, handler)
}
