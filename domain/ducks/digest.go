package ducks

import (
	"encoding/binary"
	"slices"

	"parlor/domain"
	"parlor/domain/room"
)

// minRun is the fewest moves in a row that are worth skipping when a finished match is read.
const minRun = 128

// MoveDigest is all that the moves leave behind in a finished match, so that it loads without
// reading them. It knows seats by their order alone, so no rename or erasure concerns it.
type MoveDigest struct {
	Runs []domain.Run `json:"runs"`
	// Counts are those of the last round.
	Counts Counts `json:"counts"`
	// Seats has the varints of player.appendMoves for each seat.
	Seats []byte `json:"seats"`
}

// Covers implements domain.Digest.
func (e *MatchFinished) Covers() []domain.Run {
	if e.Moves == nil {
		return nil
	}
	return e.Moves.Runs
}

// moveRuns finds the long runs of moves in the match's own stream.
type moveRuns struct {
	// version is that of the stream's latest event, and length how many moves in a row end with it.
	version int64
	length  int64
	long    []domain.Run
}

func (r *moveRuns) count(event domain.Event) {
	switch e := event.(type) {
	case *ChoiceMade:
		r.version++
		r.length++
	case *domain.Skipped:
		r.version += e.Count
		r.length += e.Count
	case room.Event:
	default:
		r.long = r.all()
		r.version++
		r.length = 0
	}
}

// all lists the long runs, with one that is still going on. It leaves r as it is.
func (r *moveRuns) all() []domain.Run {
	if r.length < minRun {
		return r.long
	}
	return append(slices.Clip(r.long), domain.Run{First: r.version - r.length + 1, Count: r.length})
}

// moveDigest is nil if there is nothing to skip.
func (g *Game) moveDigest() *MoveDigest {
	digest := &MoveDigest{Runs: g.runs.all(), Counts: g.counts}
	if len(digest.Runs) == 0 {
		return nil
	}
	for i := range g.players {
		digest.Seats = g.players[i].appendMoves(digest.Seats)
	}
	return digest
}

func (g *Game) restoreMoves(digest *MoveDigest) {
	g.counts = digest.Counts
	numbers := varints(digest.Seats)
	for i := range g.players {
		g.players[i].restoreMoves(&numbers)
	}
}

// The bits of a player's flags.
const (
	flagPlayed = 1 << iota
	flagOutIdle
)

// appendMoves adds every field that depends on the player's moves. The order is part of the log's format.
func (p *player) appendMoves(data []byte) []byte {
	var flags int32
	if p.played {
		flags |= flagPlayed
	}
	if p.outIdle {
		flags |= flagOutIdle
	}
	for _, number := range [...]int32{int32(p.move), int32(p.earlier), int32(p.out), p.changes, p.streak, p.idle, flags} {
		data = binary.AppendVarint(data, int64(number))
	}
	return data
}

func (p *player) restoreMoves(numbers *varints) {
	p.move = move(numbers.next())
	p.earlier = move(numbers.next())
	p.out = move(numbers.next())
	p.changes = numbers.next()
	p.streak = numbers.next()
	p.idle = numbers.next()
	flags := numbers.next()
	p.played = flags&flagPlayed != 0
	p.outIdle = flags&flagOutIdle != 0
}

// varints are numbers that have yet to be read.
type varints []byte

func (v *varints) next() int32 {
	number, width := binary.Varint(*v)
	*v = (*v)[width:]
	return narrow(int(number))
}
