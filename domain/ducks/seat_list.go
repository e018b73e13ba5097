package ducks

import (
	"iter"

	"parlor/domain/match"
)

// maxListedIDs is the longest list of players that an event has by their ids. A longer one has
// their seats' indexes, which take a quarter of the space and need no looking up.
const maxListedIDs = maxPlayers

// listSeats returns seats in the form that an event has them in. The other list is nil.
func listSeats(seats []*match.Seat) (ids []string, indexes []int) {
	if len(seats) > maxListedIDs {
		indexes = make([]int, len(seats))
		for i, seat := range seats {
			indexes[i] = seat.Index
		}
		return nil, indexes
	}
	for _, seat := range seats {
		ids = append(ids, seat.ID)
	}
	return ids, nil
}

// listedSeats undoes listSeats.
func listedSeats(m *match.Match, ids []string, indexes []int) iter.Seq2[int, *match.Seat] {
	return func(yield func(int, *match.Seat) bool) {
		for i, id := range ids {
			if !yield(i, m.Seat(id)) {
				return
			}
		}
		for i, index := range indexes {
			if !yield(i, m.Seats[index]) {
				return
			}
		}
	}
}

// Losers yields the seats that the round put out.
func (e *RoundClosed) Losers(m *match.Match) iter.Seq2[int, *match.Seat] {
	return listedSeats(m, e.Eliminated, e.EliminatedSeats)
}

// LoserCount is how many the round put out.
func (e *RoundClosed) LoserCount() int { return len(e.Eliminated) + len(e.EliminatedSeats) }

// Ranked yields the seats in order of rank, each with its rank less 1.
func (e *MatchFinished) Ranked(m *match.Match) iter.Seq2[int, *match.Seat] {
	return listedSeats(m, e.Ranking, e.RankedSeats)
}

// Winner is the id of the player who ranks first.
func (e *MatchFinished) Winner(m *match.Match) string {
	for _, seat := range e.Ranked(m) {
		return seat.ID
	}
	return ""
}
