// Package projections says what a game gives to the readers of the log. Each game has
// a package below this one with one Game in it, and the other packages know no game.
package projections

import (
	"fmt"
	"slices"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/operator"
	"parlor/domain/webhook"
	"parlor/eventstore/engine"
	"parlor/projections/delivery"
	"parlor/projections/replay"
	"parlor/projections/stats"
)

// Game is a game's rules, and how its events are told, counted and announced.
type Game struct {
	domain.Kind
	// Title is the game's short name for people.
	Title string
	// StreamTitle names a stream by its id. A game that is played in matches
	// has none, because hosts name their matches.
	StreamTitle func(id string) string
	// Standing is the stream, if any, that must exist from a server's first start.
	Standing []StandingStream

	Narrator replay.Narrator
	Stats    stats.Source
	// Announcer may be left out by a game that is played in matches.
	Announcer delivery.Announcer
}

// InMatches reports whether the game is played in matches, with a host and a lobby.
func (g Game) InMatches() bool { return g.Parent != nil }

// StandingStream is a stream that a server makes at its first start. It, or a
// successor, is always open, and does not count as an open match.
type StandingStream struct {
	Kind domain.Kind
	ID   string
	// Open is the stream's first command, and By its sender.
	Open domain.Command
	By   domain.Viewer
	// Optional says that its first use makes it too, so a server with no room for it still starts.
	Optional bool
}

// Games is a list of games, in the order in which pages and tables show them.
type Games []Game

// Named finds a game by the name of its kind.
func (gs Games) Named(name string) (Game, error) {
	for _, game := range gs {
		if game.Name == name {
			return game, nil
		}
	}
	return Game{}, fmt.Errorf("there is no game %q", name)
}

// Names lists the names of the games.
func (gs Games) Names() []string {
	var names []string
	for _, game := range gs {
		names = append(names, game.Name)
	}
	return names
}

// MatchNames lists the names of the games that are played in matches.
func (gs Games) MatchNames() []string {
	return slices.DeleteFunc(gs.Names(), gs.IsTopic)
}

// IsTopic reports whether a name is that of a game that is not played in
// matches. Such a game has one running stream, and its name is that stream's
// alias, its live topic and its path under /api. A match's topic is its id.
func (gs Games) IsTopic(name string) bool {
	for i := range gs {
		if gs[i].Name == name {
			return !gs[i].InMatches()
		}
	}
	return false
}

// Kinds lists every kind of stream that a log can hold: the games, the
// accounts, the operator's and the webhooks'.
func (gs Games) Kinds() []domain.Kind {
	kinds := []domain.Kind{accounts.Kind, operator.Kind, webhook.Kind}
	for _, game := range gs {
		kinds = append(kinds, game.Kind)
	}
	return kinds
}

// Catalog decodes and folds the streams of Kinds.
func (gs Games) Catalog() *engine.Catalog { return engine.NewCatalog(gs.Kinds()...) }

// Standing lists the standing streams, in the order in which they are made.
func (gs Games) Standing() []StandingStream {
	streams := []StandingStream{{Kind: accounts.Kind, ID: accounts.StreamID, Open: accounts.Open{}}}
	for _, game := range gs {
		streams = append(streams, game.Standing...)
	}
	return append(streams,
		StandingStream{Kind: operator.Kind, ID: operator.StreamID, Open: operator.Open{}, By: domain.Viewer{Admin: true}},
		StandingStream{Kind: webhook.Kind, ID: webhook.StreamID, Open: webhook.Open{}, Optional: true},
	)
}

// Replays returns a new library of the games' histories in an engine's log.
func (gs Games) Replays(e *engine.Engine) *replay.Library {
	var narrators []replay.Narrator
	for _, game := range gs {
		narrators = append(narrators, game.Narrator)
	}
	return replay.New(e, gs.Catalog(), narrators)
}

// Schema is the games' statistics.
func (gs Games) Schema() *stats.Schema {
	var sources []stats.Source
	for _, game := range gs {
		sources = append(sources, game.Stats)
	}
	return stats.NewSchema(gs.Catalog(), sources)
}

// Announcers lists what the games tell their webhooks.
func (gs Games) Announcers() []delivery.Announcer {
	var announcers []delivery.Announcer
	for _, game := range gs {
		if game.Announcer.Kind != "" {
			announcers = append(announcers, game.Announcer)
		}
	}
	return announcers
}
