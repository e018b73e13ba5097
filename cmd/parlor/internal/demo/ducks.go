package demo

import (
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/eventstore/engine"
	"parlor/eventstore/engine/sim"
)

func (s *simulation) playDucks() {
	players := 6 + s.random.IntN(1+s.random.IntN(max(1, s.Players)))
	pace := ducks.DefaultPace
	if s.chance(0.4) {
		pace.FinishWithinSeconds = 60 * (1 + s.random.IntN(3))
		pace.IdleRoundsOut = 2
	}
	r := s.startMatch(ducks.Kind, "Ducks", players, func(setup match.Setup) domain.Command {
		return ducks.Create{
			Setup:  setup,
			Pace:   pace,
			Prizes: []ducks.Prize{{Rank: 1, Name: "A golden duck", Link: "https://example.com/duck"}},
		}
	})
	for s.Err() == nil {
		v := sim.View[ducks.View](s.Harness, r.ref, r.host)
		switch v.Phase {
		case match.PhaseFinished:
			return
		case match.PhasePaused:
			s.Step(engine.Request{To: r.ref, By: r.host, Command: match.Resume{}})
		case ducks.PhaseChoosing:
			s.chooseDucks(r, v.Round)
		default:
			s.Advance(time.Duration(v.RemainingMs) * time.Millisecond)
		}
	}
}

// chooseDucks plays a round in a few waves. Some ghosts play on, and a few of
// the living are too slow.
func (s *simulation) chooseDucks(r startedMatch, round int) {
	var waves [4][]engine.Request
	for _, id := range r.ids {
		by := r.players[id]
		you := sim.View[ducks.View](s.Harness, r.ref, by).You
		if you == nil || s.chance(0.04) || you.Status == ducks.Ghost && s.chance(0.7) {
			continue
		}
		choice := []string{"rock", "paper", "scissors", "duck"}[s.weighted(34, 29, 25, 12)]
		wave := s.weighted(3, 4, 2, 1)
		waves[wave] = append(waves[wave], engine.Request{
			To:      r.ref,
			By:      by,
			Command: ducks.Choose{Round: round, Choice: choice},
		})
	}
	for _, wave := range waves {
		s.Time = s.Time.Add(s.between(900*time.Millisecond, 2200*time.Millisecond))
		for _, result := range s.Try(wave...) {
			if domain.CodeOf(result.Err) != domain.Conflict { // A ghost may come after the round has closed.
				s.Fail(result.Err)
			}
		}
		if sim.View[ducks.View](s.Harness, r.ref, r.host).Phase != ducks.PhaseChoosing {
			return
		}
	}
	s.Advance(time.Duration(sim.View[ducks.View](s.Harness, r.ref, r.host).RemainingMs) * time.Millisecond)
}
