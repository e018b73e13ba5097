package apptest

// Drivers has one line for each game.
var Drivers = []Driver{
	Ducks,
	Undercover,
	Democracy,
}
