package undercover

import (
	"cmp"
	"slices"
	"strings"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/domain/undercover/words"
)

// Settings are the host's choices. The zero value is a game with typed clues,
// no timers and no judge, dealt from the English deck. The API's bodies, its description
// and the set-up form all take their fields from here.
type Settings struct {
	_           struct{}   `schema:"UndercoverSettings"`
	Judge       bool       `json:"judge" doc:"The host sees everything and does not play. Without it, false"`
	Spoken      bool       `json:"spoken" doc:"Without it, false"`
	Undercovers Count      `json:"undercovers,omitempty" jsonschema:"nullable,minimum=1,maximum=14" doc:"Null or absent for the recommended number"`
	TurnSeconds int        `json:"turnSeconds" doc:"From 2 to 600; 0 for no timer. Without it, 0"`
	VoteSeconds int        `json:"voteSeconds" doc:"From 2 to 600; 0 for no timer. Without it, 0"`
	Deck        string     `json:"deck" jsonschema:"enum=english,enum=chinese,enum=world,enum=custom" doc:"Without it, english"`
	Difficulty  string     `json:"difficulty,omitempty" jsonschema:"enum=,enum=easy,enum=medium,enum=hard" doc:"The pairs that are dealt first"`
	Categories  Categories `json:"categories,omitempty" doc:"Those of the deck that are dealt first; empty for all"`
	MrWhite     bool       `json:"mrWhite,omitempty" doc:"Adds a hidden player without a word; from five players"`
	OnePhone    bool       `json:"onePhone,omitempty" doc:"Everyone shares the host's phone. It means spoken clues, and no judge, bots or timers."`
}

// Words are the two words of a deal.
type Words struct {
	_          struct{} `schema:"Words"`
	Normal     string   `json:"normal" jsonschema:"required,maxLength=40"`
	Undercover string   `json:"undercover" jsonschema:"required,maxLength=40"`
}

// Choices are all that a host sets before the deal.
type Choices struct {
	Settings Settings
	// Words, if given, make the host a judge.
	Words *Words
	// Deck, if given, becomes the deck to deal from.
	Deck *Deck
}

// recommended is the default number of undercovers among so many players.
func recommended(players int) int {
	switch {
	case players < 8:
		return 1
	case players < 10:
		return 2
	case players < 14:
		return 3
	}
	return 4
}

// undercoversAmong is the number to deal: the host's, as far as the players allow it.
func (s Settings) undercoversAmong(players int) int {
	most := (players - 1) / 2
	if s.whiteAmong(players) {
		most--
	}
	return max(1, min(cmp.Or(int(s.Undercovers), recommended(players)), most))
}

// whiteAmong reports whether Mr. White is dealt: if he is wanted, and there is room for him.
func (s Settings) whiteAmong(players int) bool { return s.MrWhite && players >= fewestWithWhite }

// fewestPlayers is how many it takes to keep the hidden players below half.
func (s Settings) fewestPlayers() int {
	hidden := max(1, int(s.Undercovers))
	if s.MrWhite {
		hidden++
	}
	return 2*hidden + 1
}

func (s Settings) checkPlayers(players int) error {
	switch {
	case players < MinPlayers:
		return domain.Refuse(domain.Conflict, "refusal.tooFewPlayers", "Least", MinPlayers, "Number", players)
	case players < s.fewestPlayers() && s.MrWhite:
		return domain.Refuse(domain.Conflict, "refusal.tooFewForWhite", "Least", s.fewestPlayers(), "Number", players)
	case players < s.fewestPlayers():
		return domain.Refuse(domain.Conflict, "refusal.tooFewForUndercovers",
			"Undercovers", int(s.Undercovers), "Least", s.fewestPlayers(), "Number", players)
	}
	return nil
}

