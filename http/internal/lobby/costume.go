package lobby

import "hash/crc32"

// Costume tells one player's duck from another's. The template "costume" draws it.
type Costume int

const hats = 7

var scarves = [...]string{"#ff5d73", "#8f7bff", "#2fc792", "#3d8bff", "#ff8ad8"}

const costumes = hats * len(scarves)

// CostumeOf follows from a player's id, so it stays from round to round and from game to game.
func CostumeOf(player string) Costume {
	return Costume(crc32.ChecksumIEEE([]byte(player)) % uint32(costumes))
}

// Next is another hat in another colour. Going on from one to the next passes through them all.
func (c Costume) Next() Costume { return (c + hats + 1) % Costume(costumes) }

// Hat is a number from 0.
func (c Costume) Hat() int { return int(c % hats) }

// Colour is that of the hat and the scarf.
func (c Costume) Colour() string { return scarves[c/hats] }
