package ducks

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"

	"parlor/domain"
	"parlor/domain/match"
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
func Lot(seed, player string) string {
	lot := drawLot(seed, player)
	return hex.EncodeToString(lot[:])
}

func drawLot(seed, player string) [sha256.Size]byte {
	return sha256.Sum256([]byte(seed + ":" + player))
}

// contender is a player who started, with all that decides their rank.
type contender struct {
	seat     *match.Seat
	lasted   int  // the round that put them out, or stillAlive
	idle     bool // never chose in a real round while alive
	timedOut bool
	lot      [sha256.Size]byte
}

const stillAlive = math.MaxInt

func compareContenders(a, b contender) int {
	return cmp.Or(
		falseFirst(a.idle, b.idle),
		cmp.Compare(b.lasted, a.lasted),
		falseFirst(a.timedOut, b.timedOut),
		bytes.Compare(a.lot[:], b.lot[:]),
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
	finished := &MatchFinished{HadPrizes: g.hadPrizes(ranking), IdleLast: true, Moves: g.moveDigest()}
	finished.Ranking, finished.RankedSeats = listSeats(ranking)
	return finished
}

// hadPrizes lists the players of a ranking who get no prize, because they hold one of the room.
func (g *Game) hadPrizes(ranking []*match.Seat) []string {
	var players []string
	for _, seat := range ranking {
		if len(g.prizes) > 0 && g.HasHadPrize(seat.ID) {
			players = append(players, seat.ID)
		}
	}
	return players
}

// rank orders the players who started. The best of the living wins, even one who never chose.
func (g *Game) rank(idleLast bool) []*match.Seat {
	contenders := make([]contender, 0, g.Players)
	for _, seat := range g.Seats {
		if seat.Late || seat.Removed {
			continue
		}
		p := &g.players[seat.Index]
		c := contender{
			seat:     seat,
			idle:     idleLast && !p.played,
			lasted:   stillAlive,
			timedOut: p.timedOut(),
			lot:      drawLot(g.draw.Seed, seat.ID),
		}
		if p.ghost {
			c.lasted = p.out.round()
		}
		contenders = append(contenders, c)
	}
	slices.SortFunc(contenders, compareContenders)
	winner := slices.IndexFunc(contenders, func(c contender) bool { return c.lasted == stillAlive })
	ranking := make([]*match.Seat, 0, len(contenders))
	if winner >= 0 {
		ranking = append(ranking, contenders[winner].seat)
	}
	for i, c := range contenders {
		if i != winner {
			ranking = append(ranking, c.seat)
		}
	}
	return ranking
}
