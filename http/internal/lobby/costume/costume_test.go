package costume

import (
	"strconv"
	"testing"
)

func TestNoTwoPlayersLookAlike(t *testing.T) {
	for table := range 50 {
		var players []string
		for i := range costumes {
			players = append(players, strconv.Itoa(table*costumes+i))
		}
		dressed := Dress(players)
		few := Dress(players[:hats])
		worn := map[Costume]bool{}
		wornHats := map[int]bool{}
		for i, player := range players {
			worn[dressed[player]] = true
			if i >= hats {
				continue
			}
			wornHats[dressed[player].Hat()] = true
			if few[player] != dressed[player] {
				t.Fatalf("player %s changes costume when others come", player)
			}
		}
		if len(worn) != costumes || len(wornHats) != hats {
			t.Fatalf("%d players wear %d costumes, and the first %d wear %d hats", costumes, len(worn), hats, len(wornHats))
		}
	}
}
