package ducks

import "testing"

func TestACrowdOfAnySizeThinsInEveryRound(t *testing.T) {
	for _, started := range []int{9, 160, 161, 2000, 100_000} {
		staying := min(started, mostDucks)
		for before, alive := started, started*7/10; alive > 0; before, alive = alive, alive*7/10 {
			crowd, falling := thinningCrowd(started, before, alive), 0
			for _, duck := range crowd {
				if duck.Falling {
					falling++
				}
			}
			if len(crowd) != staying || falling == 0 {
				t.Errorf("of %d, %d → %d draws %d ducks after %d, with %d falling", started, before, alive, len(crowd), staying, falling)
			}
			if staying = len(crowd) - falling; alive <= countedDucks && staying != alive {
				t.Errorf("of %d, the last %d are drawn as %d", started, alive, staying)
			}
		}
	}
}
