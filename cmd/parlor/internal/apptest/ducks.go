package apptest

import "time"

// PlayDuel plays a match of two to its end.
func (c *Client) PlayDuel(name string) Match {
	c.T.Helper()
	m := c.NewMatch(Obj{"name": name})
	seats := c.Join(m, "Ada", "Bo")
	c.Post(m.API("/start"), m.Token, nil).OK()
	c.PlayRound(m, 1, seats, "paper", "rock")
	return m
}

// PlayRound has each seat make the choice at its index; "" makes none.
func (c *Client) PlayRound(m Match, round int, seats []Seat, choices ...string) {
	c.T.Helper()
	for i, choice := range choices {
		if choice != "" {
			c.Post(m.API("/choice"), seats[i].Token, Obj{"round": round, "choice": choice}).OK()
		}
	}
}

// PlayDisputedDucks is a finished match in which Ada pressed paper, and then rock.
func (s *Server) PlayDisputedDucks() (Match, []Seat) {
	s.T.Helper()
	m := s.NewMatch(Obj{"name": "Friday draw", "prizes": Obj{"1": Obj{"name": "Laptop", "link": "https://example.com/redeem"}}})
	seats := s.Join(m, "Ada", "Adam", "<i>Cy</i>", "Di", "Ed")
	s.Post(m.API("/practice"), m.Token, nil).OK()
	s.PlayRound(m, 1, seats, "rock", "rock", "rock", "rock", "paper")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.Advance(1200 * time.Millisecond)
	s.PlayRound(m, 2, seats, "paper", "paper", "paper")
	s.Advance(3 * time.Second)
	s.PlayRound(m, 2, seats, "rock", "", "", "rock")
	s.Advance(6 * time.Second)
	s.Advance(3 * time.Second)
	s.PlayRound(m, 3, seats, "", "scissors", "paper")
	s.Advance(10 * time.Second)
	s.Advance(3 * time.Second)
	s.Get(m.API(""), "").OK(`"phase":"finished"`)
	return m, seats
}
