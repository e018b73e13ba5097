package democracy

import (
	"maps"
	"slices"
	"time"

	"parlor/domain"
)

// A season is restated at the first close after this many events, plus some
// for each member, so that restatements stay a small part of the log.
const (
	restateAfterEvents    = 2000
	restateAfterPerMember = 5
)

func (g *Game) open(env domain.Env) domain.Decision {
	if g.state.Season != 0 {
		return domain.Decision{}
	}
	return domain.Emit(&SeasonOpened{Standing{
		Season: 1,
		Teams:  newTeams(1, env.Rand),
		Target: target(0, 0),
		Day:    Calendar{}.dayFrom(1, domain.Stamp(env.Now), env.Now, env.Zone),
	}})
}

// Expire implements domain.Aggregate: the day closes, or the weekend ends.
func (g *Game) Expire(env domain.Env) domain.Decision {
	if g.state.Weekend {
		return domain.Emit(&DayOpened{Day: g.state.Day.Number, Missed: g.state.Day.over(env.Now)})
	}
	return g.withConsequences(g.dayClosed("", env.Now, env.Zone), env)
}

func (g *Game) closeEarly(cmd CloseDay, env domain.Env) (domain.Decision, error) {
	today := g.state.Day.Number
	if err := env.By.NeedAdmin(); err != nil {
		return domain.Decision{}, err
	}
	switch {
	case cmd.Day < 1:
		return domain.Decision{}, domain.BadField("day", "api.dayToCloseMissing", "Today", today)
	case cmd.Day < today:
		return domain.Decision{}, nil
	case cmd.Day > today:
		return domain.Decision{}, domain.Refuse(domain.Conflict, "api.dayNotBegun", "Day", cmd.Day, "Today", today)
	case g.state.Weekend:
		return domain.Decision{}, g.errWeekend()
	}
	return g.withConsequences(g.dayClosed(byAdmin, env.Now, env.Zone), env), nil
}

func (g *Game) dayClosed(by string, now time.Time, zone *time.Location) *DayClosed {
	day := g.state.Day
	e := &DayClosed{
		Season:  g.state.Season,
		Day:     day,
		By:      by,
		Fight:   Judge(g.counts),
		Teams:   g.state.Teams,
		Ballots: make([]Ballot, len(g.state.Votes)),
		Voters:  len(g.state.Votes),
		Next:    g.calendar().dayFrom(day.Number+1, day.followingStart(now), now, zone),
	}
	for i, v := range g.state.Votes {
		b := Ballot{Vote: v}
		if m := g.members[v.Account]; m != nil {
			b.Team = m.Team
			b.Points = e.Fight.Points.Of(v.Shape)
			b.Streak = m.Record.Streak + 1
			b.ShapeStreak = 1
			if v.Shape == m.Record.LastShape {
				b.ShapeStreak += m.Record.ShapeStreak
			}
		}
		e.Ballots[i] = b
	}
	for account, last := range g.state.Recent {
		if g.voted[account] == "" && last > day.Number-recentDays {
			e.Voters++
		}
	}
	e.Target = target(e.Voters, g.state.Closed+1)
	return e
}

// withConsequences returns a day's close or a winning spend, followed by the
// accolades, the victory or the restatement that it leads to. It applies the events to
// a copy, because deciding must change nothing.
func (g *Game) withConsequences(cause domain.Event, env domain.Env) domain.Decision {
	var d domain.Decision
	after := restore(g.standing())
	record := func(events ...domain.Event) {
		for _, e := range events {
			after.Apply(e, env.Now)
		}
		d.Events = append(d.Events, events...)
	}
	record(cause)
	record(after.earnedAccolades()...)
	if won := after.victory(); won != nil {
		record(won)
		opened := &SeasonOpened{after.nextSeason(env)}
		d.Next = &domain.Successor{ID: won.Next, Events: append([]domain.Event{opened}, after.earnedAccolades()...)}
	} else if g.sinceRestated >= restateAfterEvents+restateAfterPerMember*len(g.members) {
		record(&SeasonRestated{after.standing()})
	}
	return d
}

func (g *Game) earnedAccolades() (events []domain.Event) {
	for _, account := range slices.Sorted(maps.Keys(g.members)) {
		events = append(events, g.members[account].earnedAccolades()...)
	}
	return events
}

// victory is the event that ends the season, or nil while nobody has won.
func (g *Game) victory() *SeasonWon {
	winner, ok := winningTeam(g.state.Teams, g.state.Target)
	if !ok {
		return nil
	}
	e := &SeasonWon{
		Next: StreamID(g.state.Season + 1),
		Victory: Victory{
			Season: g.state.Season,
			Day:    g.state.Day.Number,
			Days:   g.state.Closed,
			Winner: winner.ID,
			Teams:  g.state.Teams,
			Target: g.state.Target,
		},
	}
	for _, m := range g.members {
		e.Reset += m.Points
	}
	return e
}

// carriedStanding is what the next season takes over from one that is won.
func (g *Game) carriedStanding() Standing {
	s := g.standing()
	s.Season++
	s.Closed = 0
	s.Target = target(len(s.Recent), 0)
	return s
}

func (g *Game) nextSeason(env domain.Env) Standing {
	s := g.carriedStanding()
	s.Teams = newTeams(s.Season, env.Rand)
	first := env.Rand.IntN(2)
	for i, pick := range env.Rand.Perm(len(s.Members)) {
		team := &s.Teams[(first+i)%2]
		s.Members[pick].Team = team.ID
		team.Members++
	}
	return s
}

// recentDays is how many closed days a voter counts toward the target for.
const recentDays = 10

// target is a week of usual days for each voter, less one such day for each that the season has lasted.
func target(voters, daysClosed int) int {
	const (
		week        = 7
		usualPoints = 3
	)
	return usualPoints * max(1, week*max(1, voters)-daysClosed)
}
