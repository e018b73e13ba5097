package party

import (
	"fmt"
	"time"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/eventstore/engine"
)

// Play starts a match and plays it to its end at random. A meddling host also
// pauses, removes, strikes and so on, and the server is sometimes interrupted.
func (m *Match) Play(meddling bool) *Match {
	m.t.Helper()
	m.Run(match.Start{})
	for turns := 0; !m.Public().Head().Over(); turns++ {
		if turns > 2000 {
			m.t.Fatal("the match does not end")
		}
		if meddling && m.Rand.IntN(4) == 0 {
			m.meddle()
		}
		switch v := m.Public().(type) {
		case ducks.View:
			m.playDucks(v)
		case undercover.View:
			m.playUndercover(v)
		}
	}
	return m
}

func (m *Match) anyone() Player { return m.Players[m.Rand.IntN(len(m.Players))] }

func (m *Match) meddle() {
	commands := []domain.Command{
		match.Pause{}, match.Lock{Locked: m.Rand.IntN(2) == 0}, match.ReplaceCode{}, match.Remove{Player: m.anyone().ID},
		ducks.SetPace{ResultSeconds: new(m.Rand.IntN(3))}, undercover.Skip{}, undercover.Strike{}, undercover.CloseVote{},
		undercover.Redeal{Words: &undercover.Words{Normal: "comet", Undercover: "meteor"}},
	}
	if m.Rand.IntN(len(commands)) == 0 {
		m.Interrupt()
	}
	m.Send(time.Second, m.request(Host, commands[m.Rand.IntN(len(commands))]), m.request(Admin, match.Resume{}))
}

func (m *Match) playDucks(v ducks.View) {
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

func (m *Match) playUndercover(v undercover.View) {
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

// Member is the viewer of one of Democracy's members, counted from 0.
func Member(i int) domain.Viewer { return domain.Viewer{Account: fmt.Sprintf("ACCOUNT%06d", i)} }

// Democracy opens the first season, and plays some days with so many members.
// The last day is left open, with its votes cast.
func (p *Party) Democracy(members, days int) {
	p.t.Helper()
	p.must(engine.OrNew(democracy.Kind, democracy.StreamID(1)), Admin, democracy.Open{})
	to := engine.Alias(democracy.Alias)
	for day := range days {
		var spends, votes []engine.Request
		for i := range members {
			// Only the first boosts for sure, so that seasons last a while and yet end.
			action := []democracy.Action{democracy.Boost, democracy.Boost, democracy.Sabotage}[p.Rand.IntN(3)*min(1, i)]
			spends = append(spends, engine.Request{To: to, By: Member(i), Command: democracy.Spend{Points: 1 + p.Rand.IntN(4), Action: action}})
			votes = append(votes, engine.Request{To: to, By: Member(i), Command: democracy.Enrol{}},
				engine.Request{To: to, By: Member(i), Command: democracy.CastVote{Shape: domain.Shapes[p.Rand.IntN(3)]}})
		}
		p.Send(time.Duration(min(1, day))*24*time.Hour, spends...)
		p.Send(time.Second, votes...)
	}
}
