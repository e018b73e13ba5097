package match

import (
	"errors"
	"reflect"
	"slices"

	"parlor/domain"
	"parlor/domain/room"
)

// credit is a change to some people's rows in the room's table. A crowd has few different ones.
type credit struct {
	gain    room.Tally
	players []string
}

// Credit is for a game's Apply, at its finish and at whatever changes its result afterwards.
// The room's table takes the gain in with the same commit. A rehearsal counts for nothing.
func (m *Match) Credit(player string, gain room.Tally) {
	if m.Rehearsal() || gain == (room.Tally{}) {
		return
	}
	i := slices.IndexFunc(m.unrecorded, func(c credit) bool { return c.gain == gain })
	if i < 0 {
		i = len(m.unrecorded)
		m.unrecorded = append(m.unrecorded, credit{gain: gain})
	}
	m.unrecorded[i].players = append(m.unrecorded[i].players, player)
}

// Report implements domain.Reporter.
func (m *Match) Report() []domain.Event {
	if len(m.unrecorded) == 0 {
		return nil
	}
	return []domain.Event{m.result()}
}

func (m *Match) result() *room.ResultRecorded {
	result := &room.ResultRecorded{Match: m.ID}
	for _, c := range m.unrecorded {
		people := make([]int, len(c.players))
		for i, player := range c.players {
			people[i] = m.Room.Person(player).Number
		}
		result.Gains = append(result.Gains, room.Gain{Tally: c.gain, People: people})
	}
	return result
}

func (m *Match) auditResult(e *room.ResultRecorded) error {
	if e.Match == m.ID && !reflect.DeepEqual(e, m.result()) {
		return errors.New("the room's table takes in another result than the match had")
	}
	return nil
}

// HasHadPrize reports whether the rule of one prize each keeps a prize of this match from a player.
// A prize that is passed on late follows the rule if either the match or the room has it.
func (m *Match) HasHadPrize(player string) bool {
	applies := m.settings.OnePrizeEach || m.Room.OnePrizeEach()
	return applies && m.Room.Person(player).Tally().Prizes > 0
}
