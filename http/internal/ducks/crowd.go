package ducks

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
)

const (
	// mostDucks is the largest crowd that is drawn. Up to countedDucks, each is one player.
	mostDucks    = 160
	countedDucks = 40
	// The water's size, as in the viewBox of "ducks-crowd".
	waterWidth  = 1300.0
	waterHeight = 190.0
	// lobbyWidth leaves room for the join code.
	lobbyWidth = 780.0
)

// crowdDuck is one duck on the water. X is its middle, and Y its top.
type crowdDuck struct {
	ID      int
	X       int
	Y       int
	Size    int
	Falling bool
}

// Wave staggers the ducks' movements.
func (d crowdDuck) Wave() int { return d.ID % 4 }

// Turned reports whether it swims the other way.
func (d crowdDuck) Turned() bool { return d.ID%3 == 1 }

// Left is where it begins, counted from its middle.
func (d crowdDuck) Left() int { return -d.Size / 2 }

// LeftEdge is where it begins on the water.
func (d crowdDuck) LeftEdge() int { return d.X + d.Left() }

// spot is a place on the water, from 0 to 1 each way.
type spot struct {
	across float64
	near   float64
}

// gap is the distance to the nearest of others.
func (s spot) gap(others []spot) float64 {
	gap := math.Inf(1)
	for _, other := range others {
		gap = min(gap, math.Hypot((other.across-s.across)*waterWidth, (other.near-s.near)*waterHeight))
	}
	return gap
}

// spots are each the farthest of a few tries from all before, so that the first
// few and the whole lot are both spread evenly, and nobody moves when others leave.
var spots = sync.OnceValue(func() []spot {
	const tries = 24
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // The same scatter is wanted every time.
	all := []spot{{0.5, 0.5}}
	for len(all) < mostDucks {
		var best spot
		widest := 0.0
		for range tries {
			try := spot{across: random.Float64(), near: random.Float64()}
			if gap := try.gap(all); gap > widest {
				best = try
				widest = gap
			}
		}
		all = append(all, best)
	}
	return all
})

// swim puts the ducks numbered from first on the water, back to front.
func swim(first, count int, width float64) []crowdDuck {
	size := min(120, 1.15*math.Sqrt(width*waterHeight/float64(max(1, count))))
	crowd := make([]crowdDuck, count)
	for i := range crowd {
		at := spots()[(first+i)%mostDucks]
		own := size * (0.85 + 0.3*at.near)
		crowd[i] = crowdDuck{
			ID:   first + i,
			X:    int(50 + at.across*(width-100)),
			Y:    int(at.near * (waterHeight - own)),
			Size: int(own),
		}
	}
	slices.SortFunc(crowd, func(a, b crowdDuck) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.ID, b.ID)) })
	return crowd
}

// arrivingCrowd shows the latest players, so that each arrival is seen however full the water is.
func arrivingCrowd(players int) []crowdDuck {
	return swim(max(0, players-mostDucks), min(players, mostDucks), lobbyWidth)
}

// trialCrowd has a duck for each player, as wide as a lobby's. Those who are out have fallen.
func trialCrowd(players, alive int) []crowdDuck {
	crowd := swim(0, min(players, mostDucks), lobbyWidth)
	for i := range crowd {
		crowd[i].Falling = crowd[i].ID >= alive
	}
	return crowd
}

// thinningCrowd shows those who were alive before a round, with its losers falling. A large field
// is scaled by its cube root, so that its middle rounds thin it visibly too.
func thinningCrowd(started, before, alive int) []crowdDuck {
	drawn := func(players int) int {
		if started <= mostDucks || players <= countedDucks {
			return players
		}
		share := math.Cbrt(float64(players-countedDucks) / float64(started-countedDucks))
		return min(players, countedDucks+int(math.Ceil(share*(mostDucks-countedDucks))))
	}
	crowd := swim(0, drawn(before), waterWidth)
	staying := drawn(alive)
	for i := range crowd {
		crowd[i].Falling = crowd[i].ID >= staying
	}
	return crowd
}
