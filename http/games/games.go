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
	{democracyproj.Game, withoutLobby(democracy.New)},
}

// DemocracyOptions go into a server's GameOptions.
type DemocracyOptions = democracy.Options

// entry is a game's rules and projections, and what makes its pages and routes.
type entry struct {
	game  projections.Game
	pages func(*lobby.Matches) lobby.Game
}

// withoutLobby is for a game that is not played in matches.
func withoutLobby(pages func(*web.Site) web.Game) func(*lobby.Matches) lobby.Game {
	return func(matches *lobby.Matches) lobby.Game { return lobby.Game{Game: pages(matches.Site)} }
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

// New makes every game's pages and routes.
func New(matches *lobby.Matches) []lobby.Game {
	var games []lobby.Game
	for _, e := range list {
		game := e.pages(matches)
		game.Listing = e.game
		games = append(games, game)
	}
	return games
}
