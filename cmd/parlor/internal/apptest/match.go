package apptest

import "maps"

// Match is the reply to newMatch.
type Match struct{ Token, Control, JoinAll, ID, Code, Screen string }

// API is the path of the match's view, or of a route below it.
func (m Match) API(route string) string { return "/api/matches/" + m.ID + route }

// Seat is the reply to a join.
type Seat struct{ PlayerID, Token, Name, MatchID, RecoveryCode string }

// NewMatch creates a match.
func (c *Client) NewMatch(body Obj) Match {
	c.T.Helper()
	return Decode[Match](c.Post("/api/newMatch", "", body))
}

// Join seats players by the link for everybody.
func (c *Client) Join(m Match, names ...string) []Seat {
	c.T.Helper()
	seats := make([]Seat, len(names))
	for i, name := range names {
		seats[i] = Decode[Seat](c.Post(m.JoinAll, "", Obj{"name": name}))
	}
	return seats
}

// CreateMatch is a driver's Create for a game that is played in matches, with the fields that it sends by default.
func CreateMatch(defaults Obj) func(*Client, Obj) *Table {
	return func(c *Client, fields Obj) *Table {
		c.T.Helper()
		body := maps.Clone(defaults)
		maps.Copy(body, fields)
		m := c.NewMatch(body)
		return &Table{Client: c, Match: m, ViewPath: m.API("")}
	}
}

// JoinMatch is a driver's Seat for a game that is played in matches.
func JoinMatch(t *Table, name string) Seat {
	t.T.Helper()
	return t.Join(t.Match, name)[0]
}

// StartMatch is a driver's Start for a game that is played in matches.
func StartMatch(t *Table) {
	t.T.Helper()
	t.Post(t.API("/start"), t.Token, nil).OK()
}

// Rematch opens the next match of a room whose latest is over. The links and the token stay.
func (c *Client) Rematch(m Match) Match {
	c.T.Helper()
	m.ID = Decode[struct{ Next string }](c.Post(m.API("/rematch"), m.Token, nil)).Next
	return m
}
