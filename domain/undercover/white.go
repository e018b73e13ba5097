package undercover

import (
	"cmp"
	"slices"

	"parlor/domain"
	"parlor/domain/undercover/words"
)

// Guess is Mr. White's one try at the majority's word. On one phone the host sends it.
type Guess struct {
	domain.IsCommand
	Turn int
	Text string
}

// GuessAsked gives Mr. White, who was voted out, a turn to guess.
type GuessAsked struct {
	Round  int    `json:"round"`
	Turn   int    `json:"turn"`
	Player string `json:"player"`
}

// GuessMade ends Mr. White's turn.
type GuessMade struct {
	Turn   int    `json:"turn"`
	Player string `json:"player"`
	Right  bool   `json:"right,omitempty"`
	Text   string `json:"-"`
}

// GuessMissed ends Mr. White's turn without a guess. Without an actor, time ran out.
type GuessMissed struct {
	Turn   int    `json:"turn"`
	Player string `json:"player"`
	Actor
}

// GuessResult is how Mr. White's turn ended.
type GuessResult string

// The results. A guess is missed when it is skipped or late, or its player is removed.
const (
	Right  GuessResult = "right"
	Wrong  GuessResult = "wrong"
	Missed GuessResult = "missed"
)

// Enum lists the values, for the API's description.
func (GuessResult) Enum() []string {
	return []string{string(Right), string(Wrong), string(Missed)}
}

// GuessView is Mr. White's turn in the present deal.
type GuessView struct {
	Round    int         `json:"round"`
	Turn     int         `json:"turn"`
	PlayerID string      `json:"playerId"`
	Result   GuessResult `json:"result,omitempty" doc:"Absent while he thinks"`
	Text     string      `json:"text,omitempty" doc:"For him and a judge, and for everyone once the match is over"`
	Accepted bool        `json:"accepted,omitempty" doc:"The host gave him his points for a guess that was judged wrong"`
}

// isRightGuess is the one place where a guess is compared with a word: in the guesser's language and the table's.
// What is nearer to the undercover's word is wrong, even where only a plural or a sign tells the two apart.
func (g *Game) isRightGuess(text, language string) bool {
	toNormal := words.Unlike
	toUndercover := words.Unlike
	for _, r := range g.readingsIn(slices.Concat([]string{language}, g.languages)...) {
		toNormal = max(toNormal, words.Compare(text, r.Normal, r.language))
		toUndercover = max(toUndercover, words.Compare(text, r.Undercover, r.language))
	}
	return toNormal != words.Unlike && toNormal >= toUndercover
}

func (g *Game) guessMade(text, language string) *GuessMade {
	return &GuessMade{Turn: g.table.turn, Player: g.table.guesser, Right: g.isRightGuess(text, language), Text: text}
}

func (g *Game) makeGuess(c Guess, env domain.Env) ([]domain.Event, error) {
	player, err := g.guesserFor(env.By)
	if err != nil {
		return nil, err
	}
	text, err := domain.RequiredLine("text", c.Text, MaxClueLength)
	if err != nil {
		return nil, err
	}
	last := g.guess
	repeated := last.PlayerID == player && last.Text == text && (c.Turn == 0 || c.Turn == last.Turn)
	if repeated {
		return nil, nil
	}
	if err := g.checkStep(guessing, c.Turn); err != nil {
		return nil, err
	}
	if player != g.table.guesser {
		return nil, domain.Refuse(domain.Forbidden, "refusal.whiteOnly")
	}
	return []domain.Event{g.guessMade(text, env.By.Language)}, nil
}

// guesserFor is the player for whom a viewer's guess would count.
func (g *Game) guesserFor(v domain.Viewer) (string, error) {
	if g.settings.OnePhone && g.Identify(v).Host {
		return g.guess.PlayerID, nil
	}
	seat, err := g.AsPlayer(v)
	if err != nil {
		return "", err
	}
	return seat.ID, nil
}

func (g *Game) applyGuess(event domain.Event) {
	switch e := event.(type) {
	case *DealOpened:
		g.guess = GuessView{}
	case *GuessAsked:
		g.guess = GuessView{Round: e.Round, Turn: e.Turn, PlayerID: e.Player}
	case *GuessMade:
		g.guess.Text = e.Text
		g.guess.Result = Wrong
		if e.Right {
			g.guess.Result = Right
		}
	default:
		if g.guess.Turn != 0 && g.guess.Result == "" && g.table.step != guessing {
			g.guess.Result = Missed
		}
	}
}

// guessView can withhold the text, because a near miss would give the word away.
func (g *Game) guessView(showText bool) *GuessView {
	v := g.guess
	switch {
	case v.Turn == 0:
		return nil
	case !showText:
		v.Text = ""
	case v.Result == Right || v.Result == Wrong:
		v.Text = cmp.Or(v.Text, Erased)
	}
	return &v
}
