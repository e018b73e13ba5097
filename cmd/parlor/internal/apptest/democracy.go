package apptest

import "parlor/domain/democracy"

const democracyPath = "/api/democracy"

// Democracy plays the open season, with the operator as its host. Everyone votes
// for rock each day, until the first seat can spend enough to win.
var Democracy = register(Driver{
	Game:    democracy.Kind.Name,
	Players: 2,
	Create: func(c *Client, _ Obj) *Table {
		season := Match{ID: democracy.StreamID(c.DemocracyView("").Season), Token: AdminToken}
		return &Table{Client: c, Match: season, ViewPath: democracyPath}
	},
	Seat:    func(t *Table, name string) Seat { return Seat{Name: name, Token: t.RegisterVoters(name)[0]} },
	Moves:   democracyMoves,
	Secrets: func(*Table) []Secret { return []Secret{{Text: VoterPassword}, {Text: "argon2"}} },
})

func democracyMoves(t *Table) []Move {
	t.T.Helper()
	v := t.DemocracyView(t.Seats[0].Token)
	if democracy.StreamID(v.Season) != t.ID {
		return nil
	}
	if v.You.Points >= v.Target {
		return []Move{{Path: democracyPath + "/spend", By: t.Seats[0], Body: Obj{"points": v.You.Points, "action": "boost"}}}
	}
	var moves []Move
	for _, seat := range t.Seats {
		moves = append(moves, democracyVote(seat, v.Day, "rock"))
	}
	return append(moves, democracyCloseDay(v.Day))
}

func democracyVote(by Seat, day int, shape string) Move {
	return Move{Path: democracyPath + "/vote", By: by, Body: Obj{"shape": shape, "day": day}}
}

func democracyCloseDay(day int) Move {
	return Move{Path: democracyPath + "/close-day", By: Seat{Token: AdminToken}, Body: Obj{"day": day}}
}

// DemocracyView reads the open season as a token's holder sees it.
func (c *Client) DemocracyView(token string) democracy.View {
	c.T.Helper()
	return Decode[democracy.View](c.Get(democracyPath, token))
}

// PlayDay has each voter vote for the shape at their index, and closes the day.
func (c *Client) PlayDay(voters []string, shapes ...string) {
	c.T.Helper()
	day := c.DemocracyView("").Day
	for i, shape := range shapes {
		c.Play(democracyVote(Seat{Token: voters[i]}, day, shape))
	}
	c.Play(democracyCloseDay(day))
}
