package undercover

import (
	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// Kind describes Undercover to the engine.
var Kind = match.NewKind(rules, func(m match.Match) match.Game { return newGame(m) },
	domain.Blank[SettingsChosen],
	domain.Blank[WordsSupplied],
	domain.Blank[DeckSupplied],
	domain.Blank[DeckPassedOn],
	domain.Blank[HostSeated],
	domain.Blank[RoomCarried],
	domain.Blank[DealOpened],
	domain.Blank[WordsChosen],
	domain.Blank[WordDealt],
	domain.Blank[RoundOpened],
	domain.Blank[ClueAsked],
	domain.Blank[ClueGiven],
	domain.Blank[TurnSkipped],
	domain.Blank[ClueStruck],
	domain.Blank[BallotOpened],
	domain.Blank[VoteCast],
	domain.Blank[BallotClosed],
	domain.Blank[RoundClosed],
	domain.Blank[PlayerDropped],
	domain.Blank[MatchFinished],
	domain.Blank[CategoriesChosen],
	domain.Blank[CluesEnded],
	domain.Blank[PlayersLeftOut],
	domain.Blank[PlayerReturned],
	domain.Blank[GuessAsked],
	domain.Blank[GuessMade],
	domain.Blank[GuessMissed],
	domain.Blank[WordShown],
	domain.Blank[PhonePassed],
	domain.Blank[VoteCalled],
	domain.Blank[SuspectNamed],
	domain.Blank[GuessAccepted],
	domain.Blank[EveningEnded],
)

// Role is a player's side.
type Role string

// The roles. Mr. White has no word, and is on the undercover's side unless he guesses the majority's.
const (
	Normal     Role = "normal"
	Undercover Role = "undercover"
	White      Role = "white"
)

// Enum lists the values, for the API's description.
func (Role) Enum() []string {
	return []string{string(Normal), string(Undercover), string(White)}
}

// SettingsChosen sets how the match is played. Without a judge, it also
// withdraws any words that were supplied.
type SettingsChosen struct {
	Settings
	By room.Role `json:"by,omitempty"`
}

// WordsSupplied holds a judge's words until the deal.
type WordsSupplied struct {
	Normal     string `json:"-"`
	Undercover string `json:"-"`
}

// DeckSupplied replaces the host's own deck, and wipes the old one from the vault.
type DeckSupplied struct {
	Size int `json:"size"`
	// By is empty for a deck that came over from the previous match.
	By    room.Role `json:"by,omitempty"`
	Pairs string    `json:"-"`
}

// DeckPassedOn wipes the host's deck from a match whose rematch now holds it,
// so that a room stores its deck once however long it plays.
type DeckPassedOn struct{}

// HostSeated marks the seat that the host plays from.
type HostSeated struct {
	Player string `json:"player"`
}

// RoomCarried is what a rematch inherits from the room's earlier matches.
type RoomCarried struct {
	Scores map[string]int `json:"scores,omitempty"`
	// Used lists, for each deck, the places of the pairs that were dealt.
	Used map[string][]int `json:"used,omitempty"`
}

// DealOpened begins play. From the second on it is a redeal, which voids all
// rounds so far: everyone is alive again and rounds count from 1. Turns go on.
type DealOpened struct {
	Deal int `json:"deal"`
	// Order is the speaking order of everyone who plays.
	Order       []string `json:"order"`
	Undercovers int      `json:"undercovers"`
	// White says that Mr. White is dealt too.
	White bool `json:"white,omitempty"`
	Actor
}

// WordsChosen fixes a deal's two words.
type WordsChosen struct {
	// Deck is empty for a judge's words. Place is the pair's index in it.
	Deck  string `json:"deck,omitempty"`
	Place int    `json:"place,omitempty"`
	// Reshuffled says that the deck was used up, and is whole again.
	Reshuffled bool   `json:"reshuffled,omitempty"`
	Normal     string `json:"-"`
	Undercover string `json:"-"`
	// Category and Difficulty are the pair's, if its deck gave them.
	Category   string `json:"-"`
	Difficulty string `json:"difficulty,omitempty"`
	// Translations has a line for each language of the deck: its tag and the two words, with tabs between.
	Translations string `json:"-"`
}

// WordDealt gives a player the word of one side. A deal has one for each
// player, in the speaking order, which says nothing about roles.
type WordDealt struct {
	Player string `json:"player"`
	Role   Role   `json:"role"`
	// Standby is, in a deal with Mr. White, a secret rank from 1 that all the others have.
	// It picks who gives the first clue if the first speaker does not.
	Standby int `json:"standby,omitempty"`
}

// RoundOpened begins a round of clues.
type RoundOpened struct {
	Round int `json:"round"`
}

// ClueAsked makes a player the speaker.
type ClueAsked struct {
	Round  int    `json:"round"`
	Turn   int    `json:"turn"`
	Player string `json:"player"`
	// TieBreak marks a turn after the round's first ballot was tied.
	TieBreak bool `json:"tieBreak,omitempty"`
}

// ClueGiven ends a turn. A spoken clue has no text.
type ClueGiven struct {
	Round  int    `json:"round"`
	Turn   int    `json:"turn"`
	Player string `json:"player"`
	Spoken bool   `json:"spoken,omitempty"`
	Text   string `json:"-"`
	// Language is the translation that the player reads, if the deal has any.
	Language string `json:"language,omitempty"`
}

// TurnSkipped ends a turn without a clue. Without an actor, time ran out.
type TurnSkipped struct {
	Round  int    `json:"round"`
	Turn   int    `json:"turn"`
	Player string `json:"player"`
	Actor
}

// CluesEnded moves a spoken game on to the vote: whoever had no turn yet has spoken without one.
type CluesEnded struct {
	Round int `json:"round"`
	Turn  int `json:"turn"`
	Actor
}

// ClueStruck takes back the clue of a turn.
type ClueStruck struct {
	Turn   int    `json:"turn"`
	Player string `json:"player"`
	// Again gives the player another turn, and voids an open ballot. It is set
	// for a living player's clue in the current round.
	Again bool      `json:"again,omitempty"`
	By    room.Role `json:"by"`
}

// BallotOpened begins a vote. A ballot that a strike, a removal or a redeal
// interrupts is never closed, and its votes do not count.
type BallotOpened struct {
	Round int `json:"round"`
	Turn  int `json:"turn"`
	// Ballot is 1, or 2 for the vote after a tie.
	Ballot     int      `json:"ballot"`
	Candidates []string `json:"candidates"`
}

// VoteCast is one player's vote in the ballot of this turn.
type VoteCast struct {
	Round  int    `json:"round"`
	Turn   int    `json:"turn"`
	Player string `json:"player"`
	Target string `json:"target"`
	// Language is the translation that the player reads, if the deal has any.
	Language string `json:"language,omitempty"`
}

// BallotClosed counts the votes, and makes them public.
type BallotClosed struct {
	Round  int `json:"round"`
	Turn   int `json:"turn"`
	Ballot int `json:"ballot"`
	// Counts has the votes for each player who got any.
	Counts map[string]int `json:"counts,omitempty"`
	// Leaders have the most votes: nobody if there were none, several in a tie.
	Leaders []string `json:"leaders,omitempty"`
	// Missing is how many had not voted. If there are any and no actor, time ran out.
	Missing int `json:"missing,omitempty"`
	Actor
}

// RoundClosed says who is out, if anyone, and reveals their role.
type RoundClosed struct {
	Round int    `json:"round"`
	Out   string `json:"out,omitempty"`
	Role  Role   `json:"role,omitempty"`
}

// PlayerDropped takes a removed player out of play, and reveals their role.
type PlayerDropped struct {
	Round  int    `json:"round"`
	Player string `json:"player"`
	Role   Role   `json:"role"`
}

// Outcome says which rule ended a match.
type Outcome string

// The outcomes, in the order in which they are checked.
const (
	WhiteGuessed     Outcome = "white guessed"
	NoUndercoverLeft Outcome = "no undercover left"
	FinalThree       Outcome = "final three"
	NoNormalLeft     Outcome = "no normal left"
	Stalemate        Outcome = "stalemate"
)

// Enum lists the values, for the API's description.
func (Outcome) Enum() []string {
	return []string{string(WhiteGuessed), string(NoUndercoverLeft), string(FinalThree), string(NoNormalLeft), string(Stalemate)}
}

// MatchFinished ends a match. A stalemate has no winner.
type MatchFinished struct {
	Outcome Outcome `json:"outcome"`
	Winner  Role    `json:"winner,omitempty"`
	// Winners are the winning side, living or out but not removed. Each gets Points.
	Winners []string `json:"winners,omitempty"`
	Points  int      `json:"points,omitempty"`
}

// The vault subjects of a match's words, the host's deck and the chosen categories.
const (
	wordsSubject      = "words"
	deckSubject       = "deck"
	categoriesSubject = "categories"
)

func (*SettingsChosen) EventType() string   { return "SettingsChosen" }
func (*WordsSupplied) EventType() string    { return "WordsSupplied" }
func (*DeckSupplied) EventType() string     { return "DeckSupplied" }
func (*DeckPassedOn) EventType() string     { return "DeckPassedOn" }
func (*HostSeated) EventType() string       { return "HostSeated" }
func (*RoomCarried) EventType() string      { return "RoomCarried" }
func (*DealOpened) EventType() string       { return "DealOpened" }
func (*WordsChosen) EventType() string      { return "WordsChosen" }
func (*WordDealt) EventType() string        { return "WordDealt" }
func (*RoundOpened) EventType() string      { return "RoundOpened" }
func (*ClueAsked) EventType() string        { return "ClueAsked" }
func (*ClueGiven) EventType() string        { return "ClueGiven" }
func (*TurnSkipped) EventType() string      { return "TurnSkipped" }
func (*ClueStruck) EventType() string       { return "ClueStruck" }
func (*BallotOpened) EventType() string     { return "BallotOpened" }
func (*VoteCast) EventType() string         { return "VoteCast" }
func (*BallotClosed) EventType() string     { return "BallotClosed" }
func (*RoundClosed) EventType() string      { return "RoundClosed" }
func (*PlayerDropped) EventType() string    { return "PlayerDropped" }
func (*MatchFinished) EventType() string    { return "MatchFinished" }
func (*CategoriesChosen) EventType() string { return "CategoriesChosen" }
func (*CluesEnded) EventType() string       { return "CluesEnded" }
func (*PlayersLeftOut) EventType() string   { return "PlayersLeftOut" }
func (*PlayerReturned) EventType() string   { return "PlayerReturned" }
func (*GuessAsked) EventType() string       { return "GuessAsked" }
func (*GuessMade) EventType() string        { return "GuessMade" }
func (*GuessMissed) EventType() string      { return "GuessMissed" }
func (*WordShown) EventType() string        { return "WordShown" }
func (*PhonePassed) EventType() string      { return "PhonePassed" }
func (*VoteCalled) EventType() string       { return "VoteCalled" }
func (*SuspectNamed) EventType() string     { return "SuspectNamed" }
func (*GuessAccepted) EventType() string    { return "GuessAccepted" }
func (*EveningEnded) EventType() string     { return "EveningEnded" }

func (e *WordsSupplied) Vault() (string, map[string]*string) {
	return wordsSubject, map[string]*string{"normal": &e.Normal, "undercover": &e.Undercover}
}

func (e *WordsChosen) Vault() (string, map[string]*string) {
	return wordsSubject, map[string]*string{
		"normal":       &e.Normal,
		"undercover":   &e.Undercover,
		"category":     &e.Category,
		"translations": &e.Translations,
	}
}

func (e *CategoriesChosen) Vault() (string, map[string]*string) {
	return categoriesSubject, map[string]*string{"names": &e.Names}
}

func (e *GuessMade) Vault() (string, map[string]*string) {
	return room.TextsOf(e.Player), map[string]*string{"text": &e.Text}
}

func (e *DeckSupplied) Vault() (string, map[string]*string) {
	return deckSubject, map[string]*string{"pairs": &e.Pairs}
}

func (e *ClueGiven) Vault() (string, map[string]*string) {
	return room.TextsOf(e.Player), map[string]*string{"text": &e.Text}
}

func (*DeckSupplied) Erases() domain.Erasure { return domain.Wipe(deckSubject) }
func (*DeckPassedOn) Erases() domain.Erasure { return domain.Wipe(deckSubject) }
