package http

import (
	"parlor/http/internal/democracy"
	"parlor/http/internal/ducks"
	"parlor/http/internal/lobby"
	"parlor/http/internal/undercover"
	"parlor/http/internal/web"
)

// mountGames is this layer's table of games.
func mountGames(site *web.Site, matches *lobby.Lobby) []web.Game {
	return []web.Game{
		ducks.Mount(matches),
		undercover.Mount(matches),
		democracy.Mount(site),
	}
}
