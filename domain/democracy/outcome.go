package democracy

import "parlor/domain"

// Acknowledge says that the sender has been told how a season ended, and those before it.
type Acknowledge struct {
	domain.IsCommand
	Season int
}

// SeasonAcknowledged says that a member need not be told of a season's end again.
type SeasonAcknowledged struct {
	Account string `json:"account"`
	Season  int    `json:"season"`
}

// EventType implements domain.Event.
func (*SeasonAcknowledged) EventType() string { return "SeasonAcknowledged" }

func (g *Game) acknowledge(cmd Acknowledge, env domain.Env) (domain.Decision, error) {
	m, err := g.member(env.By)
	switch {
	case err != nil:
		return domain.Decision{}, err
	case cmd.Season < 1:
		return domain.Decision{}, domain.BadField("season", "api.notPositive")
	case cmd.Season >= g.state.Season:
		return domain.Decision{}, domain.Refuse(domain.Conflict, "api.seasonNotEnded", "Season", cmd.Season)
	case cmd.Season <= m.Acknowledged:
		return domain.Decision{}, nil
	}
	return domain.Emit(&SeasonAcknowledged{Account: m.Account, Season: cmd.Season}), nil
}

// Outcome is how a season ended, for everyone who was in it.
type Outcome struct {
	Victory
	// LastDay is the day on which it was won. After a win at a close, Day is already the next.
	LastDay int
	stakes  map[string]Stake
}

// Stake is a member's place in a season as it ended.
type Stake struct {
	Team string `json:"team" doc:"The account's team at the end"`
	Lost int    `json:"lost" doc:"Its unspent points"`
}

// Stake reports whether an account was a member at the end, and with what.
func (o Outcome) Stake(account string) (Stake, bool) {
	stake, ok := o.stakes[account]
	return stake, ok
}

// Outcome is empty while the season runs. Once it is won nothing changes, so
// the result may be kept.
func (g *Game) Outcome() Outcome { return g.outcome }

func (g *Game) applyVictory(e *SeasonWon) {
	g.won = true
	g.next = e.Next
	g.state.LastSeason = e.Victory
	g.outcome = Outcome{Victory: e.Victory, LastDay: g.scoredOn, stakes: make(map[string]Stake, len(g.members))}
	for _, m := range g.members {
		g.outcome.stakes[m.Account] = Stake{Team: m.Team, Lost: m.Points}
		m.Points = 0
		if m.Team == e.Winner {
			m.Record.SeasonWins++
		}
	}
}

// Winners is the team that won.
func (v Victory) Winners() Team { return v.Teams[v.winningSide()] }

// Losers is the other team.
func (v Victory) Losers() Team { return v.Teams[1-v.winningSide()] }

func (v Victory) winningSide() int {
	if v.Teams[1].ID == v.Winner {
		return 1
	}
	return 0
}
