package democracy

import (
	"maps"
	"slices"
	"time"

	"parlor/domain"
)

// Member is an account's place in the game.
type Member struct {
	Account string `json:"account"`
	Team    string `json:"team"`
	Points  int    `json:"points,omitempty"`
	// Today lists the open day's spends and switches, oldest first.
	Today []Move `json:"today,omitempty"`
	// SwitchesToday counts toward maxSwitchesPerDay.
	SwitchesToday int              `json:"switchesToday,omitempty"`
	Record        Record           `json:"record,omitzero"`
	Tiers         map[Accolade]int `json:"tiers,omitempty"`
	// Fresh lists the accolades that gained a tier at the last close or since.
	Fresh []Accolade `json:"fresh,omitempty"`
	// Acknowledged is the latest season whose end the member has been told of.
	Acknowledged int `json:"acknowledged,omitempty"`
}

// Move is a spend or a switch, as its maker's history shows it.
type Move struct {
	Action Action    `json:"action" jsonschema:"enum=boost,enum=sabotage,enum=switch"`
	Points int       `json:"points" doc:"Spent, or forfeited by a switch"`
	At     time.Time `json:"at"`
}

func (m Member) clone() Member {
	m.Today = slices.Clone(m.Today)
	m.Fresh = slices.Clone(m.Fresh)
	m.Tiers = maps.Clone(m.Tiers)
	return m
}

// Game is one season.
type Game struct {
	// state leaves Members empty: they are in the map.
	state   Standing
	members map[string]*Member
	voted   map[string]domain.Shape
	counts  Tally
	// sinceRestated counts the events since the state was last written out whole.
	sinceRestated int
	// scoredOn is the day of the latest spend or close, which are what can win the season.
	scoredOn int
	won      bool
	// next is the id of the season that follows, once this one is won.
	next    string
	outcome Outcome
}

// Apply implements domain.Aggregate.
func (g *Game) Apply(e domain.Event, at time.Time) {
	switch e := e.(type) {
	case *SeasonOpened:
		*g = restore(e.Standing)
	case *SeasonRestated:
		*g = restore(e.Standing)
	case *SimulationMarked:
		g.state.Simulated = true
	case *MemberJoined:
		g.members[e.Account] = &Member{Account: e.Account, Team: e.Team}
		g.team(e.Team).Members++
	case *MemberLeft:
		g.team(g.members[e.Account].Team).Members--
		delete(g.members, e.Account)
	case *VoteCast:
		g.count(Vote{Account: e.Account, Shape: e.Shape, At: domain.Stamp(at)})
	case *DayClosed:
		g.applyClose(e)
	case *DayMoved:
		g.setDay(e.Day)
	case *PointsSpent:
		m := g.members[e.Account]
		m.Points = e.Balance
		g.scoredOn = e.Day
		g.state.Teams = e.Teams
		m.Record.Spent += e.Points
		m.Today = append(m.Today, Move{Action: e.Action, Points: e.Points, At: domain.Stamp(at)})
	case *TeamSwitched:
		m := g.members[e.Account]
		g.team(e.From).Members--
		g.team(e.To).Members++
		m.Team = e.To
		m.Points = 0
		m.SwitchesToday++
		m.Record.Switches++
		m.Today = append(m.Today, Move{Action: Defect, Points: e.Forfeited, At: domain.Stamp(at)})
	case *AccoladeEarned:
		m := g.members[e.Account]
		if m.Tiers == nil {
			m.Tiers = map[Accolade]int{}
		}
		m.Tiers[e.Accolade] = e.Tier
		m.Fresh = append(m.Fresh, e.Accolade)
	case *SeasonWon:
		g.applyVictory(e)
	case *SeasonAcknowledged:
		g.members[e.Account].Acknowledged = e.Season
	case *CalendarSet:
		g.state.Weekdays = e.Weekdays
		g.state.RestDays = e.RestDays
		g.state.DayEnds = e.DayEnds
	case *DayOpened:
		g.state.Weekend = false
		g.state.Day.Missed = g.state.Day.Missed || e.Missed
	}
	g.state.Version++
	g.sinceRestated++
}

func (g *Game) count(v Vote) {
	g.state.Votes = append(g.state.Votes, v)
	g.voted[v.Account] = v.Shape
	*g.counts.at(v.Shape)++
}

func (g *Game) applyClose(e *DayClosed) {
	for _, b := range e.Ballots {
		g.state.Recent[b.Account] = e.Day.Number
		if m := g.members[b.Account]; m != nil {
			m.pay(b, e)
		}
	}
	for _, m := range g.members {
		m.Today = nil
		m.Fresh = nil
		m.SwitchesToday = 0
		if m.Record.LastDay != e.Day.Number && !e.Day.Missed && !e.Day.Short {
			m.Record.Streak = 0
			m.Record.ShapeStreak = 0
		}
	}
	maps.DeleteFunc(g.state.Recent, func(_ string, day int) bool { return day <= e.Day.Number-recentDays })
	g.state.Yesterday = Yesterday{Day: e.Day.Number, Date: e.Day.Date, Fight: e.Fight}
	g.setDay(e.Next)
	g.state.Target = e.Target
	g.state.Closed++
	g.scoredOn = e.Day.Number
	g.state.Votes = nil
	g.voted = map[string]domain.Shape{}
	g.counts = Tally{}
}

func (m *Member) pay(b Ballot, e *DayClosed) {
	r := &m.Record
	m.Points += b.Points
	r.Earned += b.Points
	r.Votes++
	r.Streak = b.Streak
	r.ShapeStreak = b.ShapeStreak
	r.LastDay = e.Day.Number
	r.LastShape = b.Shape
	if b.Shape == e.Fight.Winner {
		*r.Wins.at(b.Shape)++
		if e.Fight.Votes.Of(b.Shape) == 1 {
			r.LoneWins++
		}
	}
}

// teamIndex is the index of a team, or -1.
func (g *Game) teamIndex(team string) int {
	return slices.IndexFunc(g.state.Teams[:], func(t Team) bool { return t.ID == team })
}

func (g *Game) team(id string) *Team { return &g.state.Teams[g.teamIndex(id)] }

// restore makes a game that shares no memory with s.
func restore(s Standing) Game {
	g := Game{state: s, members: make(map[string]*Member, len(s.Members)), voted: map[string]domain.Shape{}}
	g.state.Members = nil
	g.state.Votes = nil
	g.state.Recent = map[string]int{}
	maps.Copy(g.state.Recent, s.Recent)
	for _, m := range s.Members {
		g.members[m.Account] = new(m.clone())
	}
	for _, v := range s.Votes {
		g.count(v)
	}
	return g
}

// standing writes the state out whole, sharing no memory with the game.
func (g *Game) standing() Standing {
	s := g.state
	s.Votes = slices.Clone(s.Votes)
	s.Recent = maps.Clone(s.Recent)
	for _, account := range slices.Sorted(maps.Keys(g.members)) {
		s.Members = append(s.Members, g.members[account].clone())
	}
	return s
}

// Deadline implements domain.Aggregate.
func (g *Game) Deadline() time.Time {
	switch {
	case g.won:
		return time.Time{}
	case g.state.Weekend:
		return g.state.Day.StartsAt
	}
	return g.state.Day.EndsAt
}

// Ending implements domain.Aggregate.
func (g *Game) Ending() string {
	if g.won {
		return "finished"
	}
	return ""
}
