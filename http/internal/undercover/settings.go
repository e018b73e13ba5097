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

// settingsFields are the host's choices. Those that are left out stay as they are.
type settingsFields struct {
	Judge       *bool                  `json:"judge"`
	Spoken      *bool                  `json:"spoken"`
	Undercovers undercoverCount        `json:"undercovers"`
	TurnSeconds *int                   `json:"turnSeconds"`
	VoteSeconds *int                   `json:"voteSeconds"`
	Deck        *string                `json:"deck"`
	Difficulty  *string                `json:"difficulty"`
	Categories  *undercover.Categories `json:"categories"`
	MrWhite     *bool                  `json:"mrWhite"`
	OnePhone    *bool                  `json:"onePhone"`
	Words       *undercover.Words      `json:"words"`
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
		return domain.BadField("undercovers", "api.undercoversRangeOrNull", "Most", undercover.MaxUndercovers)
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
	override(&s.Categories, f.Categories)
	override(&s.MrWhite, f.MrWhite)
	override(&s.OnePhone, f.OnePhone)
	if f.Undercovers.given {
		s.Undercovers = f.Undercovers.count
	}
	if f.Words != nil && f.Judge != nil && !*f.Judge {
		return undercover.Choices{}, domain.BadField("words", "api.wordsNeedJudge")
	}
	return undercover.Choices{Settings: s, Words: f.Words}, nil
}

func override[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}

type request struct {
	lobby.MatchFields
	settingsFields
	// Names are the players of a game on one phone, which is then dealt at once.
	Names []string `json:"names"`
	// These may come with any new match, so that one body can serve both games.
	Prizes        map[string]json.RawMessage `json:"prizes"`
	RoundSeconds  int                        `json:"roundSeconds"`
	ResultSeconds uint                       `json:"resultSeconds"` // There is no pause for results to set.
}

// Command implements lobby.Request.
func (r *request) Command(setup match.Setup) (domain.Command, json.RawMessage, error) {
	if len(r.Prizes) > 0 {
		return nil, nil, domain.BadField("prizes", "api.undercoverHasNoRanks")
	}
	if err := undercover.CheckTimer("roundSeconds", r.RoundSeconds); err != nil {
		return nil, nil, err
	}
	choices, err := r.over(undercover.Settings{TurnSeconds: r.RoundSeconds, VoteSeconds: r.RoundSeconds})
	if err != nil {
		return nil, nil, err
	}
	create := undercover.Create{Setup: setup, Choices: choices}
	switch {
	case r.Names != nil && !choices.Settings.OnePhone:
		return nil, nil, domain.BadField("names", "api.namesNeedOnePhone")
	case r.Names != nil:
		return undercover.CreateOnePhone{Create: create, Names: r.Names}, nil, nil
	}
	warnings, err := warningsFor(r.Words)
	return create, warnings, err
}

// lobbySettings returns the settings of the match in the path, if the caller may change them.
func (s *server) lobbySettings(c echo.Context) (settings undercover.Settings, _ error) {
	err := lobby.ReadGame(s.Lobby, c, func(game *undercover.Game, viewer domain.Viewer) error {
		if _, err := game.Room.AsHost(viewer); err != nil {
			return err
		}
		settings = game.View(viewer, s.Engine.Now()).(undercover.View).Settings
		return game.InLobby()
	})
	return settings, err
}

func (s *server) changeSettings(c echo.Context) error {
	body, _, err := web.ReadJSON[settingsFields](c)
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
