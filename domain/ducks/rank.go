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

// contender is a player who started, with all that decides their rank.
type contender struct {
	id       string
	idle     bool // never chose in a real round while alive
	lasted   int  // the round that put them out, or stillAlive
	timedOut bool
	lot      string
}

const stillAlive = math.MaxInt

func compareContenders(a, b contender) int {
	return cmp.Or(
		falseFirst(a.idle, b.idle),
		cmp.Compare(b.lasted, a.lasted),
		falseFirst(a.timedOut, b.timedOut),
		cmp.Compare(a.lot, b.lot),
	)
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// finished returns the event that ends the match as it stands.
func (g *Game) finished() *MatchFinished {
	ranking := g.rank(true)
	return &MatchFinished{Ranking: ranking, HadPrizes: g.hadPrizes(ranking), IdleLast: true}
}

// hadPrizes lists the players of a ranking who get no prize, because they hold one of the room.
func (g *Game) hadPrizes(ranking []string) []string {
	var players []string
	for _, id := range ranking {
		if len(g.prizes) > 0 && g.HasHadPrize(id) {
			players = append(players, id)
		}
	}
	return players
}

// rank orders the players who started. The best of the living wins, even one who never chose.
func (g *Game) rank(idleLast bool) []string {
	var contenders []contender
	for _, seat := range g.Seats {
		if seat.Late || seat.Removed {
			continue
		}
		p := &g.players[seat.Index]
		c := contender{
			id:       seat.ID,
			idle:     idleLast && !p.played,
			lasted:   stillAlive,
			timedOut: p.timedOut(),
			lot:      Lot(g.draw.Seed, seat.ID),
		}
		if p.ghost {
			c.lasted = p.out.round
		}
		contenders = append(contenders, c)
	}
	slices.SortFunc(contenders, compareContenders)
	winner := slices.IndexFunc(contenders, func(c contender) bool { return c.lasted == stillAlive })
	ranking := make([]string, 0, len(contenders))
	if winner >= 0 {
		ranking = append(ranking, contenders[winner].id)
	}
	for i, c := range contenders {
		if i != winner {
			ranking = append(ranking, c.id)
		}
	}
	return ranking
}
