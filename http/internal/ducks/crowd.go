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
	mostDucks, countedDucks = 160, 40
	// The water's size, as in the viewBox of "ducks-crowd".
	waterWidth, waterHeight = 1300.0, 190.0
	// lobbyWidth leaves room for the join code.
	lobbyWidth = 780.0
)

// crowdDuck is one duck on the water. X is its middle, and Y its top.
type crowdDuck struct {
	ID, X, Y, Size int
	Falling        bool
}

// Wave staggers the ducks' movements.
func (d crowdDuck) Wave() int { return d.ID % 4 }

// Turned reports whether it swims the other way.
func (d crowdDuck) Turned() bool { return d.ID%3 == 1 }

// Left is where it begins, counted from its middle.
func (d crowdDuck) Left() int { return -d.Size / 2 }

// spot is a place on the water, from 0 to 1 each way.
type spot struct{ across, near float64 }

// spots are each the farthest of a few tries from all before, so that the first
// few and the whole lot are both spread evenly, and nobody moves when others leave.
var spots = sync.OnceValue(func() []spot {
	const tries = 24
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // The same scatter is wanted every time.
	all := []spot{{0.5, 0.5}}
	for len(all) < mostDucks {
		var best spot
		for widest, i := 0.0, 0; i < tries; i++ {
			try, gap := spot{random.Float64(), random.Float64()}, math.Inf(1)
			for _, s := range all {
				gap = min(gap, math.Hypot((s.across-try.across)*waterWidth, (s.near-try.near)*waterHeight))
			}
			if gap > widest {
				best, widest = try, gap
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
		crowd[i] = crowdDuck{ID: first + i, X: int(50 + at.across*(width-100)), Y: int(at.near * (waterHeight - own)), Size: int(own)}
	}
	slices.SortFunc(crowd, func(a, b crowdDuck) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.ID, b.ID)) })
	return crowd
}

// arrivingCrowd shows the latest players, so that each arrival is seen however full the water is.
func arrivingCrowd(players int) []crowdDuck {
	return swim(max(0, players-mostDucks), min(players, mostDucks), lobbyWidth)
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
	crowd, staying := swim(0, drawn(before), waterWidth), drawn(alive)
	for i := range crowd {
		crowd[i].Falling = crowd[i].ID >= staying
	}
	return crowd
}
