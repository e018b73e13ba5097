package apptest

func (c *Client) LogInAs(name, password string) Response {
	c.T.Helper()
	return c.Post("/api/login", "", Obj{"username": name, "password": password})
}

type AnalystToken struct{ ID, Label, Token, URL string }

func (c *Client) NewAnalyst(label string) AnalystToken {
	c.T.Helper()
	return Decode[AnalystToken](c.Post("/api/analysts", AdminToken, Obj{"label": label}))
}

const VoterPassword = "correct horse"

// RegisterVoters signs people up, and returns their tokens.
func (c *Client) RegisterVoters(names ...string) (tokens []string) {
	c.T.Helper()
	for _, name := range names {
		tokens = append(tokens, Decode[struct{ Token string }](c.Post("/api/accounts", "", Obj{"username": name, "password": VoterPassword})).Token)
	}
	return tokens
}
