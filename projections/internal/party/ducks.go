package party

import (
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/ducks/duckstest"
	"parlor/domain/match"
	"parlor/eventstore/engine"
)

var ducksScript = script{
	game: ducks.Kind.Name,
	move: (*Match).playDucks,
	meddling: func(m *Match) []domain.Command {
		return []domain.Command{duckstest.SetPace(`{"resultSeconds": %v}`, m.Rand.IntN(3))}
	},
}

// Ducks creates a match with prizes, which go to the first two.
func (p *Party) Ducks(name string) *Match {
	prizes := []ducks.Prize{{Rank: 2, Name: "Golden egg", Link: "https://example.com/secret-prize"}}
	return p.create(ducks.Kind, ducks.Create{Setup: setup(name), Pace: ducks.DefaultPace, Prizes: prizes})
}

func (m *Match) playDucks() {
	v := m.Public().(ducks.View)
	if v.Phase != ducks.PhaseChoosing {
		m.Send(time.Duration(v.RemainingMs)*time.Millisecond, m.request(Host, match.Resume{}))
		return
	}
	// Some choose twice, and some not at all.
	var moves []engine.Request
	for range 2 * len(m.Players) {
		moves = append(moves, m.request(m.anyone().Viewer, ducks.Choose{Round: v.Round, Choice: string(ducks.Options[m.Rand.IntN(7)%4])}))
	}
	m.Send(1500*time.Millisecond, moves...)
	if now := m.Public().(ducks.View); now.Round == v.Round && now.Phase == ducks.PhaseChoosing {
		m.Send(time.Duration(now.RemainingMs) * time.Millisecond)
	}
}
