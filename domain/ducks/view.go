package ducks

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"parlor/domain"
	"parlor/domain/match"
)

// View is a match as one viewer sees it. No viewer gets the counts of an open round.
type View struct {
	_ struct{} `schema:"DucksView"`
	match.Header
	Pace
	Round          int     `json:"round" doc:"From 1; 0 before the first"`
	Practice       bool    `json:"practice,omitempty"`
	Alive          int     `json:"alive"`
	Chosen         int     `json:"chosen" doc:"How many of the living have chosen"`
	DrawCommitment string  `json:"drawCommitment" doc:"The hex SHA-256 of drawSeed"`
	DrawSeed       string  `json:"drawSeed,omitempty" doc:"Once finished"`
	Winner         *Named  `json:"winner,omitempty"`
	LastRound      *Result `json:"lastRound,omitempty"`
	// Losing is LastRound.Losing, so that a page needs no rules of its own.
	Losing           map[Option]Cause `json:"losing,omitempty" doc:"Why each option lost lastRound. One that no living player had is judged as if one more had chosen it."`
	ThisRoundSeconds int              `json:"thisRoundSeconds,omitempty" doc:"The open round's length, where that is not roundSeconds"`
	AutoPaused       bool             `json:"autoPaused,omitempty" doc:"The pause came because nobody was choosing"`
	DecidedBy        Decider          `json:"decidedBy,omitempty" doc:"Once finished"`
	OutOfTime        bool             `json:"outOfTime,omitempty" doc:"The time slot led to the draw"`
	Ranked           int              `json:"ranked,omitempty" doc:"Once finished: how many have a rank"`
	// Removed and PrizesPassed tell a player's page when its own standing may have changed.
	Removed      int `json:"removed,omitempty" doc:"How many players the host has removed"`
	PrizesPassed int `json:"prizesPassed,omitempty" doc:"How often a prize was passed on"`
	// Prizes are left out while the match runs, to keep its frames small.
	Prizes []PrizeView `json:"prizes,omitempty" doc:"In the lobby and after the end"`
	You    *You        `json:"you,omitempty"`
	Stage  *Stage      `json:"stage,omitempty" doc:"For the host and the projector"`
}

// Named is a player who is shown by name.
type Named struct {
	_        struct{} `schema:"Named"`
	PlayerID string   `json:"playerId"`
	Name     string   `json:"name"`
	Bot      bool     `json:"bot,omitempty"`
}

// PrizeView is a prize without its secrets. It goes to the ranks From to Rank.
type PrizeView struct {
	From int    `json:"from"`
	Rank int    `json:"rank"`
	Name string `json:"name"`
}

// Status is how a player stands.
type Status string

// The statuses.
const (
	Alive   Status = "alive"
	Ghost   Status = "ghost"
	Winner  Status = "winner"
	Removed Status = "removed"
)

// Enum lists the values, for the API's description.
func (Status) Enum() []string {
	return []string{string(Alive), string(Ghost), string(Winner), string(Removed)}
}

// You is what only a player sees.
type You struct {
	PlayerID string `json:"playerId"`
	Name     string `json:"name"`
	Status   Status `json:"status"`
	// Choice is the player's choice in the view's round.
	Choice *Option `json:"choice" jsonschema:"nullable"`
	// LastChoice is their choice in the last round that closed.
	LastChoice Option `json:"lastChoice,omitempty"`
	Rank       *int   `json:"rank" jsonschema:"nullable" doc:"Once finished"`
	// OutIn is the round that put them out, and OutWith their choice in it,
	// which is empty if they timed out. A ghost who joined late has neither.
	OutIn        int    `json:"outIn,omitempty"`
	OutWith      Option `json:"outWith,omitempty"`
	Streak       int    `json:"streak" doc:"Rounds in a row that a ghost would have survived"`
	Prize        string `json:"prize,omitempty"`
	Claimed      bool   `json:"claimed,omitempty"`
	PassedOn     bool   `json:"passedOn,omitempty" doc:"Their prize went to someone else"`
	IdleRounds   int    `json:"idleRounds,omitempty" doc:"Rounds in a row that a living player has not chosen in"`
	OutIdle      bool   `json:"outIdle,omitempty" doc:"The idle rule put them out"`
	PlayedBefore bool   `json:"playedBefore,omitempty" doc:"They were in the previous match too"`
	Restored     bool   `json:"restored,omitempty" doc:"They are a ghost because the host brought them back after the start"`
}

