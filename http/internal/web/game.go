package web

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/http/config"
	"parlor/projections"
	"parlor/projections/replay"
	"parlor/templates"
)

// Game is a game's part in the pages that all games share.
type Game struct {
	// Kind is the name of the game's kind of stream.
	Kind string
	// Listing is the rest of its entry in the list of games, which fills this in.
	Listing projections.Game
	// Icon names a symbol in shapes.svg.
	Icon string
	// Path is where one starts to play it.
	// A game that the operator has turned off has no Path, and is not offered.
	Path string
	// Rules is the game's section of the rules page.
	Rules templates.Part
	// Stage draws a public view as a projector would. Replays show it too.
	Stage func(domain.View) templates.Page

	// Routes are the game's own pages and API.
	Routes []Route

	// The rest is optional.

	// Picture heads the game's card on the main page. Without it the card has the Icon.
	Picture templates.Part
	// Links are the game's entries in the header of every page.
	Links func(echo.Context) []templates.Link
	// Teaser is a first move, on the game's card of the main page.
	Teaser func(echo.Context) templates.Page
	// View is an empty public view, for the API's description of a replay. A match's is the lobby's to describe.
	View any
	// RulesStyles are the stylesheets that Rules needs.
	RulesStyles []string
	// Credits is the game's section of the credits page.
	Credits templates.Part
	// Accounts says that people sign up to play it, and MembersOnly that they need an invitation.
	Accounts    bool
	MembersOnly bool
	// AdminPath is the operator's page for the game.
	AdminPath string
	// Review sums up a whole match or season on its replay's page.
	Review func(echo.Context, *replay.History) (Review, error)
	// Simulated reports whether parlor demo played the game's history.
	Simulated func(echo.Context) bool
}

// Review is what a game adds to the page of a replay.
type Review struct {
	// Above and Below stand around the timeline.
	Above  templates.Part
	Below  templates.Part
	Styles []string
	// Opening is the version that the page opens at, or 0 for the last.
	Opening int64
	// Previous and Next are the streams on either side. A match's follow from its room.
	Previous string
	Next     string
	// Searchable says that the page finds players. Found are those that it has
	// found, and Player is the id of the one that it is about.
	Searchable bool
	Found      []match.SeatView
	Player     string
}

// Games are those on offer, in the order in which pages list them.
type Games []Game

// Named finds a game by its kind.
func (all Games) Named(kind string) (Game, error) {
	for _, game := range all {
		if game.Kind == kind {
			return game, nil
		}
	}
	return Game{}, fmt.Errorf("the game %q has no pages", kind)
}

func (all Games) links(c echo.Context) []templates.Link {
	var links []templates.Link
	for _, game := range all {
		if game.Links != nil {
			links = append(links, game.Links(c)...)
		}
	}
	return links
}

// OptionsOf returns the game options that have a type, or that type's zero value.
func OptionsOf[T any](cfg *config.Config) T {
	for _, options := range cfg.GameOptions {
		if own, ok := options.(T); ok {
			return own
		}
	}
	var none T
	return none
}
