package democracy

import (
	"strconv"
	"strings"

	"parlor/domain"
)

const byAdmin = "admin"

var errClosing = domain.Refuse(domain.Unavailable, "refusal.dayClosing")

// Decide implements domain.Aggregate.
func (g *Game) Decide(cmd domain.Command, env domain.Env) (domain.Decision, error) {
	switch cmd.(type) {
	case Open:
		return g.open(env), nil
	case domain.Interrupted:
		return g.checkCalendar(env), nil
	}
	if g.state.Season == 0 {
		return domain.Decision{}, domain.Refuse(domain.NotFound, "api.noSeason")
	}
	if g.won {
		return domain.Decision{}, domain.ErrMoved
	}
	switch cmd := cmd.(type) {
	case MarkSimulated:
		return g.markSimulated(env)
	case SetCalendar:
		return g.setCalendar(cmd, env)
	case Acknowledge:
		return g.acknowledge(cmd, env)
	case CloseDay:
		return g.closeEarly(cmd, env)
	case Enrol:
		return g.enrol(env)
	case Leave:
		return g.leave(env), nil
	case CastVote:
		return g.vote(cmd, env)
	case Spend:
		return g.spend(cmd, env)
	case Switch:
		return g.switchTeam(cmd, env)
	}
	return domain.Decision{}, domain.ErrWrongGame
}

func (g *Game) markSimulated(env domain.Env) (domain.Decision, error) {
	if err := env.By.NeedAdmin(); err != nil {
		return domain.Decision{}, err
	}
	if g.state.Simulated {
		return domain.Decision{}, nil
	}
	return domain.Emit(&SimulationMarked{By: byAdmin}), nil
}

func (g *Game) enrol(env domain.Env) (domain.Decision, error) {
	if env.By.Account == "" {
		return domain.Decision{}, errSignedOut
	}
	if g.members[env.By.Account] != nil {
		return domain.Decision{}, nil
	}
	side := env.Rand.IntN(2)
	if g.state.Teams[side].Members > g.state.Teams[1-side].Members {
		side = 1 - side
	}
	return domain.Emit(&MemberJoined{Account: env.By.Account, Team: g.state.Teams[side].ID}), nil
}

func (g *Game) leave(env domain.Env) domain.Decision {
	m := g.members[env.By.Account]
	if m == nil {
		return domain.Decision{}
	}
	return domain.Emit(&MemberLeft{Account: m.Account, Forfeited: m.Points})
}

func (g *Game) vote(cmd CastVote, env domain.Env) (domain.Decision, error) {
	var none domain.Decision
	m, err := g.member(env.By)
	if err != nil {
		return none, err
	}
	shape, ok := domain.ParseShape(string(cmd.Shape))
	today := g.state.Day.Number
	earlier := g.voted[m.Account]
	switch {
	case !ok:
		return none, domain.BadField("shape", "api.badShape")
	case cmd.Day < 0:
		return none, domain.BadField("day", "api.notPositive")
	case cmd.Day == m.Record.LastDay && shape == m.Record.LastShape:
		return none, nil // The vote was counted, and its day closed before the retry.
	case cmd.Day != 0 && cmd.Day != today:
		return none, domain.Refuse(domain.Conflict, "refusal.dayNotOpen", "Day", cmd.Day, "Today", today)
	case earlier == shape:
		return none, nil
	case earlier != "":
		return none, domain.Refuse(domain.Conflict, "refusal.votedToday", "Text", earlier)
	case g.state.Weekend && env.Now.Before(g.state.Day.StartsAt):
		return none, g.errWeekend()
	case g.state.Weekend || g.state.Day.over(env.Now):
		return none, errClosing
	}
	return domain.Emit(&VoteCast{Account: m.Account, Day: today, Shape: shape}), nil
}

func (g *Game) spend(cmd Spend, env domain.Env) (domain.Decision, error) {
	m, err := g.member(env.By)
	if err != nil {
		return domain.Decision{}, err
	}
	spent, err := g.pointsSpent(m, cmd)
	if err != nil {
		return domain.Decision{}, err
	}
	if _, won := winningTeam(spent.Teams, g.state.Target); won {
		return g.withConsequences(spent, env), nil
	}
	after := *m
	after.Record.Spent += spent.Points
	return withAccolades(spent, after), nil
}

// withAccolades emits a move, and then the accolades of a member as it leaves them.
func withAccolades(move domain.Event, after Member) domain.Decision {
	events := append([]domain.Event{move}, after.earnedAccolades()...)
	return domain.Emit(events...)
}

func (g *Game) pointsSpent(m *Member, cmd Spend) (*PointsSpent, error) {
	action := Action(strings.ToLower(strings.TrimSpace(string(cmd.Action))))
	teams := g.state.Teams
	own := g.teamIndex(m.Team)
	rival := &teams[1-own]
	switch {
	case action != Boost && action != Sabotage:
		return nil, domain.BadField("action", "api.badSpendAction")
	case cmd.Points < 1:
		return nil, domain.BadField("points", "refusal.pointsNotPositive")
	case cmd.Points > m.Points:
		return nil, domain.Refuse(domain.Conflict, "refusal.notEnoughPoints", "Balance", m.Points, "Points", cmd.Points)
	case action == Boost:
		teams[own].Score += cmd.Points
	case cmd.Points > rival.Score:
		return nil, domain.Refuse(domain.Conflict, "refusal.scoreBelowZero", "Team", rival.Name, "Score", rival.Score)
	default:
		rival.Score -= cmd.Points
	}
	return &PointsSpent{
		Account: m.Account,
		Season:  g.state.Season,
		Day:     g.state.Day.Number,
		Team:    m.Team,
		Action:  action,
		Points:  cmd.Points,
		Balance: m.Points - cmd.Points,
		Teams:   teams,
	}, nil
}

func (g *Game) switchTeam(cmd Switch, env domain.Env) (domain.Decision, error) {
	m, err := g.member(env.By)
	if err != nil {
		return domain.Decision{}, err
	}
	team := strings.ToLower(strings.TrimSpace(cmd.Team))
	switch {
	case g.teamIndex(team) < 0:
		first := strconv.Quote(g.state.Teams[0].ID)
		second := strconv.Quote(g.state.Teams[1].ID)
		return domain.Decision{}, domain.BadField("team", "api.badTeam", "Text", first, "OtherText", second)
	case team == m.Team:
		return domain.Decision{}, nil
	case m.SwitchesToday >= maxSwitchesPerDay:
		return domain.Decision{}, domain.SlowDown(g.state.Day.EndsAt.Sub(env.Now), "refusal.tooManySwitches", "Most", maxSwitchesPerDay)
	}
	after := *m
	after.Record.Switches++
	return withAccolades(g.teamSwitched(m), after), nil
}

func (g *Game) teamSwitched(m *Member) *TeamSwitched {
	return &TeamSwitched{
		Account:   m.Account,
		Season:    g.state.Season,
		Day:       g.state.Day.Number,
		From:      m.Team,
		To:        g.state.Teams[1-g.teamIndex(m.Team)].ID,
		Forfeited: m.Points,
	}
}

var errSignedOut = domain.Refuse(domain.Unauthorized, "refusal.logInToPlay")

func (g *Game) member(by domain.Viewer) (*Member, error) {
	if by.Account == "" {
		return nil, errSignedOut
	}
	if m := g.members[by.Account]; m != nil {
		return m, nil
	}
	return nil, domain.Refuse(domain.Forbidden, "refusal.noTeam")
}