// Length is how many seconds the open round has.
func (v View) Length() int { return cmp.Or(v.ThisRoundSeconds, v.RoundSeconds) }

// AwaitsCue reports whether the next round waits for the host.
func (v View) AwaitsCue() bool { return v.CueRounds && v.Phase == PhaseResults && !v.Practice }

// Mark implements domain.View.
func (v View) Mark() domain.Mark { return v.MarkAt(strconv.Itoa(v.Round)) }

// View implements domain.Aggregate.
func (g *Game) View(viewer domain.Viewer, now time.Time) domain.View {
	who := g.Identify(viewer)
	v := View{
		Header:         g.Header(who, g.phase, g.timeUpAt(), now),
		Pace:           g.pace,
		Round:          g.round,
		Practice:       g.practice,
		Alive:          g.contenders(now),
		Chosen:         g.counts.Total(),
		DrawCommitment: g.draw.Commitment,
		AutoPaused:     g.Paused && g.autoPaused,
		Removed:        len(g.Seats) - g.Players,
		PrizesPassed:   g.passes,
	}
	if g.phase == PhaseChoosing && !v.Over() && g.roundPace.RoundSeconds != g.pace.RoundSeconds {
		v.ThisRoundSeconds = g.roundPace.RoundSeconds
	}
	if g.Paused && g.phase != PhaseChoosing {
		v.Chosen = 0 // No round is open.
	}
	if g.last != nil {
		last := *g.last
		last.Out = slices.Clone(last.Out)
		v.LastRound = &last
		v.Losing = last.Losing()
	}
	if v.Phase == match.PhaseLobby || v.Over() {
		v.Prizes = g.Prizes()
	}
	if len(g.ranking) > 0 {
		v.DrawSeed = g.draw.Seed
		v.Winner = new(named(g.ranking[0]))
		v.Ranked = len(g.ranking)
		v.DecidedBy = g.decidedBy()
		v.OutOfTime = g.finish.OutOfTime()
	}
	if who.Seat != nil {
		v.You = g.you(who.Seat)
	}
	if who.Screen || who.Runs() {
		v.Stage = g.stage(now)
	}
	return v
}

func named(s *match.Seat) Named { return Named{PlayerID: s.ID, Name: s.Name(), Bot: s.Bot} }

// Prizes lists the prizes by name, which anyone may see.
func (g *Game) Prizes() []PrizeView {
	var views []PrizeView
	from := 1
	for _, p := range g.prizes {
		views = append(views, PrizeView{From: from, Rank: p.Rank, Name: p.title()})
		from = p.Rank + 1
	}
	return views
}

func (p *Prize) title() string {
	if p.Name == "" {
		return "Erased prize"
	}
	return p.Name
}

func (g *Game) you(seat *match.Seat) *You {
	p := &g.players[seat.Index]
	you := &You{
		PlayerID:     seat.ID,
		Name:         seat.Name(),
		Status:       Alive,
		OutIn:        p.out.round(),
		OutWith:      p.out.option(),
		Streak:       int(p.streak),
		Claimed:      p.code != "",
		PassedOn:     p.passed,
		IdleRounds:   int(p.idle),
		OutIdle:      p.outIdle,
		PlayedBefore: seat.PlayedBefore(),
		Restored:     seat.Late && seat.Comeback == match.Restored,
	}
	switch {
	case seat.Removed:
		you.Status = Removed
	case p.ghost:
		you.Status = Ghost
	case p.rank == 1:
		you.Status = Winner
	}
	if choice := p.choiceIn(g.round); choice != "" {
		you.Choice = &choice
	}
	if g.last != nil {
		you.LastChoice = p.choiceIn(g.last.Round)
	}
	if p.rank > 0 {
		you.Rank = new(p.rank)
	}
	if prize := g.prizeFor(p.prize); prize != nil {
		you.Prize = prize.title()
	}
	return you
}
