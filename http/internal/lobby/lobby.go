// Package lobby is the pages and routes that every match has: creating,
// joining, seats, links, moderation, the control page and the projector. It
// knows no game: it is handed them.
package lobby

import (
	"encoding/json"
	"net/url"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/room"
	"parlor/http/internal/web"
	"parlor/templates"
	"parlor/templates/locale"
)

// How many matches one address may create at once, and how soon it may create one more.
const (
	creationBurst = 2000
	creationEvery = 10 * time.Second
)

// Matches is what the handlers of a game use to reach its matches.
type Matches struct {
	*web.Site
	creations *web.Throttle
}

// NewMatches returns the matches of a site.
func NewMatches(site *web.Site) *Matches {
	return &Matches{Site: site, creations: web.NewThrottle(creationBurst, creationEvery)}
}

// Lobby answers the routes that all matches share.
type Lobby struct {
	*Matches
	// Games are all on offer, and games those that are played in matches.
	Games   web.Games
	games   []*Game
	guesses guesses
}

// New returns the lobby of some games. One that is not played in matches has only its web.Game.
func New(matches *Matches, games []Game) *Lobby {
	s := &Lobby{Matches: matches, guesses: newGuesses()}
	for _, game := range games {
		s.Games = append(s.Games, game.Game)
		if !s.Listed.IsTopic(game.Kind) {
			s.games = append(s.games, &game)
		}
	}
	return s
}

// Routes are those that all matches share. They describe its games.
func (s *Lobby) Routes() []web.Route {
	return slices.Concat(
		s.homeRoutes(),
		s.trialRoutes(),
		s.hostFormRoutes(),
		s.matchRoutes(),
		s.rollRoutes(),
		s.tableRoutes(),
		s.linkRoutes(),
		s.qrRoutes(),
		s.joinRoutes(),
		s.entryRoutes(),
		s.seatRoutes(),
		s.controlRoutes(),
		s.moderationRoutes(),
		s.nameRoutes(),
		s.screenRoutes(),
		s.eraseRoutes(),
		s.languageRoutes(),
		s.lookRoutes(),
		s.logoRoutes(),
		s.crewRoutes(),
	)
}

// Game is what the lobby needs from a game that is played in matches. The
// functions that take a Visit or a view run while the match is locked for reading.
type Game struct {
	web.Game
	// Request returns an empty body of POST /api/newMatch.
	Request func() Request
	// Play is the player's page, and Panel the game's part of the control page.
	Play  func(Visit) templates.Page
	Panel func(Visit) templates.Page

	// View is an empty view and Phases are the game's own, for the API's description.
	View   any
	Phases []string

	// The rest is optional.

	// RematchBody is an empty body of a rematch, for the API's description.
	RematchBody any
	// Warnings is an empty list of the warnings that Request and Rematch may give, likewise.
	Warnings any
	// Implied marks the game that POST /api/newMatch means when it names none.
	Implied bool
	// Options are the game's own fields in the hosting form, as they were
	// last sent. Its Request must then be a FormRequest.
	Options func(echo.Context, url.Values, *domain.Refusal) templates.Page
	// DefaultName is the id of the name that a match gets if that form gives none.
	DefaultName string
	// Land returns the page that a host goes to from that form. Without it, that is the control page.
	Land func(echo.Context, Created, url.Values) string
	// FormPath is an address that has that form alone, with this game picked.
	FormPath string
	// Rematch reads the body of a rematch, which embeds PlanFields. Without it the body has only those.
	Rematch func(body []byte) (cmd domain.Command, warnings json.RawMessage, err error)
	// PlanFields are the game's own in the host's form for that body. Panel brings their styles and scripts.
	PlanFields func(Visit) templates.Part
	// CrewPanel is the game's part of a moderator's or a stage hand's page.
	CrewPanel func(Visit, room.Role) templates.Page
	// SetupForms has the ids of the panel's forms that Start saves first, with spaces between.
	SetupForms string
	// StartsWhenReady lets the host press Start before there are enough players.
	StartsWhenReady bool
	// Trial returns the body that creates a visitor's match with TrialBots bots, at POST /try/KIND.
	Trial     func() Request
	TrialBots int
	// StageWithTable is the Stage on a projector, which also has the top of the room's table.
	StageWithTable func(domain.View, room.Table) templates.Page
	// Strip names the template that draws the Stage's data in the two lines of a stream's overlay.
	Strip string
	// StageFollows says that the Stage's script decides when an open projector turns to a rematch.
	StageFollows bool
	// PlayToo offers the host a seat in another tab.
	PlayToo bool
}

// LinkAdvice is the id of the game's optional message that follows the warning
// that one person can take many seats, or empty.
func (g *Game) LinkAdvice() string {
	id := "game." + g.Kind + ".linkAdvice"
	if len(locale.English.Forms(id)) == 0 {
		return ""
	}
	return id
}

// game returns nil for a kind that is not played in matches.
func (s *Lobby) game(kind string) *Game {
	for _, game := range s.games {
		if game.Kind == kind {
			return game
		}
	}
	return nil
}
