// Package games is the one list of Parlor's games. Every other package is handed
// the games, or takes them from here.
package games

import (
	"parlor/http/internal/democracy"
	"parlor/http/internal/ducks"
	"parlor/http/internal/lobby"
	"parlor/http/internal/undercover"
	"parlor/http/internal/web"
	"parlor/projections"
	democracyproj "parlor/projections/democracy"
	ducksproj "parlor/projections/ducks"
	undercoverproj "parlor/projections/undercover"
)

// list is in the order in which pages offer the games.
var list = []entry{
	{ducksproj.Game, ducks.New},
	{undercoverproj.Game, undercover.New},
	{democracyproj.Game, withoutLobby(democracy.Mount)},
}

// DemocracyOptions go into a server's GameOptions.
type DemocracyOptions = democracy.Options

// entry is a game's rules and projections, and what makes its pages and routes.
type entry struct {
	game  projections.Game
	mount func(*lobby.Lobby) web.Game
}

// withoutLobby is for a game that is not played in matches.
func withoutLobby(mount func(*web.Site) web.Game) func(*lobby.Lobby) web.Game {
	return func(l *lobby.Lobby) web.Game { return mount(l.Site) }
}

// All is every game's rules and projections.
var All = all()

func all() projections.Games {
	var games projections.Games
	for _, e := range list {
		games = append(games, e.game)
	}
	return games
}

// Mount makes every game's pages and routes.
func Mount(matches *lobby.Lobby) []web.Game {
	var games []web.Game
	for _, e := range list {
		game := e.mount(matches)
		game.Listing = e.game
		games = append(games, game)
	}
	return games
}
