package replay

import (
	"slices"

	"parlor/domain"
)

const (
	// Checkpoints lie this many facts apart for each seat, so that they take less memory than
	// the facts do, and a seek folds about a tenth of a crowd's match: see BenchmarkSeek.
	factsPerSeat = 3
	// minCheckpointGap spares a small match any.
	minCheckpointGap = 1000
	// seatBytes guesses what a seat takes in a checkpoint.
	seatBytes = 300
)

// checkpoint is the fold of a history's first facts. It is only ever copied.
type checkpoint struct {
	game  domain.Cloner
	facts int
}

// noteCheckpoint copies the present, if that is far enough from the last copy.
func (h *History) noteCheckpoint() {
	game, ok := h.present.(domain.Cloner)
	if !ok || h.Match() == nil {
		return
	}
	gap := len(h.facts)
	if len(h.checkpoints) > 0 {
		gap -= h.checkpoints[len(h.checkpoints)-1].facts
	}
	seats := len(h.Match().Seats)
	if gap < max(minCheckpointGap, factsPerSeat*seats) {
		return
	}
	if clone, ok := game.Clone(); ok {
		h.checkpoints = append(h.checkpoints, checkpoint{game: clone.(domain.Cloner), facts: len(h.facts)})
		h.bytes += seats * seatBytes
	}
}

// approach makes past the nearest fold that has taken in at most so many facts.
func (h *History) approach(facts int) {
	if h.past == nil || h.pastFacts > facts {
		h.past = h.fold.Blank()
		h.pastFacts = 0
	}
	for _, c := range slices.Backward(h.checkpoints) {
		if c.facts < h.pastFacts+minCheckpointGap {
			return // Folding on costs less than a copy.
		}
		if c.facts <= facts {
			h.past, _ = c.game.Clone() // It is as it was when it could be copied.
			h.pastFacts = c.facts
		}
	}
}
