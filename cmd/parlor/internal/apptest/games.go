package apptest

// Drivers has the driver of each game.
var Drivers []Driver

// register adds a driver to Drivers, so that a game's own file is enough to have it tested.
func register(d Driver) Driver {
	Drivers = append(Drivers, d)
	return d
}
