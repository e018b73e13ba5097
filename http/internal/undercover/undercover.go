// Package undercover is the pages and routes of Undercover.
package undercover

import (
	"encoding/json"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	"parlor/projections/admission"
	"parlor/templates"
)

type server struct {
	*lobby.Lobby
	// uploads throttles lists of words, and lists has them read one at a time.
	uploads *web.Throttle
	lists   *admission.Queue
}

// Mount adds the game to the lobby.
func Mount(l *lobby.Lobby) web.Game {
	s := &server{Lobby: l, uploads: web.NewThrottle(deckBurst, deckEvery), lists: newListQueue()}
	s.routes()
	return l.Add(lobby.Game{
		Game: web.Game{
			Kind: undercover.Kind.Name, Icon: "mask", Path: "/admin",
			Blurb:   "Everyone has the same word. Almost everyone. For 3 to 30 friends with phones.",
			Rules:   templates.Part{Name: "undercover-rules"},
			Credits: templates.Part{Name: "undercover-credits", Data: words.Licences()},
			Stage:   stage, Review: review,
			Setup: func(c echo.Context) templates.Page { return s.blankSetup(c).as("undercover-setup") },
		},
		FullTitle: "Undercover",
		Request:   func() lobby.Request { return &request{} },
		Play:      play, Panel: panel, Rematch: readRematch,
		LateJoin: "You will be dealt into the next one.",
	})
}

type turnBody struct {
	Turn int `json:"turn"`
}

func (s *server) routes() {
	type clueBody struct {
		Round int    `json:"round"`
		Turn  int    `json:"turn"`
		Text  string `json:"text"`
	}
	type voteBody struct {
		Round  int    `json:"round"`
		Turn   int    `json:"turn"`
		Target string `json:"target"`
	}
	s.Echo.POST(lobby.MatchPath+"/clue", lobby.Command(s.Lobby, func(b clueBody) domain.Command { return undercover.Clue{Round: b.Round, Turn: b.Turn, Text: b.Text} }))
	s.Echo.POST(lobby.MatchPath+"/vote", lobby.Command(s.Lobby, func(b voteBody) domain.Command {
		return undercover.Vote{Round: b.Round, Turn: b.Turn, Target: b.Target}
	}))
	s.Echo.POST(lobby.MatchPath+"/skip", s.endTurn(func(turn int) domain.Command { return undercover.Skip{Turn: turn} }))
	s.Echo.POST(lobby.MatchPath+"/close-vote", s.endTurn(func(turn int) domain.Command { return undercover.CloseVote{Turn: turn} }))
	s.Echo.POST(lobby.MatchPath+"/strike", lobby.Command(s.Lobby, func(b turnBody) domain.Command { return undercover.Strike{Turn: b.Turn} }))
	s.Echo.POST(lobby.MatchPath+"/redeal", s.redeal)
	s.Echo.POST(lobby.MatchPath+"/settings", s.changeSettings)
	s.Echo.POST(lobby.MatchPath+"/deck", s.supplyDeck)
	s.Echo.POST(lobby.MatchPath+"/deck/preview", s.previewDeck)
	s.Echo.POST("/api/words/check", checkWords)
	s.Echo.GET("/undercover", s.showSetup)
	s.Echo.POST("/undercover", s.createFromSetup)
}

// endTurn is the handler of a command that cuts a turn short.
func (s *server) endTurn(build func(turn int) domain.Command) echo.HandlerFunc {
	return func(c echo.Context) error {
		body, _, err := web.ReadJSON[turnBody](c)
		if err == nil && body.Turn == 0 {
			err = s.missingTurn(c)
		}
		if err != nil {
			return err
		}
		return web.SendResult(c, s.Do(c, build(body.Turn)))
	}
}

// missingTurn refuses a command whose retry could not be told from a second
// one. A stranger, or a match with no turn yet, is left to the game to refuse.
func (s *server) missingTurn(c echo.Context) error {
	return lobby.ReadGame(s.Lobby, c, func(game *undercover.Game, viewer domain.Viewer) error {
		if !game.Started() || !game.Identify(viewer).Known() {
			return nil
		}
		return domain.BadField("turn", "is missing; send the one from the view, so that a retry cannot act twice")
	})
}

func (s *server) redeal(c echo.Context) error {
	body, _, err := web.ReadJSON[struct {
		Turn  int               `json:"turn"`
		Words *undercover.Words `json:"words"`
	}](c)
	if err == nil && body.Turn == 0 && body.Words == nil { // A retry with words is known by them.
		err = s.missingTurn(c)
	}
	if err != nil {
		return err
	}
	return s.doWithWords(c, undercover.Redeal{Turn: body.Turn, Words: body.Words}, body.Words)
}

func readRematch(body []byte) (domain.Command, json.RawMessage, error) {
	var fields struct {
		Words *undercover.Words `json:"words"`
		Lobby bool              `json:"lobby"`
	}
	if err := web.DecodeJSON(body, &fields); err != nil || fields.Words == nil && !fields.Lobby {
		return match.Rematch{}, nil, err
	}
	warnings, err := warningsFor(fields.Words)
	return undercover.Rematch{Words: fields.Words, Lobby: fields.Lobby}, warnings, err
}
