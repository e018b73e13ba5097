package http

import (
	"encoding/json"
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
)

var undercoverGame = &matchGame{
	kind:    undercover.Kind,
	title:   "Undercover",
	request: func() matchRequest { return &undercoverRequest{} },
	play:    undercoverPlay,
	panel:   undercoverPanel,
	stage:   undercoverStage,
}

type turnBody struct {
	Turn int `json:"turn"`
}

func (s *Server) undercoverRoutes() {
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
	own := onlyIn[*undercover.Game](s)
	s.echo.POST(matchPath+"/clue", command(s, func(b clueBody) domain.Command { return undercover.Clue{Round: b.Round, Turn: b.Turn, Text: b.Text} }), own)
	s.echo.POST(matchPath+"/vote", command(s, func(b voteBody) domain.Command {
		return undercover.Vote{Round: b.Round, Turn: b.Turn, Target: b.Target}
	}), own)
	s.echo.POST(matchPath+"/skip", s.endTurn(func(turn int) domain.Command { return undercover.Skip{Turn: turn} }))
	s.echo.POST(matchPath+"/close-vote", s.endTurn(func(turn int) domain.Command { return undercover.CloseVote{Turn: turn} }))
	s.echo.POST(matchPath+"/strike", command(s, func(b turnBody) domain.Command { return undercover.Strike{Turn: b.Turn} }))
	s.echo.POST(matchPath+"/redeal", s.redeal)
	s.echo.POST(matchPath+"/settings", s.changeSettings)
	s.echo.POST(matchPath+"/deck", s.supplyDeck)
	s.echo.POST(matchPath+"/deck/preview", s.previewDeck)
	s.echo.POST("/api/words/check", checkWords)
	s.echo.GET("/undercover", s.showSetup)
	s.echo.POST("/undercover", s.createFromSetup)
}

// endTurn is the handler of a command that cuts a turn short.
func (s *Server) endTurn(build func(turn int) domain.Command) echo.HandlerFunc {
	return func(c echo.Context) error {
		body, _, err := readJSON[turnBody](c)
		if err == nil && body.Turn == 0 {
			err = s.missingTurn(c)
		}
		if err != nil {
			return err
		}
		return sendResult(c, s.do(c, build(body.Turn)))
	}
}

// missingTurn refuses a command whose retry could not be told from a second
// one. A stranger, or a match with no turn yet, is left to the game to refuse.
func (s *Server) missingTurn(c echo.Context) error {
	return readGame(s, c, func(game *undercover.Game, viewer domain.Viewer) error {
		if !game.Started() || !game.Identify(viewer).Known() {
			return nil
		}
		return domain.BadField("turn", "is missing; send the one from the view, so that a retry cannot act twice")
	})
}

// settingsFields are the host's choices. Those that are left out stay as they are.
type settingsFields struct {
	Judge       *bool             `json:"judge"`
	Spoken      *bool             `json:"spoken"`
	Undercovers undercoverCount   `json:"undercovers"`
	TurnSeconds *int              `json:"turnSeconds"`
	VoteSeconds *int              `json:"voteSeconds"`
	Deck        *string           `json:"deck"`
	Difficulty  *string           `json:"difficulty"`
	Words       *undercover.Words `json:"words"`
}

// undercoverCount tells null, which asks for the recommended number, from a
// field that was left out.
type undercoverCount struct {
	given bool
	count int
}

func (u *undercoverCount) UnmarshalJSON(data []byte) error {
	u.given = true
	if string(data) != "null" && (json.Unmarshal(data, &u.count) != nil || u.count < 1) {
		return domain.BadField("undercovers", "must be from 1 to %d, or null for the recommended number", undercover.MaxUndercovers)
	}
	return nil
}

