// Package games is the only list of Parlor's games. Catalogs, the index,
// retention and verification all derive from it.
package games

import (
	"fmt"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/domain/ducks"
	"parlor/domain/operator"
	"parlor/domain/undercover"
	"parlor/domain/webhook"
)

// Game is one of the games that a server offers.
type Game struct {
	domain.Kind
	// Title is the game's short name for people.
	Title string
	// StreamTitle names a stream by its id. A game that is played in matches
	// has none, because hosts name their matches.
	StreamTitle func(id string) string
}

// all is in the order in which pages offer the games.
var all = []Game{
	{Kind: ducks.Kind, Title: "Ducks"},
	{Kind: undercover.Kind, Title: "Undercover"},
	{Kind: democracy.Kind, Title: "Democracy", StreamTitle: democracy.SeasonTitle},
}

// All lists the games.
func All() []Game { return append([]Game(nil), all...) }

// Named finds a game by the name of its kind.
func Named(name string) (Game, error) {
	for _, game := range all {
		if game.Name == name {
			return game, nil
		}
	}
	return Game{}, fmt.Errorf("there is no game %q", name)
}

// InMatches reports whether the game is played in matches, with a host and a lobby.
func (g Game) InMatches() bool { return g.Parent != nil }

// Names lists the names of the games.
func Names() (names []string) {
	for _, game := range all {
		names = append(names, game.Name)
	}
	return names
}

// MatchNames lists the names of the games that are played in matches.
func MatchNames() (names []string) {
	for _, game := range all {
		if game.InMatches() {
			names = append(names, game.Name)
		}
	}
	return names
}

// Kinds lists every kind of stream that a log can hold: the games, the
// accounts, the operator's and the webhooks'.
func Kinds() []domain.Kind {
	kinds := []domain.Kind{accounts.Kind, operator.Kind, webhook.Kind}
	for _, game := range all {
		kinds = append(kinds, game.Kind)
	}
	return kinds
}
