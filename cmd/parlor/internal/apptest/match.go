package apptest

// Match is the reply to newMatch.
type Match struct{ Token, Control, JoinAll, ID, Code, Screen string }

// API is the path of the match's view, or of a route below it.
func (m Match) API(route string) string { return "/api/matches/" + m.ID + route }

// Seat is the reply to a join.
type Seat struct{ PlayerID, Token, Name, MatchID, RecoveryCode string }

func (c *Client) NewMatch(body Obj) Match {
	c.T.Helper()
	return Decode[Match](c.Post("/api/newMatch", "", body))
}

func (c *Client) Join(m Match, names ...string) []Seat {
	c.T.Helper()
	seats := make([]Seat, len(names))
	for i, name := range names {
		seats[i] = Decode[Seat](c.Post(m.JoinAll, "", Obj{"name": name}))
	}
	return seats
}
