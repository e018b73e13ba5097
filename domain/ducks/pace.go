package ducks

import (
	"cmp"
	"math"
	"time"

	"parlor/domain"
)

// shortestFittedSeconds is as far as a time slot shortens a round.
const shortestFittedSeconds = 5

func seconds(n int) time.Duration { return time.Duration(n) * time.Second }

func (p Pace) check() error {
	switch {
	case p.RoundSeconds < MinRoundSeconds || p.RoundSeconds > MaxRoundSeconds:
		return domain.BadField("roundSeconds", "refusal.roundSecondsRange", "Least", MinRoundSeconds, "Most", MaxRoundSeconds)
	case p.ResultSeconds < 0 || p.ResultSeconds > MaxResultSeconds:
		return domain.BadField("resultSeconds", "refusal.resultSecondsRange", "Most", MaxResultSeconds)
	case p.FinishWithinSeconds != 0 && (p.FinishWithinSeconds < minSlotSeconds || p.FinishWithinSeconds > maxSlotSeconds):
		return domain.BadField("finishWithinSeconds", "refusal.timeSlotRange", "Least", minSlotSeconds, "Most", maxSlotSeconds)
	case p.IdleRoundsOut < 0 || p.IdleRoundsOut > maxIdleRoundsOut:
		return domain.BadField("idleRoundsOut", "refusal.idleRoundsRange", "Most", maxIdleRoundsOut)
	}
	return nil
}

// Over returns a pace with the command's changes.
func (c SetPace) Over(pace Pace) Pace {
	return Pace{
		RoundSeconds:        *cmp.Or(c.RoundSeconds, &pace.RoundSeconds),
		ResultSeconds:       *cmp.Or(c.ResultSeconds, &pace.ResultSeconds),
		FullRounds:          *cmp.Or(c.FullRounds, &pace.FullRounds),
		FinishWithinSeconds: *cmp.Or(c.FinishWithinSeconds, &pace.FinishWithinSeconds),
		IdleRoundsOut:       *cmp.Or(c.IdleRoundsOut, &pace.IdleRoundsOut),
		CueRounds:           *cmp.Or(c.CueRounds, &pace.CueRounds),
	}
}

func (g *Game) setPace(c SetPace, env domain.Env) (domain.Decision, error) {
	host, err := g.Room.AsHost(env.By)
	pace := c.Over(g.pace)
	if err != nil || pace == g.pace {
		return domain.Decision{}, err
	}
	if err := cmp.Or(g.Running(), pace.check()); err != nil {
		return domain.Decision{}, err
	}
	// A slip of the finger here must not hand the prizes to the draw.
	if slot := pace.FinishWithinSeconds; g.Started() && slot != 0 && slot != g.pace.FinishWithinSeconds {
		if played := g.playedAt(env.Now); seconds(slot) <= played {
			return domain.Decision{}, domain.Refuse(domain.Conflict, "refusal.timeSlotPassed", "Seconds", int(played.Seconds()))
		}
	}
	return domain.Emit(&PaceSet{Pace: pace, By: host.Role}), nil
}

// roundsNeeded is how many more rounds are enough for 19 matches in 20 that are played at random.
func roundsNeeded(alive int) float64 { return 4 + 2.9*math.Log(float64(max(1, alive))) }

func (p Pace) shortestRound() int { return min(shortestFittedSeconds, p.RoundSeconds) }

// leastRoom is the time that the shortest round takes with its results.
func (p Pace) leastRoom() time.Duration { return seconds(p.shortestRound() + p.ResultSeconds) }

// fit shares what is left of the time slot among the rounds that may be needed.
// It returns the next one's seconds, and whether it fits at all.
func (p Pace) fit(alive int, left time.Duration) (int, bool) {
	if p.FinishWithinSeconds == 0 {
		return p.RoundSeconds, true
	}
	share := int(left.Seconds()/roundsNeeded(alive)) - p.ResultSeconds
	return min(max(share, p.shortestRound()), p.RoundSeconds), left >= p.leastRoom()
}

// Forecast is how much longer a match is likely to take, without waits for a cue.
type Forecast struct {
	// Rounds and Seconds are enough for 19 matches in 20.
	Rounds, Seconds int
	// RoundSeconds is the next round's length.
	RoundSeconds int
	// SlotSeconds is what is left of the time slot.
	SlotSeconds int
	// Tight says that so many rounds do not fit the time slot.
	Tight bool
}

// Forecast reckons with the players who are alive.
func (g *Game) Forecast(now time.Time) Forecast {
	f, left := Forecast{Rounds: int(math.Round(roundsNeeded(g.alive)))}, g.slotLeft(now)
	f.RoundSeconds, _ = g.pace.fit(g.alive, left)
	f.Seconds = f.Rounds * (g.pace.RoundSeconds + g.pace.ResultSeconds)
	if g.pace.FinishWithinSeconds > 0 {
		f.SlotSeconds = int(left.Seconds())
		f.Seconds, f.Tight = min(f.Seconds, f.SlotSeconds), time.Duration(f.Rounds)*g.pace.leastRoom() > left
	}
	return f
}