func (f settingsFields) over(s undercover.Settings) (undercover.Choices, error) {
	override(&s.Judge, f.Judge)
	override(&s.Spoken, f.Spoken)
	override(&s.TurnSeconds, f.TurnSeconds)
	override(&s.VoteSeconds, f.VoteSeconds)
	override(&s.Deck, f.Deck)
	override(&s.Difficulty, f.Difficulty)
	if f.Undercovers.given {
		s.Undercovers = f.Undercovers.count
	}
	if f.Words != nil && f.Judge != nil && !*f.Judge {
		return undercover.Choices{}, domain.BadField("words", "make the host a judge, so judge cannot be false")
	}
	return undercover.Choices{Settings: s, Words: f.Words}, nil
}

func override[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}

type undercoverRequest struct {
	matchFields
	settingsFields
	// These may come with any new match, so that one body can serve both games.
	prizeFields
	RoundSeconds  int  `json:"roundSeconds"`
	ResultSeconds uint `json:"resultSeconds"` // There is no pause for results to set.
}

func (r *undercoverRequest) command(setup match.Setup) (domain.Command, []words.Warning, error) {
	if len(r.Prizes) > 0 {
		return nil, nil, domain.BadField("prizes", "go by rank, and Undercover has no ranks; leave them out")
	}
	if err := undercover.CheckTimer("roundSeconds", r.RoundSeconds); err != nil {
		return nil, nil, err
	}
	choices, err := r.over(undercover.Settings{TurnSeconds: r.RoundSeconds, VoteSeconds: r.RoundSeconds})
	if err != nil {
		return nil, nil, err
	}
	warnings, err := warningsFor(r.Words)
	return undercover.Create{Setup: setup, Choices: choices}, warnings, err
}

type warningsReply struct {
	Warnings []words.Warning `json:"warnings"`
}

// warningsFor returns nil without words, and an empty list for good ones.
func warningsFor(given *undercover.Words) ([]words.Warning, error) {
	if given == nil {
		return nil, nil
	}
	w, err := given.Clean()
	if err != nil {
		return nil, err
	}
	return append([]words.Warning{}, words.Check(w.Normal, w.Undercover)...), nil
}

func checkWords(c echo.Context) error {
	given, _, err := readJSON[undercover.Words](c)
	if err != nil {
		return err
	}
	warnings, err := warningsFor(&given)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, warningsReply{warnings})
}

// lobbySettings returns the settings of the match in the path, if the caller may change them.
func (s *Server) lobbySettings(c echo.Context) (settings undercover.Settings, _ error) {
	err := readGame(s, c, func(game *undercover.Game, viewer domain.Viewer) error {
		if _, err := game.AsHost(viewer); err != nil {
			return err
		}
		settings = game.View(viewer, s.Engine.Now()).(undercover.View).Settings
		return game.InLobby()
	})
	return settings, err
}

func (s *Server) changeSettings(c echo.Context) error {
	body, _, err := readJSON[settingsFields](c)
	if err != nil {
		return err
	}
	settings, err := s.lobbySettings(c)
	if err != nil {
		return err
	}
	choices, err := body.over(settings)
	if err != nil {
		return err
	}
	return s.doWithWords(c, undercover.Configure{Choices: choices}, body.Words)
}

func (s *Server) redeal(c echo.Context) error {
	body, _, err := readJSON[struct {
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

// doWithWords answers a command that may carry a judge's words with their warnings.
func (s *Server) doWithWords(c echo.Context, cmd domain.Command, given *undercover.Words) error {
	warnings, err := warningsFor(given)
	if err != nil {
		return err
	}
	if result := s.do(c, cmd); result.Err != nil || warnings == nil {
		return sendResult(c, result)
	}
	return c.JSON(http.StatusOK, warningsReply{warnings})
}

// rematchFields are the body of a rematch. Only Undercover has any.
type rematchFields struct {
	Words *undercover.Words `json:"words"`
	Lobby bool              `json:"lobby"`
}

func (f rematchFields) command() domain.Command {
	if f == (rematchFields{}) {
		return match.Rematch{}
	}
	return undercover.Rematch{Words: f.Words, Lobby: f.Lobby}
}
