// Package costume dresses the players' characters, so that no two look alike.
package costume

import "hash/crc32"

// Costume tells one player's duck from another's. The template "costume" draws it.
type Costume int

const hats = 7

var scarves = [...]string{"#ff5d73", "#8f7bff", "#2fc792", "#3d8bff", "#ff8ad8"}

const costumes = hats * len(scarves)

// Dress gives each player a costume that nobody before them has, while there are any, and
// the least worn hat and colour among those. So nobody changes when others come.
func Dress(players []string) map[string]Costume {
	dressed := map[string]Costume{}
	var worn []Costume
	for _, player := range players {
		if _, ok := dressed[player]; ok {
			continue
		}
		own := crc32.ChecksumIEEE([]byte(player)) % uint32(costumes)
		best := Costume(own)
		for step := range costumes {
			other := Costume((int(own) + step) % costumes)
			if other.likeness(worn) < best.likeness(worn) {
				best = other
			}
		}
		dressed[player] = best
		worn = append(worn, best)
	}
	return dressed
}

// likeness says how easily a costume is mistaken for others. From afar a hat tells more than a colour.
func (c Costume) likeness(others []Costume) int {
	likeness := 0
	for _, other := range others {
		switch {
		case other == c:
			likeness += costumes * costumes
		case other.Hat() == c.Hat():
			likeness += costumes
		case other.Colour() == c.Colour():
			likeness++
		}
	}
	return likeness
}

// Hat is a number from 0.
func (c Costume) Hat() int { return int(c % hats) }

// Colour is that of the hat and the scarf.
func (c Costume) Colour() string { return scarves[c/hats] }
