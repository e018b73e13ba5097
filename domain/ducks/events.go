package ducks

import (
	"slices"
	"strconv"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// Kind describes Ducks to the engine.
var Kind = match.NewKind(rules, newGame,
	domain.Blank[DrawSealed],
	domain.Blank[PaceSet],
	domain.Blank[PrizesOffered],
	domain.Blank[SecretsCarried],
	domain.Blank[RoundOpened],
	domain.Blank[ChoiceMade],
	domain.Blank[RoundClosed],
	domain.Blank[PracticeEnded],
	domain.Blank[MatchFinished],
	domain.Blank[PrizeClaimed],
	domain.Blank[PrizeReleased],
	domain.Blank[PrizePassed],
	domain.Blank[ArrivalsShown],
)

// DrawSealed fixes the draw that breaks ties. The seed is secret until the finish.
type DrawSealed struct {
	Commitment string `json:"commitment"`
	Seed       string `json:"seed,omitempty"`
}

// PaceSet applies from the next round on, but its slot and its cue at once.
type PaceSet struct {
	Pace
	By room.Role `json:"by,omitempty"`
}

// Prize goes to the ranks above the previous prize's, up to and including Rank.
type Prize struct {
	Rank int    `json:"rank"`
	Name string `json:"-"`
	Link string `json:"-"`
	// Secret is one text for whoever wins the prize.
	Secret string `json:"-"`
	// HasSecret tells a reader of the log that the vault has one. The game sets it.
	HasSecret bool `json:"hasSecret,omitempty"`
	// Shared is the host's word that several winners may get Secret. Older logs share it without.
	Shared bool `json:"shared,omitempty"`
	// Secrets, such as game keys, go to one winner each. A prize has these or Secret.
	Secrets []string `json:"-"`
	// SecretCount tells a reader of the log how many of them the vault has. The game sets it.
	SecretCount int `json:"secretCount,omitempty"`
}

// PrizesOffered replaces the prizes. They are in order of rank.
type PrizesOffered struct {
	Prizes []Prize   `json:"prizes"`
	By     room.Role `json:"by,omitempty"`
}

// SecretsCarried brings along the secrets that no winner of an earlier match got,
// for the host to offer again. Here a prize's Rank only numbers it.
type SecretsCarried struct {
	Prizes []Prize `json:"prizes"`
}

// RoundOpened starts the timer of a round. Practice rounds are numbered with
// the others, so that a late move can never be taken for one in a real round.
type RoundOpened struct {
	Round    int  `json:"round"`
	Practice bool `json:"practice,omitempty"`
	// Absent counts those whom a practice round neither waits for nor counts as ducks.
	Absent int `json:"absent,omitempty"`
	// Seconds is the round's length, if the time slot made it shorter than the pace.
	Seconds int       `json:"seconds,omitempty"`
	By      room.Role `json:"by,omitempty"`
}

// ChoiceMade is a choice, or a change of mind. It is secret until its round closes.
type ChoiceMade struct {
	Player string `json:"player"`
	Round  int    `json:"round"`
	Choice Option `json:"choice,omitempty"`
	Ghost  bool   `json:"ghost,omitempty"`
}

// Result is the public outcome of a round.
type Result struct {
	Round int `json:"round"`
	// Counts has those who did not choose among the ducks.
	Counts   Counts   `json:"counts"`
	Out      []Option `json:"out"`
	TimedOut int      `json:"timedOut" doc:"How many of the ducks did not choose"`
	Void     bool     `json:"void,omitempty"`
	Practice bool     `json:"practice,omitempty"`
	IdleOut  int      `json:"idleOut,omitempty" doc:"How many went out only because they had stopped choosing"`
}

// IsOut reports whether an option lost the round.
func (r *Result) IsOut(option Option) bool { return slices.Contains(r.Out, option) }

// RoundClosed records who is out. After a practice round nobody is.
type RoundClosed struct {
	Result
	Eliminated []string `json:"eliminated,omitempty"`
	// EliminatedSeats replaces it in a very large round: see listSeats.
	EliminatedSeats []int `json:"eliminatedSeats,omitempty"`
}

// PracticeEnded goes back to the lobby.
type PracticeEnded struct{}

// MatchFinished ranks every player who started and was not removed, the winner first.
type MatchFinished struct {
	Ranking []string `json:"ranking"`
	// RankedSeats replaces it in a very large match: see listSeats.
	RankedSeats []int `json:"rankedSeats,omitempty"`
	// HadPrizes are those whom the rule of one prize each passes over, in order of rank.
	HadPrizes []string `json:"hadPrizes,omitempty"`
	// IdleLast says that whoever never chose ranks below all who did. Older logs rank without that rule.
	IdleLast bool `json:"idleLast,omitempty"`
	// Draw says that several were still alive, so that the draw picked the winner.
	Draw bool `json:"draw,omitempty"`
	// By is who asked for that. It is empty if the clock did.
	By room.Role `json:"by,omitempty"`
	// Abandoned says that the draw came after a day without activity.
	Abandoned bool `json:"abandoned,omitempty"`
	// Moves is nil for a small match, and in older logs.
	Moves *MoveDigest `json:"moves,omitempty"`
}

// OutOfTime reports whether the draw decided because the time slot ran out.
func (e *MatchFinished) OutOfTime() bool { return e.Draw && e.By == "" && !e.Abandoned }

// PrizeClaimed gives a winner the prize's secrets and a code to show on stage.
type PrizeClaimed struct {
	Player string `json:"player"`
	// Prize is the prize's Rank.
	Prize int    `json:"prize"`
	Code  string `json:"code,omitempty"`
	// Held keeps the secrets back until the host releases them, or the winner opens their ticket.
	Held bool `json:"held,omitempty"`
}

// PrizePassed moves a prize that is unclaimed or held down the standings.
type PrizePassed struct {
	From  string    `json:"from"`
	To    string    `json:"to"`
	Prize int       `json:"prize"`
	By    room.Role `json:"by"`
}

// ArrivalsShown lets the projector name the players as they join, or stops it.
type ArrivalsShown struct {
	Names bool      `json:"names"`
	By    room.Role `json:"by,omitempty"`
}

func (*ArrivalsShown) EventType() string  { return "ArrivalsShown" }
func (*DrawSealed) EventType() string     { return "DrawSealed" }
func (*PaceSet) EventType() string        { return "PaceSet" }
func (*PrizesOffered) EventType() string  { return "PrizesOffered" }
func (*SecretsCarried) EventType() string { return "SecretsCarried" }
func (*RoundOpened) EventType() string    { return "RoundOpened" }
func (*ChoiceMade) EventType() string     { return "ChoiceMade" }
func (*RoundClosed) EventType() string    { return "RoundClosed" }
func (*PracticeEnded) EventType() string  { return "PracticeEnded" }
func (*MatchFinished) EventType() string  { return "MatchFinished" }
func (*PrizeClaimed) EventType() string   { return "PrizeClaimed" }
func (*PrizePassed) EventType() string    { return "PrizePassed" }

func (e *PrizesOffered) Vault() (string, map[string]*string)  { return "", prizeTexts(e.Prizes) }
func (e *SecretsCarried) Vault() (string, map[string]*string) { return "", prizeTexts(e.Prizes) }

func prizeTexts(prizes []Prize) map[string]*string {
	fields := map[string]*string{}
	for i := range prizes {
		prize := &prizes[i]
		rank := strconv.Itoa(prize.Rank)
		fields["name"+rank] = &prize.Name
		fields["link"+rank] = &prize.Link
		if prize.HasSecret {
			fields["secret"+rank] = &prize.Secret
		}
		if len(prize.Secrets) < prize.SecretCount {
			prize.Secrets = make([]string, prize.SecretCount) // The event is being read, and the vault fills these.
		}
		for n := range prize.Secrets {
			fields["secret"+rank+"."+strconv.Itoa(n+1)] = &prize.Secrets[n]
		}
	}
	return fields
}
