package democracy

import (
	"fmt"
	"testing"
)

func TestPointsTable(t *testing.T) {
	for votes, points := range map[Tally]Tally{
		{5, 1, 4}: {1, 5, 2},
		{2, 5, 5}: {5, 1, 1},
		{5, 2, 2}: {1, 2, 2},
		{5, 4, 1}: {5, 2, 1},
		{3, 0, 1}: {1, 5, 2},
		{0, 0, 0}: {2, 2, 2},
	} {
		equal(t, fmt.Sprint(votes), Judge(votes).Points, points)
	}
}

// modelPoints judges each shape on its own, by how many shapes are above and
// below it. Shape i+1 beats shape i.
func modelPoints(votes [3]int, i int) int {
	mine, predator, prey := votes[i], votes[(i+1)%3], votes[(i+2)%3]
	switch {
	case predator == prey && mine < prey:
		return 5
	case predator == prey && mine > prey:
		return 1
	case predator == prey:
		return 2
	case mine == max(predator, prey):
		return 1
	case mine >= min(predator, prey) && mine < max(predator, prey):
		return 2
	case (mine > prey) == (predator > prey): // The prey is at the other end.
		return 5
	}
	return 1
}

func TestEveryTallyUpToSix(t *testing.T) {
	for n := range 7 * 7 * 7 {
		v := [3]int{n % 7, n / 7 % 7, n / 49}
		f := Judge(Tally{v[0], v[1], v[2]})
		want := Tally{modelPoints(v, 0), modelPoints(v, 1), modelPoints(v, 2)}
		equal(t, fmt.Sprint(v), f.Points, want)
		equal(t, fmt.Sprint(v, " has a winner"), f.Winner != "" && want.Of(f.Winner) == 5, max(want.Rock, want.Paper, want.Scissors) == 5)
	}
}
