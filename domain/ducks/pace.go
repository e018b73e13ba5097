package ducks

import (
	"encoding/json"
	"fmt"
	"math"
	"time"

	"parlor/domain"
)

// shortestFittedSeconds is as far as a time slot shortens a round.
const shortestFittedSeconds = 5

// Pace is how a match's rounds are timed. The API, the forms and the log all take their fields from it.
type Pace struct {
	_             struct{} `schema:"Pace"`
	RoundSeconds  int      `json:"roundSeconds" jsonschema:"minimum=2,maximum=120" doc:"Without it, 10"`
	ResultSeconds int      `json:"resultSeconds" jsonschema:"minimum=0,maximum=30" doc:"Without it, 3"`
	// FullRounds is for an audience on a delayed stream.
	FullRounds bool `json:"fullRounds" doc:"Never close a round early"`
	// FinishWithinSeconds counts from the start.
	FinishWithinSeconds int  `json:"finishWithinSeconds,omitempty" jsonschema:"minimum=0,maximum=7200" doc:"The time slot, from 15 seconds; 0 is none"`
	IdleRoundsOut       int  `json:"idleRoundsOut,omitempty" jsonschema:"minimum=0,maximum=10" doc:"Rounds in a row without a choice that put a player out; 0 is never"`
	CueRounds           bool `json:"cueRounds,omitempty" doc:"Each result stands until /next opens the next round"`
}

// DefaultPace is the pace of a match whose host sets none.
var DefaultPace = Pace{RoundSeconds: 10, ResultSeconds: 3}

// Patch is a JSON object with some of Pace's fields. One that is absent or null stays as it is.
type Patch []byte

// Over returns a pace with the patch's changes.
func (p Patch) Over(pace Pace) (Pace, error) {
	if len(p) == 0 {
		return pace, nil
	}
	if err := json.Unmarshal(p, &pace); err != nil {
		return Pace{}, fmt.Errorf("patching the pace: %w", err)
	}
	return pace, nil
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

func (g *Game) setPace(c SetPace, env domain.Env) (domain.Decision, error) {
	host, err := g.Room.AsHost(env.By)
	if err != nil {
		return domain.Decision{}, err
	}
	pace, err := c.Patch.Over(g.pace)
	if err != nil {
		return domain.Decision{}, err
	}
	if pace == g.pace {
		return domain.Decision{}, nil
	}
	if err := g.CheckNotOver(); err != nil {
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
	// OpenSeconds is how much longer the time slot lets a round open. The match can end soon after.
	OpenSeconds int
	// Tight says that so many rounds do not fit the time slot.
	Tight bool
}

// Forecast reckons with the players who are alive.
func (g *Game) Forecast(now time.Time) Forecast {
	left := g.slotLeft(now)
	f := Forecast{Rounds: int(math.Round(roundsNeeded(g.contenders(now))))}
	f.RoundSeconds, _ = g.pace.fit(g.contenders(now), left)
	f.Seconds = f.Rounds * (g.pace.RoundSeconds + g.pace.ResultSeconds)
	if g.pace.FinishWithinSeconds > 0 {
		f.OpenSeconds = max(0, int((left - g.pace.leastRoom()).Seconds()))
		f.Seconds = min(f.Seconds, int(left.Seconds()))
		f.Tight = time.Duration(f.Rounds)*g.pace.leastRoom() > left
	}
	return f
}
