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
	// Latest has the SeatHash of each seat, newest first. The API has them with spaces between.
	Latest string `json:"latest,omitempty" doc:"The seats of the latest changes, newest first, each as the CRC-32 of its player's id modulo 100,000"`
}

type changeLog struct {
	count int
	// latest has the hashes, newest first.
	latest []string
}

func (c *changeLog) mark(player string) {
	older := c.latest[:min(len(c.latest), listedChanges-1)]
	c.latest = append([]string{strconv.Itoa(SeatHash(player))}, older...)
	c.count++
}

func (c *changeLog) markAll() {
	c.latest = nil
	c.count++
}

func (c *changeLog) view() SeatChanges {
	return SeatChanges{Count: c.count, Latest: strings.Join(c.latest, " ")}
}

// MarkSeat is for a game's Apply, at an event that changes what one player's page
// shows in a way that the page cannot work out from the public view. The mark is
// public, so it must not give away a secret by when it is made.
func (m *Match) MarkSeat(s *Seat) { m.changes.mark(s.ID) }

// SeatHash is the number by which SeatChanges lists a player. It follows from their
// id, so it lasts through a rematch. Players who share one both ask.
func SeatHash(player string) int { return int(crc32.ChecksumIEEE([]byte(player)) % 100_000) }
