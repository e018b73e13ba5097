package match

import (
	"hash/crc32"
	"strconv"
	"strings"
)

// listedChanges is how many of the latest changes a view names the seats of.
const listedChanges = 8

// SeatChanges lets an open page tell from the public view that its own seat has
// changed, without a roster. The page remembers Count. If Count grows by no more
// than Latest lists, only those seats have changed. Otherwise any may have, and
// pages ask the server at random moments. static/lobby/seat.js does this.
//
// Match marks a rename, a move, a removal, a return and an erasure.
// A game marks its own changes with MarkSeat.
type SeatChanges struct {
	Count int `json:"count"`
	// Latest has the Mark of each seat, newest first, with spaces between.
	Latest string `json:"latest,omitempty"`
}

// MarkSeat is for a game's Apply, at an event that changes what one player's page
// shows in a way that the page cannot work out from the public view. The mark is
// public, so it must not give away a secret by when it is made.
func (m *Match) MarkSeat(s *Seat) {
	latest := strings.Fields(strconv.Itoa(s.Mark()) + " " + m.changes.Latest)
	m.changes = SeatChanges{Count: m.changes.Count + 1, Latest: strings.Join(latest[:min(len(latest), listedChanges)], " ")}
}

// Mark is the number by which SeatChanges lists the seat. It follows from the
// player's id, so it lasts through a rematch. Seats that share one both ask.
func (s *Seat) Mark() int { return int(crc32.ChecksumIEEE([]byte(s.ID)) % 100_000) }

func (m *Match) markAllSeats() { m.changes = SeatChanges{Count: m.changes.Count + 1} }
