package democracy

// Colleague is what members may know of each other. It tells nothing of the open day's vote.
type Colleague struct {
	Account string
	Team    string
	// CalledIt says that they voted for the winning shape on the day that closed last.
	CalledIt bool
}

// Roster lists the members, in no order.
func (g *Game) Roster() []Colleague {
	last := g.state.Yesterday
	roster := make([]Colleague, 0, len(g.members))
	for _, m := range g.members {
		called := last.Winner != "" && m.Record.LastDay == last.Day && m.Record.LastShape == last.Winner
		roster = append(roster, Colleague{Account: m.Account, Team: m.Team, CalledIt: called})
	}
	return roster
}
