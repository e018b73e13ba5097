package undercover

import (
	"encoding/json"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/undercover"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
)

type turnBody struct {
	Turn int `json:"turn" jsonschema:"required" doc:"The view's turn. A stale one is 409, unless the request repeats what was done in it."`
}

type clueBody struct {
	Round int    `json:"round" jsonschema:"required"`
	Turn  int    `json:"turn" doc:"The view's turn, or the current one if left out. A stale one is 409, unless the request repeats what was done in it."`
	Text  string `json:"text" jsonschema:"maxLength=120"`
}

type voteBody struct {
	Round  int    `json:"round" jsonschema:"required"`
	Turn   int    `json:"turn" doc:"The view's turn, or the current one if left out. A stale one is 409, unless the request repeats what was done in it."`
	Target string `json:"target" jsonschema:"required" doc:"A playerId"`
}

type suspectBody struct {
	Turn   int    `json:"turn" doc:"The view's turn, or the current one if left out. A stale one is 409, unless the request repeats what was done in it."`
	Target string `json:"target" jsonschema:"required" doc:"The playerId of someone who is still in"`
}

type guessBody struct {
	Turn int    `json:"turn" doc:"The view's turn, or the current one if left out. A stale one is 409, unless the request repeats what was done in it."`
	Text string `json:"text" jsonschema:"required,maxLength=120"`
}

// moveRoutes are the players' own moves.
func (s *server) moveRoutes() []web.Route {
	return []web.Route{
		{
			Pattern:     "POST " + lobby.MatchPath + "/clue",
			Access:      web.Player,
			Summary:     "Gives the speaker's clue in Undercover",
			Description: "400 if it uses the speaker's own word. Where clues are spoken it needs no text, and passes the turn on.",
			Params:      web.MatchID,
			Batched:     true,
			Handler: lobby.SendAsReader(s.Matches, func(b clueBody) domain.Command {
				return undercover.Clue{Round: b.Round, Turn: b.Turn, Text: b.Text}
			}),
		},
		{
			Pattern:     "POST " + lobby.MatchPath + "/vote",
			Access:      web.Player,
			Summary:     "Votes for one of the candidates",
			Description: "A vote is final; a different second one in the same ballot is 409.",
			Params:      web.MatchID,
			Batched:     true,
			Handler: lobby.SendAsReader(s.Matches, func(b voteBody) domain.Command {
				return undercover.Vote{Round: b.Round, Turn: b.Turn, Target: b.Target}
			}),
		},
		{
			Pattern:     "POST " + lobby.MatchPath + "/suspect",
			Access:      web.Player,
			Summary:     "Names a suspect, for a player who was voted out",
			Description: "Once in each vote. It counts for nothing, and is shown at the end.",
			Params:      web.MatchID,
			Handler: lobby.Send(s.Matches, func(b suspectBody) domain.Command {
				return undercover.Suspect{Turn: b.Turn, Target: b.Target}
			}),
		},
		{
			Pattern:     "POST " + lobby.MatchPath + "/guess",
			Access:      web.Player,
			Summary:     "Makes Mr. White's one guess at the majority's word",
			Description: "In the phase guessing. On one phone the host sends it.",
			Params:      web.MatchID,
			Batched:     true,
			Handler: lobby.SendAsReader(s.Matches, func(b guessBody) domain.Command {
				return undercover.Guess{Turn: b.Turn, Text: b.Text}
			}),
		},
	}
}

