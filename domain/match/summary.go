package match

// Summary is what a sponsor's report tells of a finished match. It knows people by id
// alone, so that a copy of it stays true through renames and erasures.
type Summary struct {
	// Came counts those who were there, latecomers included, and Played those who were dealt in.
	Came   int
	Played int
	// Survivors has how many were in at the start and after each round, if the game counts that.
	Survivors []int
	Winners   []Winner
	// Prizes counts those that were won, and Claims those that were claimed. Winners may not list them all.
	Prizes int
	Claims int
}

// Winner is someone who won a match, or one of its prizes.
type Winner struct {
	Player string
	// Seat is their Seat.Index.
	Seat int
	// Rank is 0 in a game without ranks.
	Rank int
	// Prize is a name, and is empty for none.
	Prize   string
	Claimed bool
}

// Summarizer is a game whose finished matches have more to tell in a report than how many came.
type Summarizer interface {
	Summary() Summary
}
