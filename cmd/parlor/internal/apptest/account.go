package apptest

// LogInAs tries to log in, and returns the reply whatever it is.
func (c *Client) LogInAs(name, password string) Response {
	c.T.Helper()
	return c.Post("/api/login", "", Obj{"username": name, "password": password})
}

// AnalystToken is the reply to making an analyst.
type AnalystToken struct{ ID, Label, Token, URL string }

// NewAnalyst has the operator issue a token.
func (c *Client) NewAnalyst(label string) AnalystToken {
	c.T.Helper()
	return Decode[AnalystToken](c.Post("/api/analysts", AdminToken, Obj{"label": label}))
}

// VoterPassword is the password that RegisterVoters sets.
const VoterPassword = "correct horse"

// RegisterVoters signs people up, and returns their tokens.
func (c *Client) RegisterVoters(names ...string) (tokens []string) {
	c.T.Helper()
	for _, name := range names {
		tokens = append(tokens, Decode[struct{ Token string }](c.Post("/api/accounts", "", Obj{"username": name, "password": VoterPassword})).Token)
	}
	return tokens
}
