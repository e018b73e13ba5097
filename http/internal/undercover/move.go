package undercover

import (
	"encoding/json"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
)

type (
	turnBody struct {
		Turn int `json:"turn"`
	}
	playerBody struct {
		PlayerID string `json:"playerId"`
	}
	clueBody struct {
		Round int    `json:"round"`
		Turn  int    `json:"turn"`
		Text  string `json:"text"`
	}
	voteBody struct {
		Round  int    `json:"round"`
		Turn   int    `json:"turn"`
		Target string `json:"target"`
	}
	guessBody struct {
		Turn int    `json:"turn"`
		Text string `json:"text"`
	}
)

func (s *server) moveRoutes() {
	s.post("/clue", lobby.Command(s.Lobby, func(b clueBody) domain.Command {
		return undercover.Clue{Round: b.Round, Turn: b.Turn, Text: b.Text}
	}))
	s.post("/vote", lobby.Command(s.Lobby, func(b voteBody) domain.Command {
		return undercover.Vote{Round: b.Round, Turn: b.Turn, Target: b.Target}
	}))
	s.post("/guess", lobby.Command(s.Lobby, func(b guessBody) domain.Command { return undercover.Guess{Turn: b.Turn, Text: b.Text} }))
	s.post("/here", lobby.Command(s.Lobby, func(b playerBody) domain.Command { return undercover.Return{Player: b.PlayerID} }))
	s.post("/skip", lobby.Command(s.Lobby, func(b turnBody) domain.Command { return undercover.Retriable{Move: undercover.Skip{Turn: b.Turn}} }))
	s.post("/open-vote", lobby.Command(s.Lobby, func(b turnBody) domain.Command {
		return undercover.Retriable{Move: undercover.OpenVote{Turn: b.Turn}}
	}))
	s.post("/close-vote", lobby.Command(s.Lobby, func(b turnBody) domain.Command {
		return undercover.Retriable{Move: undercover.CloseVote{Turn: b.Turn}}
	}))
	s.post("/strike", s.strike)
	s.post("/redeal", s.redeal)
}

// strike means the latest clue only if the turn is left out: one that a script
// left null or 0 must not strike a clue that nobody named.
func (s *server) strike(c echo.Context) error {
	body, _, err := web.ReadJSON[struct {
		Turn json.RawMessage `json:"turn"`
	}](c)
	if err != nil {
		return err
	}
	var cmd undercover.Strike
	if body.Turn != nil && (json.Unmarshal(body.Turn, &cmd.Turn) != nil || cmd.Turn == 0) {
		return domain.BadField("turn", "api.badStrikeTurn")
	}
	return web.SendResult(c, s.Do(c, cmd))
}

func (s *server) redeal(c echo.Context) error {
	body, _, err := web.ReadJSON[struct {
		Turn  int               `json:"turn"`
		Words *undercover.Words `json:"words"`
	}](c)
	if err != nil {
		return err
	}
	return s.doWithWords(c, undercover.Retriable{Move: undercover.Redeal{Turn: body.Turn, Words: body.Words}}, body.Words)
}

func readRematch(body []byte) (domain.Command, json.RawMessage, error) {
	var fields struct {
		Words       *undercover.Words `json:"words"`
		Lobby       bool              `json:"lobby"`
		WithoutAway bool              `json:"withoutAway"`
		AwaitJudge  bool              `json:"awaitJudge"`
	}
	err := web.DecodeJSON(body, &fields)
	cmd := undercover.Rematch{Words: fields.Words, Lobby: fields.Lobby, WithoutAway: fields.WithoutAway, AwaitJudge: fields.AwaitJudge}
	if err != nil || cmd == (undercover.Rematch{}) {
		return match.Rematch{}, nil, err
	}
	warnings, err := warningsFor(fields.Words)
	return cmd, warnings, err
}
