package party

import (
	"fmt"
	"time"

	"parlor/domain"
	"parlor/domain/undercover"
	"parlor/eventstore/engine"
)

var undercoverScript = script{
	game: undercover.Kind.Name,
	move: (*Match).playUndercover,
	meddling: func(*Match) []domain.Command {
		return []domain.Command{
			undercover.Skip{}, undercover.Strike{}, undercover.CloseVote{},
			undercover.Redeal{Words: &undercover.Words{Normal: "comet", Undercover: "meteor"}},
		}
	},
}

// Undercover creates a match whose judge has supplied two words.
func (p *Party) Undercover(name, normal, other string) *Match {
	words := &undercover.Words{Normal: normal, Undercover: other}
	return p.create(undercover.Kind, undercover.Create{Setup: setup(name), Choices: undercover.Choices{Words: words}})
}

func (m *Match) playUndercover() {
	v := m.Public().(undercover.View)
	var moves []engine.Request
	for _, p := range m.Players {
		if v.Phase == undercover.PhaseVoting {
			moves = append(moves, m.request(p.Viewer, undercover.Vote{Round: v.Round, Turn: v.Turn, Target: v.Candidates[m.Rand.IntN(len(v.Candidates))]}))
		} else if p.ID == v.Speaker {
			moves = append(moves, m.request(p.Viewer, undercover.Clue{Round: v.Round, Turn: v.Turn, Text: fmt.Sprintf("hint %d", v.Turn)}))
		}
	}
	m.Send(time.Second, moves...)
}
