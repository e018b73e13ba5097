package ducks

import (
	"time"

	"parlor/domain"
	"parlor/domain/match"
)

// The limits of a match of Ducks.
const (
	maxPlayers       = 100_000
	MinRoundSeconds  = 2
	MaxRoundSeconds  = 120
	MaxResultSeconds = 30
	// MaxChanges is how often a choice can be changed in one round.
	MaxChanges = 10
	// maxIdleRounds is how many rounds in a row without a choice pause the match.
	maxIdleRounds = 3
)

// DefaultPace is the pace of a match whose host sets none.
var DefaultPace = Pace{RoundSeconds: 10, ResultSeconds: 3}

// The commands of Ducks, beside those of every match.
type (
	// Create is the first command of a match.
	Create struct {
		domain.Is
		match.Setup
		Pace   Pace
		Prizes []Prize
	}
	// SetPace changes the timing of the rounds to come. A nil field stays as it is.
	SetPace struct {
		domain.Is
		RoundSeconds, ResultSeconds *int
		FullRounds                  *bool
	}
	// OfferPrizes replaces the prizes of a match that has not started.
	OfferPrizes struct {
		domain.Is
		Prizes []Prize
	}
	// Practice plays one round in the lobby.
	Practice struct{ domain.Is }
	// Choose is a player's move.
	Choose struct {
		domain.Is
		Round  int
		Choice string
	}
	// Claim takes the prize that a player has won.
	Claim struct{ domain.Is }
	// PassPrize moves a player's unclaimed prize to the best-ranked player without one.
	PassPrize struct {
		domain.Is
		Player string
	}
)

// Decide implements domain.Game. What a command leads to in turn, such as the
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
	case Claim:
		return g.claim(env)
	case PassPrize:
		return g.passPrize(c, env)
	case domain.Interrupted:
		return g.Interrupt(g.phase != match.PhaseLobby, env.Now), nil
	case match.Start:
		events, begins, err := g.Start(env)
		if begins {
			events = append(events, g.nextRound())
		}
		return domain.Emit(events...), err
	case match.Resume:
		d, err := g.Match.Decide(c, env)
		if len(d.Events) > 0 && g.phase == PhaseResults {
			d.Events = append(d.Events, g.nextRound())
		}
		return d, err
	case match.Remove:
		events, _, err := g.Remove(c, env)
		return domain.Emit(events...), err
	case match.Rematch:
		return g.playAgain(env)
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
	events = append(events, sealDraw(env), &PaceSet{Pace: c.Pace})
	if len(prizes) > 0 {
		events = append(events, &PrizesOffered{Prizes: prizes})
	}
	return domain.Emit(events...), err
}

// playAgain offers no prizes: their links may be good for one use only.
func (g *Game) playAgain(env domain.Env) (domain.Decision, error) {
	by, err := g.AsHost(env.By)
	if err != nil {
		return domain.Decision{}, err
	}
	d, err := g.Rematch(by, false, env)
	if d.Next != nil {
		d.Next.Events = append(d.Next.Events, sealDraw(env), &PaceSet{Pace: g.pace})
	}
	return d, err
}

func (p Pace) check() error {
	if p.RoundSeconds < MinRoundSeconds || p.RoundSeconds > MaxRoundSeconds {
		return domain.BadField("roundSeconds", "must be from %d to %d", MinRoundSeconds, MaxRoundSeconds)
	}
	if p.ResultSeconds < 0 || p.ResultSeconds > MaxResultSeconds {
		return domain.BadField("resultSeconds", "must be from 0 to %d", MaxResultSeconds)
	}
	return nil
}

// Over returns a pace with the command's changes.
func (c SetPace) Over(pace Pace) Pace {
	if c.RoundSeconds != nil {
		pace.RoundSeconds = *c.RoundSeconds
	}
	if c.ResultSeconds != nil {
		pace.ResultSeconds = *c.ResultSeconds
	}
	if c.FullRounds != nil {
		pace.FullRounds = *c.FullRounds
	}
	return pace
}

func (g *Game) setPace(c SetPace, env domain.Env) (domain.Decision, error) {
	by, err := g.AsHost(env.By)
	pace := c.Over(g.pace)
	if err != nil || pace == g.pace {
		return domain.Decision{}, err
	}
	if err := g.Running(); err != nil {
		return domain.Decision{}, err
	}
	return domain.Emit(&PaceSet{Pace: pace, By: by}), pace.check()
}

func seconds(n int) time.Duration { return time.Duration(n) * time.Second }
