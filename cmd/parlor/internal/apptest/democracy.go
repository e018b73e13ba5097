package apptest

import "parlor/domain/democracy"

func (c *Client) DemocracyView(token string) democracy.View {
	c.T.Helper()
	return Decode[democracy.View](c.Get("/api/democracy", token))
}

// PlayDay has each voter vote for the shape at their index, and closes the day.
func (c *Client) PlayDay(voters []string, shapes ...string) {
	c.T.Helper()
	for i, shape := range shapes {
		c.Post("/api/democracy/vote", voters[i], Obj{"shape": shape}).OK()
	}
	c.Post("/api/democracy/close-day", AdminToken, Obj{"day": c.DemocracyView("").Day}).OK()
}
