package apptest

import "fmt"

// Driver is how tests play one game through the API.
type Driver struct {
	// Game is the name of the game's kind.
	Game string
	// Players is how many play a short game.
	Players int
	// Create makes a game without players. Fields replace those that the driver would send.
	Create func(c *Client, fields Obj) *Table
	// Seat adds a player.
	Seat func(t *Table, name string) Seat
	// Start begins play. It is nil for a game that needs no start.
	Start func(t *Table)
	// Moves lists moves that can be made now, in their order, and none once the game
	// is over. They bring the game to its end without the clock moving.
	Moves func(t *Table) []Move
	// Secrets lists what a game in progress must hide, besides its tokens.
	Secrets func(t *Table) []Secret
	// PlayerTexts and HostTexts are what the players and the host type in a whole
	// game, apart from their names and the match's. An erasure must remove them.
	PlayerTexts, HostTexts []string
}

// Table is one game with its players. Match has its ID and its host's token;
// the links are empty in a game that has no lobby.
type Table struct {
	*Client
	Match
	// ViewPath is the route of the game's view, which has /stream and /poll below it.
	ViewPath string
	Seats    []Seat
	driver   Driver
}

// Move is a command that a game must accept.
type Move struct {
	Path string
	By   Seat
	Body Obj
}

// Secret is a text that no reply may hold, unless to one of the tokens in KnownTo.
type Secret struct {
	Text    string
	KnownTo []string
}

// Open creates a game and seats the players, or without names enough for a short game.
func (d Driver) Open(c *Client, fields Obj, names ...string) *Table {
	c.T.Helper()
	if len(names) == 0 {
		for i := range d.Players {
			names = append(names, fmt.Sprint("Friend ", i+1))
		}
	}
	t := d.Create(c, fields)
	t.driver = d
	for _, name := range names {
		t.Seats = append(t.Seats, d.Seat(t, name))
	}
	return t
}

// Start begins play.
func (t *Table) Start() *Table {
	t.T.Helper()
	if t.driver.Start != nil {
		t.driver.Start(t)
	}
	return t
}

// Moves lists the moves that can be made now, and none once the game is over.
func (t *Table) Moves() []Move { return t.driver.Moves(t) }

// PlayToEnd makes moves until the game is over.
func (t *Table) PlayToEnd() *Table {
	t.T.Helper()
	const maxSteps = 1000
	for range maxSteps {
		moves := t.Moves()
		if len(moves) == 0 {
			return t
		}
		t.Play(moves...)
	}
	t.T.Fatalf("%s is not over after %d steps", t.driver.Game, maxSteps)
	return t
}

// Secrets lists what the game must hide while it is in progress, its tokens included.
func (t *Table) Secrets() []Secret {
	secrets := append(t.driver.Secrets(t), Secret{Text: t.Token, KnownTo: []string{t.Token}})
	for _, seat := range t.Seats {
		secrets = append(secrets, Secret{Text: seat.Token, KnownTo: []string{seat.Token}})
	}
	return secrets
}

// Play makes the moves, and requires that each succeeds.
func (c *Client) Play(moves ...Move) {
	c.T.Helper()
	for _, move := range moves {
		c.Post(move.Path, move.By.Token, move.Body).OK()
	}
}
