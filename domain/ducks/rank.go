package ducks

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"

	"parlor/domain"
)

func sealDraw(env domain.Env) *DrawSealed {
	const seedLength = 32
	seed := domain.NewCode(env.Rand, seedLength)
	return &DrawSealed{Commitment: hexHash(seed), Seed: seed}
}

func hexHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// Lot is a player's ticket in the draw. Among tied players the lowest ranks highest.
func Lot(seed, player string) string { return hexHash(seed + ":" + player) }

// rank orders the players who started: by how long they lasted, then those who
// chose before those who timed out, then by the draw.
func (g *Game) rank() []string {
	type entry struct {
		id       string
		lasted   int // the round that put them out
		timedOut int // 1 if they made no choice in it, for sorting
		lot      string
	}
	var entries []entry
	for _, seat := range g.Seats {
		if seat.Late || seat.Removed {
			continue
		}
		e := entry{id: seat.ID, lasted: math.MaxInt, lot: Lot(g.draw.Seed, seat.ID)}
		p := &g.players[seat.Index]
		if p.ghost {
			e.lasted = p.out.round
		}
		if p.timedOut() {
			e.timedOut = 1
		}
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(
			cmp.Compare(b.lasted, a.lasted),
			cmp.Compare(a.timedOut, b.timedOut),
			cmp.Compare(a.lot, b.lot),
		)
	})
	ranking := make([]string, len(entries))
	for i, e := range entries {
		ranking[i] = e.id
	}
	return ranking
}
