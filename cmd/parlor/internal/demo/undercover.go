package demo

import (
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/eventstore/engine"
	"parlor/eventstore/engine/sim"
)

// These clues are model-written, and vague enough for any word.
var clues = []string{
	"I saw one lately", "everybody knows it", "not for everyone", "hard to miss",
	"my aunt has opinions", "comes in several kinds", "older than you think",
}

func (s *simulation) playUndercover() {
	r := s.startMatch(undercover.Kind, "Undercover", 4+s.random.IntN(7), func(setup match.Setup) domain.Command {
		return undercover.Create{Setup: setup, Choices: undercover.Choices{Settings: undercover.Settings{Judge: true}}}
	})
	for s.Err() == nil {
		v := sim.View[undercover.View](s.Harness, r.ref, r.host)
		s.Time = s.Time.Add(s.between(3*time.Second, 15*time.Second))
		switch v.Phase {
		case undercover.PhaseDescribing:
			clue := undercover.Clue{Round: v.Round, Turn: v.Turn, Text: pick(s, clues)}
			for _, result := range s.Try(engine.Request{To: r.ref, By: r.players[v.Speaker], Command: clue}) {
				if domain.CodeOf(result.Err) != domain.Invalid { // It used the speaker's word, and they try another.
					s.Fail(result.Err)
				}
			}
		case undercover.PhaseVoting:
			s.voteUndercover(r, v)
		default:
			return
		}
	}
}

// voteUndercover casts about half of the missing votes. The judge's view shows the
// roles, so voters lean toward the other side, as if its clues had sounded odd.
func (s *simulation) voteUndercover(r startedMatch, v undercover.View) {
	roles := map[string]undercover.Role{}
	for _, seat := range v.Seats {
		roles[seat.PlayerID] = seat.Role
	}
	var votes []engine.Request
	for _, seat := range v.Seats {
		if !seat.Alive || seat.Voted || s.chance(0.5) {
			continue
		}
		var suspects []string
		for _, id := range v.Candidates {
			if id != seat.PlayerID {
				suspects = append(suspects, id)
			}
			if roles[id] != seat.Role {
				suspects = append(suspects, id)
			}
		}
		vote := undercover.Vote{Round: v.Round, Turn: v.Turn, Target: pick(s, suspects)}
		votes = append(votes, engine.Request{To: r.ref, By: r.players[seat.PlayerID], Command: vote})
	}
	s.Step(votes...)
}
