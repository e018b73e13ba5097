package democracy

// Colleague is what members may know of each other. It tells nothing of the open day's vote.
type Colleague struct {
	Account string
	Team    string
	// CalledIt says that they voted for the winning shape on the day that closed last.
	CalledIt bool
	// Earned and Spent are points over all seasons, and Tiers counts those of their accolades.
	Earned int
	Spent  int
	Tiers  int
}

// Roster lists the members, in no order.
func (g *Game) Roster() []Colleague {
	last := g.state.Yesterday
	roster := make([]Colleague, 0, len(g.members))
	for _, m := range g.members {
		c := Colleague{
			Account:  m.Account,
			Team:     m.Team,
			CalledIt: last.Winner != "" && m.Record.LastDay == last.Day && m.Record.LastShape == last.Winner,
			Earned:   m.Record.Earned,
			Spent:    m.Record.Spent,
		}
		for _, tier := range m.Tiers {
			c.Tiers += tier
		}
		roster = append(roster, c)
	}
	return roster
}