func (s Settings) clean(hasDeck bool) (Settings, error) {
	s.Deck = cmp.Or(strings.ToLower(strings.TrimSpace(s.Deck)), defaultDeck)
	s.Difficulty = strings.ToLower(strings.TrimSpace(s.Difficulty))
	s.Spoken = s.Spoken || s.OnePhone
	_, builtIn := words.BuiltIn(s.Deck)
	switch {
	case s.Undercovers < 0 || s.Undercovers > MaxUndercovers:
		return Settings{}, domain.BadField("undercovers", "refusal.undercoversRange", "Most", MaxUndercovers)
	case s.fewestPlayers() > MaxPlayers:
		return Settings{}, domain.BadField("undercovers", "refusal.undercoversRangeWithWhite", "Most", MaxUndercovers-1)
	case s.OnePhone && s.Judge:
		return Settings{}, domain.BadField("onePhone", "refusal.onePhoneWithJudge")
	case s.Deck == customDeck && !hasDeck:
		return Settings{}, domain.BadField("deck", "api.customDeckEmpty")
	case s.Deck != customDeck && !builtIn:
		return Settings{}, domain.BadField("deck", "api.badDeck", "Text", words.World)
	case s.Difficulty != "" && s.Difficulty != words.Easy && s.Difficulty != words.Medium && s.Difficulty != words.Hard:
		return Settings{}, domain.BadField("difficulty", "api.badDifficulty")
	}
	if err := cmp.Or(CheckTimer("turnSeconds", s.TurnSeconds), CheckTimer("voteSeconds", s.VoteSeconds)); err != nil {
		return Settings{}, err
	}
	return s, nil
}

// CheckTimer refuses a length that no timer can have.
func CheckTimer(field string, seconds int) error {
	if seconds != 0 && (seconds < MinTimerSeconds || seconds > MaxTimerSeconds) {
		return domain.BadField(field, "refusal.timerRange", "Least", MinTimerSeconds, "Most", MaxTimerSeconds)
	}
	return nil
}

// Clean tidies a judge's words. It refuses an empty word and two equal ones.
func (w Words) Clean() (Words, error) {
	normal, err := domain.RequiredLine("words.normal", w.Normal, words.MaxWordLength)
	if err != nil {
		return Words{}, err
	}
	undercover, err := domain.RequiredLine("words.undercover", w.Undercover, words.MaxWordLength)
	if err != nil {
		return Words{}, err
	}
	if domain.Fold(normal) == domain.Fold(undercover) {
		return Words{}, domain.BadField("words", "refusal.wordsSame")
	}
	return Words{Normal: normal, Undercover: undercover}, nil
}

func (w Words) of(role Role) string {
	switch role {
	case Normal:
		return w.Normal
	case Undercover:
		return w.Undercover
	default:
		return ""
	}
}

// changeChoices returns the events that turn the present choices into these.
func (g *Game) changeChoices(c Choices, by room.Role) ([]domain.Event, error) {
	var events []domain.Event
	if c.Deck != nil {
		c.Settings.Deck = customDeck
		if *c.Deck != g.deck {
			events = append(events, &DeckSupplied{Size: c.Deck.size, By: by, Pairs: c.Deck.lines})
		}
	}
	c.Settings.Judge = c.Settings.Judge || c.Words != nil
	own := cmp.Or(c.Deck, &g.deck)
	settings, err := c.Settings.clean(own.size > 0)
	if err != nil {
		return nil, err
	}
	settings.Categories, err = g.cleanCategories(settings, *own)
	if err != nil {
		return nil, err
	}
	events = append(events, settingsEvents(g.settings, SettingsChosen{Settings: settings, By: by})...)
	if c.Words == nil {
		return events, nil
	}
	supplied, err := c.Words.Clean()
	if err != nil {
		return nil, err
	}
	if g.supplied == nil || supplied != *g.supplied {
		events = append(events, &WordsSupplied{Normal: supplied.Normal, Undercover: supplied.Undercover})
	}
	return events, nil
}

func (g *Game) configure(c Configure, env domain.Env) ([]domain.Event, error) {
	host, err := g.Room.AsHost(env.By)
	if err != nil {
		return nil, err
	}
	if err := g.CheckInLobby(); err != nil {
		return nil, err
	}
	settings, err := c.Patch.Over(g.settings, c.Words)
	if err != nil {
		return nil, err
	}
	if c.Words != nil && host.Role != room.ByHost {
		return nil, errJudgeOnly
	}
	senderPlays := host.Role == room.ByHost && seated(g.Identify(env.By).Seat)
	hostPlays := senderPlays || seated(g.Seat(g.hostPlayer))
	if settings.Judge && hostPlays {
		return nil, domain.Refuse(domain.Conflict, "refusal.judgeHasSeat")
	}
	if settings.OnePhone && slices.ContainsFunc(g.Seats, func(s *match.Seat) bool { return s.Bot && !s.Removed }) {
		return nil, errPhoneBots
	}
	return g.changeChoices(Choices{Settings: settings, Words: c.Words, Deck: c.Deck}, host.Role)
}

// errJudgeOnly also keeps the admin from testing guesses against the words.
var errJudgeOnly = domain.Refuse(domain.Forbidden, "api.judgeOnly")

func seated(s *match.Seat) bool { return s != nil && !s.Removed }