// interventionRoutes cut a turn short, or take back what was played.
func (s *server) interventionRoutes() []web.Route {
	return []web.Route{
		{
			Pattern:     "POST " + lobby.MatchPath + "/skip",
			Access:      web.Host | web.Admin | web.Player,
			Summary:     "Passes over the speaker, or over Mr. White's guess",
			Description: "From the view's idleAt on, any living player may too.",
			Params:      web.MatchID,
			Handler: lobby.Send(s.Matches, func(b turnBody) domain.Command {
				return undercover.Retriable{Move: undercover.Skip{Turn: b.Turn}}
			}),
		},
		{
			Pattern:     "POST " + lobby.MatchPath + "/open-vote",
			Access:      web.Host | web.Admin | web.Player,
			Summary:     "Ends a round of spoken clues",
			Description: "For the host and anyone who was dealt in. The turn may be any since the last vote.",
			Params:      web.MatchID,
			Handler: lobby.Send(s.Matches, func(b turnBody) domain.Command {
				return undercover.Retriable{Move: undercover.OpenVote{Turn: b.Turn}}
			}),
		},
		{
			Pattern:     "POST " + lobby.MatchPath + "/close-vote",
			Access:      web.Host | web.Admin | web.Player,
			Summary:     "Counts the votes cast so far",
			Description: "From the view's idleAt on, any living player may too.",
			Params:      web.MatchID,
			Handler: lobby.Send(s.Matches, func(b turnBody) domain.Command {
				return undercover.Retriable{Move: undercover.CloseVote{Turn: b.Turn}}
			}),
		},
		{
			Pattern:     "POST " + lobby.MatchPath + "/strike",
			Access:      web.Host | web.Admin,
			Summary:     "Takes back a clue",
			Description: "If it is a living player's in the current round, they speak again and an open ballot starts over.",
			Params:      web.MatchID,
			Handler: lobby.Send(s.Matches, func(b strikeBody) domain.Command {
				return undercover.Strike{Turn: int(b.Turn)}
			}),
		},
		{
			Pattern:     "POST " + lobby.MatchPath + "/redeal",
			Access:      web.Host | web.Admin,
			Summary:     "Begins the match again with new roles and a new pair",
			Description: "Rounds count from 1 again, and turns go on. Only a judge may send words. Without words it needs the turn.",
			Params:      web.MatchID,
			Handler:     web.Command(s.redeal),
		},
	}
}

// revealRoutes are for the host, once a game is over.
func (s *server) revealRoutes() []web.Route {
	return []web.Route{
		{
			Pattern:     "POST " + lobby.MatchPath + "/accept-guess",
			Access:      web.Host | web.Admin,
			Summary:     "Gives Mr. White his points for a guess that was judged wrong",
			Description: "After the finish and before a rematch. The winners keep theirs.",
			Params:      web.MatchID,
			Handler:     s.SendPlain(undercover.AcceptGuess{}),
		},
		{
			Pattern:     "POST " + lobby.MatchPath + "/podium",
			Access:      web.Host | web.Admin,
			Summary:     "Ends an evening of Undercover with a podium",
			Description: "Once a game is over. After it only the host can ask for a rematch.",
			Params:      web.MatchID,
			Handler:     s.SendPlain(undercover.EndEvening{}),
		},
	}
}

type strikeBody struct {
	Turn clueTurn `json:"turn" doc:"The clue's turn; without it the latest clue. Null and 0 are refused."`
}

// clueTurn refuses null and 0: a script that failed to fill in the turn must not strike a clue that nobody named.
type clueTurn int

// UnmarshalJSON implements json.Unmarshaler.
func (t *clueTurn) UnmarshalJSON(data []byte) error {
	var turn int
	if err := json.Unmarshal(data, &turn); err != nil || turn == 0 {
		return domain.BadField("turn", "api.badStrikeTurn")
	}
	*t = clueTurn(turn)
	return nil
}

type redealBody struct {
	Turn  int               `json:"turn" doc:"The view's turn. A stale one is 409, unless the request repeats what was done in it."`
	Words *undercover.Words `json:"words"`
}

func (s *server) redeal(c echo.Context, b redealBody) (wordsReply, error) {
	return s.doWithWords(c, undercover.Retriable{Move: undercover.Redeal{Turn: b.Turn, Words: b.Words}}, b.Words)
}
