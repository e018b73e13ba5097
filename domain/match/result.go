package match

import (
	"errors"
	"reflect"

	"parlor/domain"
	"parlor/domain/room"
)

// credit is a change to one person's row in the room's table.
type credit struct {
	player string
	gain   room.Tally
}

// Credit is for a game's Apply, at its finish and at whatever changes its result afterwards.
// The room's table takes the gain in with the same commit. A rehearsal counts for nothing.
func (m *Match) Credit(player string, gain room.Tally) {
	if !m.Rehearsal() && gain != (room.Tally{}) {
		m.unrecorded = append(m.unrecorded, credit{player: player, gain: gain})
	}
}

// Report implements domain.Reporter.
func (m *Match) Report() []domain.Event {
	if len(m.unrecorded) == 0 {
		return nil
	}
	return []domain.Event{m.result()}
}

// result groups people by their gains, of which a crowd has few different ones.
func (m *Match) result() *room.ResultRecorded {
	result := &room.ResultRecorded{Match: m.ID}
	groups := map[room.Tally]int{} // places in result.Gains
	for _, c := range m.unrecorded {
		group, known := groups[c.gain]
		if !known {
			group = len(result.Gains)
			groups[c.gain] = group
			result.Gains = append(result.Gains, room.Gain{Tally: c.gain})
		}
		gain := &result.Gains[group]
		gain.People = append(gain.People, m.Room.Person(c.player).Number)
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
