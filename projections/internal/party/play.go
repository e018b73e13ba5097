package party

import (
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// scripts has a line for each game whose matches a party can play.
var scripts = []script{
	ducksScript,
	undercoverScript,
}

// script plays one game at random.
type script struct {
	game string
	// move takes a running match one step on.
	move func(*Match)
	// meddling lists the game's commands for a host. Other games are sent them too.
	meddling func(*Match) []domain.Command
}

// Play starts a match and plays it to its end at random. A meddling host also
// pauses, removes, strikes and so on, and the server is sometimes interrupted.
func (m *Match) Play(meddling bool) *Match {
	m.t.Helper()
	i := slices.IndexFunc(scripts, func(s script) bool { return s.game == m.kind })
	if i < 0 {
		m.t.Fatalf("a party cannot play the game %q", m.kind)
	}
	m.Run(match.Start{})
	for moves := 0; !m.Public().Head().Over(); moves++ {
		if moves > 2000 {
			m.t.Fatal("the match does not end")
		}
		if meddling && m.Rand.IntN(4) == 0 {
			m.meddle()
		}
		scripts[i].move(m)
	}
	return m
}

func (m *Match) anyone() Player { return m.Players[m.Rand.IntN(len(m.Players))] }

func (m *Match) meddle() {
	commands := []domain.Command{
		match.Pause{}, room.Lock{Locked: m.Rand.IntN(2) == 0}, room.ReplaceCode{}, room.Remove{Player: m.anyone().ID},
		room.Restore{Player: m.anyone().ID},
	}
	for _, s := range scripts {
		commands = append(commands, s.meddling(m)...)
	}
	if m.Rand.IntN(len(commands)) == 0 {
		m.Interrupt()
	}
	m.Send(time.Second, m.request(Host, commands[m.Rand.IntN(len(commands))]), m.request(Admin, match.Resume{}))
}
