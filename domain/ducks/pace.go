package ducks

import (
	"cmp"
	"math"
	"time"

	"parlor/domain"
)

// shortestFittedSeconds is as far as a time slot shortens a round.
const shortestFittedSeconds = 5

// Pace is how a match's rounds are timed.
type Pace struct {
	RoundSeconds  int `json:"roundSeconds"`
	ResultSeconds int `json:"resultSeconds"`
	// FullRounds lets every round run its time, for an audience on a delayed stream.
	FullRounds bool `json:"fullRounds"`
	// FinishWithinSeconds is the time slot, from the start. Zero is none.
	FinishWithinSeconds int `json:"finishWithinSeconds,omitempty"`
	// IdleRoundsOut is how many rounds in a row without a choice put a player out. Zero is never.
	IdleRoundsOut int `json:"idleRoundsOut,omitempty"`
	// CueRounds makes each result stand until the host opens the next round.
	CueRounds bool `json:"cueRounds,omitempty"`
}

// DefaultPace is the pace of a match whose host sets none.
var DefaultPace = Pace{RoundSeconds: 10, ResultSeconds: 3}

// SetPace is the command that changes the timing of the rounds to come. A nil field stays as it is.
type SetPace struct {
	domain.IsCommand
	RoundSeconds        *int  `json:"roundSeconds"`
	ResultSeconds       *int  `json:"resultSeconds"`
	FullRounds          *bool `json:"fullRounds"`
	FinishWithinSeconds *int  `json:"finishWithinSeconds"`
	IdleRoundsOut       *int  `json:"idleRoundsOut"`
	CueRounds           *bool `json:"cueRounds"`
}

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
	if err != nil {
		return domain.Decision{}, err
	}
	pace := c.Over(g.pace)
	if pace == g.pace {
		return domain.Decision{}, nil
	}
	if err := g.Running(); err != nil {
		return domain.Decision{}, err
	}
	if err := pace.check(); err != nil {
		return domain.Decision{}, err
	}
	// A slot that is used up already would end the match at once, and hand the prizes to the draw.
	slot := pace.FinishWithinSeconds
	if g.Started() && slot != 0 && slot != g.pace.FinishWithinSeconds {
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
	length := min(max(share, p.shortestRound()), p.RoundSeconds)
	return length, left >= p.leastRoom()
}

// Forecast is how much longer a match is likely to take, without waits for a cue.
type Forecast struct {
	// Rounds is enough for 19 matches in 20.
	Rounds int
	// Seconds is how long so many rounds take, or the time slot if that is shorter.
	Seconds int
	// RoundSeconds is the next round's length.
	RoundSeconds int
	// SlotSeconds is what is left of the time slot.
	SlotSeconds int
	// Tight says that so many rounds do not fit the time slot.
	Tight bool
}

// Forecast reckons with the players who are alive.
func (g *Game) Forecast(now time.Time) Forecast {
	left := g.slotLeft(now)
	f := Forecast{Rounds: int(math.Round(roundsNeeded(g.alive)))}
	f.RoundSeconds, _ = g.pace.fit(g.alive, left)
	f.Seconds = f.Rounds * (g.pace.RoundSeconds + g.pace.ResultSeconds)
	if g.pace.FinishWithinSeconds > 0 {
		f.SlotSeconds = int(left.Seconds())
		f.Seconds = min(f.Seconds, f.SlotSeconds)
		f.Tight = time.Duration(f.Rounds)*g.pace.leastRoom() > left
	}
	return f
}
