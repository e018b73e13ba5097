package match

import (
	"time"

	"parlor/domain"
	"parlor/domain/room"
)

// Rehearsal reports whether bots take part, or did at the start.
func (m *Match) Rehearsal() bool { return m.bots > 0 || m.startedWithBots }

// Trial reports whether the match is a rehearsal that a visitor began with Try it.
func (m *Match) Trial() bool { return m.created.Trial }

// groupedGuestBytes is about what a guest takes in memory, beyond their share of a group's event.
const groupedGuestBytes = 320

// Prepaid implements domain.Prepayer. Bots move at deadlines, which nothing can refuse,
// so their moves are charged when they are seated. Guests are charged what they take in memory.
func (m *Match) Prepaid(events []domain.Event) int64 {
	var bots, guests int64
	for _, event := range events {
		switch e := event.(type) {
		case *room.PlayerJoined:
			if e.Bot {
				bots++
			}
		case *room.GuestsListed:
			guests += int64(e.Count)
		case *room.RematchMade:
			if !e.WithoutBots {
				bots += int64(m.bots)
			}
		}
	}
	return bots*botMoveBytes + guests*groupedGuestBytes
}

// DismissBots returns the removal of the bots once the starting time has come, because
// that start is the real one. A game's Expire asks before it starts the match.
// A start that the host asked for keeps them.
func (m *Match) DismissBots(now time.Time) (domain.Decision, bool) {
	byClock := !m.Trial() && m.wantedStart.Equal(m.created.StartingTime)
	if m.bots == 0 || !byClock || !Due(m.StartsAt(), now) {
		return domain.Decision{}, false
	}
	removed := &room.PlayersRemoved{}
	for _, seat := range m.Seats {
		if seat.Bot && !seat.Removed {
			removed.Players = append(removed.Players, seat.ID)
		}
	}
	return domain.Emit(removed), true
}
