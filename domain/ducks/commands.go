package ducks

import (
	"fmt"
	"slices"
	"strings"

	"parlor/domain"
	"parlor/domain/match"
)

// The limits of a match of Ducks.
const (
	maxPlayers        = 100_000
	maxTrustedPlayers = 1_000_000
	MinRoundSeconds   = 2
	MaxRoundSeconds   = 120
	MaxResultSeconds  = 30
	minSlotSeconds    = 15
	maxSlotSeconds    = 7200
	maxIdleRoundsOut  = 10
	// MaxChanges is how often a choice can be changed in one round.
	MaxChanges = 10
	// maxIdleRounds is how many rounds in a row without a choice pause the match.
	maxIdleRounds = 3
)

// The commands of Ducks, beside those of every match.
type (
	// Create is the first command of a match.
	Create struct {
		domain.IsCommand
		match.Setup
		Pace   Pace
		Prizes []Prize
	}
	// SetPace changes the timing of the rounds to come.
	SetPace struct {
		domain.IsCommand
		Patch Patch
	}
	// OfferPrizes replaces the prizes of a match that has not started.
	OfferPrizes struct {
		domain.IsCommand
		Prizes []Prize
		// Shown is the version whose prizes the sender has seen, or 0 to replace whatever is there.
		Shown int64
	}
	// Rematch is a match.Rematch whose match has prizes from the start, in place of any that it would keep.
	Rematch struct {
		match.Rematch
		Prizes []Prize
	}
	// Practice plays one round in the lobby.
	Practice struct{ domain.IsCommand }
	// Cue opens a round that waits for the host.
	Cue struct {
		domain.IsCommand
		Round int
	}
	// FinishNow ends a running match, and lets the draw rank the living.
	FinishNow struct{ domain.IsCommand }
	// ShowArrivals says whether the projector names the players as they join.
	ShowArrivals struct {
		domain.IsCommand
		Names bool
	}
	// Choose is a player's move.
	Choose struct {
		domain.IsCommand
		Round  int
		Choice string
	}
	// Claim takes the prize that a player has won.
	Claim struct{ domain.IsCommand }
	// PassPrize moves a player's unclaimed prize to the best-ranked player without one.
	PassPrize struct {
		domain.IsCommand
		Player string
	}
)

// Decide implements domain.Aggregate. What a command leads to in turn, such as the
// close of a round after its last choice, follows at once through Deadline.
func (g *Game) Decide(cmd domain.Command, env domain.Env) (domain.Decision, error) {
	switch c := cmd.(type) {
	case Choose:
		return g.choose(c, env)
	case Create:
		return g.create(c, env)
	case SetPace:
		return g.setPace(c, env)
	case OfferPrizes:
		return g.offerPrizes(c, env)
	case Practice:
		return g.openPractice(env)
	case Cue:
		return g.cue(c, env)
	case FinishNow:
		return g.finishNow(env)
	case ShowArrivals:
		return g.showArrivals(c, env)
	case Claim:
		return g.claim(env)
	case ReleasePrize:
		return g.releasePrize(c, env)
	case PassPrize:
		return g.passPrize(c, env)
	case domain.Interrupted:
		return g.Interrupt(g.phase != match.PhaseLobby, env.Now), nil
	case match.Start:
		return g.start(env)
	case match.Resume:
		return g.resume(c, env)
	case match.Rematch:
		return g.playAgain(Rematch{Rematch: c}, env)
	case Rematch:
		return g.playAgain(c, env)
	}
	return g.Match.Decide(cmd, env)
}

func (g *Game) create(c Create, env domain.Env) (domain.Decision, error) {
	events, err := g.Create(c.Setup, env)
	if err != nil {
		return domain.Decision{}, err
	}
	if err := c.Pace.check(); err != nil {
		return domain.Decision{}, err
	}
	prizes, err := cleanPrizes(c.Prizes)
	if err != nil {
		return domain.Decision{}, err
	}
	events = append(events, sealDraw(env), &PaceSet{Pace: c.Pace})
	if len(prizes) > 0 {
		events = append(events, &PrizesOffered{Prizes: prizes})
	}
	return domain.Emit(events...), nil
}

func (g *Game) start(env domain.Env) (domain.Decision, error) {
	events, begins, err := g.Start(env)
	if err != nil {
		return domain.Decision{}, err
	}
	if begins {
		events = append(events, g.nextRound("", env.Now))
	}
	return domain.Emit(events...), nil
}

// resume goes straight on to the next round if the pause came between two.
func (g *Game) resume(c match.Resume, env domain.Env) (domain.Decision, error) {
	d, err := g.Match.Decide(c, env)
	if err != nil {
		return domain.Decision{}, err
	}
	resumed := len(d.Events) > 0
	if resumed && g.phase == PhaseResults && !g.awaitsCue() {
		d.Events = append(d.Events, g.nextRound("", env.Now))
	}
	return d, nil
}

// KeepsPrizes reports whether a rematch takes this match's prizes over, as it does after a
// rehearsal or a cancellation. A real game that finished has given its prizes' secrets away.
func (g *Game) KeepsPrizes() bool {
	return len(g.prizes) > 0 && (g.Rehearsal() || g.Ending() == match.Cancelled)
}

func (g *Game) playAgain(c Rematch, env domain.Env) (domain.Decision, error) {
	c.Extra = outline(c.Prizes)
	d, err := g.Match.Decide(c.Rematch, env)
	if err != nil {
		return domain.Decision{}, err
	}
	if d.Next == nil {
		return d, nil
	}
	prizes, err := cleanPrizes(c.Prizes)
	if err != nil {
		return domain.Decision{}, err
	}
	if len(prizes) == 0 && g.KeepsPrizes() {
		prizes = slices.Clone(g.prizes)
	}
	d.Next.Events = append(d.Next.Events, sealDraw(env), &PaceSet{Pace: g.pace})
	if g.namesArrivals {
		d.Next.Events = append(d.Next.Events, &ArrivalsShown{Names: true})
	}
	if len(prizes) > 0 {
		d.Next.Events = append(d.Next.Events, &PrizesOffered{Prizes: prizes})
	}
	if spare := g.spareSecrets(); len(spare) > 0 {
		d.Next.Events = append(d.Next.Events, &SecretsCarried{Prizes: spare})
	}
	return d, nil
}

// outline lists prizes without their links and secrets, the same in whatever order they come.
func outline(prizes []Prize) string {
	lines := make([]string, len(prizes))
	for i, prize := range prizes {
		lines[i] = fmt.Sprintln(prize.Rank, prize.Name)
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}
