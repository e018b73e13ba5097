// Package ducks is the pages and routes of Ducks.
package ducks

import (
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/eventstore/engine"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	"parlor/templates"
)

// area answers the routes that only a match of Ducks has.
type area struct {
	site    *web.Site
	matches *lobby.Lobby
}

// New adds Ducks to the lobby, and returns its routes and its parts of the site's pages.
func New(matches *lobby.Lobby) web.Game {
	a := &area{site: matches.Site, matches: matches}
	return matches.Add(lobby.Game{
		Game: web.Game{
			Kind:   ducks.Kind.Name,
			Icon:   "duck",
			Path:   "/#host",
			Routes: a.Routes(),
			Rules:  templates.Part{Name: "ducks-rules"},
			Stage:  stage,
			Review: review,
		},
		Request:         func() lobby.Request { return &request{Pace: ducks.DefaultPace} },
		Play:            play,
		Panel:           panel,
		View:            ducks.View{},
		Phases:          []string{string(ducks.PhaseChoosing), string(ducks.PhaseResults)},
		Implied:         true,
		Options:         options,
		Rematch:         readRematch,
		CrewPanel:       crewPanel,
		SetupForms:      "offer-prizes set-pace",
		StartsWhenReady: true,
		PlayToo:         true,
	})
}

// Routes lists the game's API.
func (a *area) Routes() []web.Route {
	return slices.Concat(a.roundRoutes(), a.prizeRoutes(), a.replayRoutes())
}

// readGame returns what a function makes of the match in the path, and refuses one of another game.
func readGame[T any](a *area, c echo.Context, read func(*ducks.Game, domain.Viewer) (T, error)) (T, error) {
	viewer := a.matches.Viewer(c)
	return engine.Read(web.Context(c), a.site.Engine, lobby.Ref(c), func(m match.Game, _ time.Time) (T, error) {
		game, ok := m.(*ducks.Game)
		if !ok {
			var none T
			return none, domain.ErrWrongGame
		}
		return read(game, viewer)
	})
}
