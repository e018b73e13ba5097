package democracy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"parlor/domain"
)

// Audit implements domain.Aggregate: it works each outcome out again from the moves.
// It does not check where midnight falls, because a zone's rules can change
// after the fact.
func (g *Game) Audit(e domain.Event, at time.Time) error {
	if opened, ok := e.(*SeasonOpened); ok {
		return g.auditOpening(opened.Standing)
	}
	if g.state.Season == 0 || g.won {
		return errors.New("no season is running")
	}
	switch e := e.(type) {
	case *AccoladeEarned:
		m := g.members[e.Account]
		return check(m != nil && slices.ContainsFunc(m.earnedAccolades(), func(due domain.Event) bool { return checkEqual(e, due) == nil }),
			"the accolade was not earned")
	case *SeasonWon:
		return errors.Join(checkEqual(e, g.victory()), g.auditAccolades())
	}
	if _, won := winningTeam(g.state.Teams, g.state.Target); won {
		return errors.New("play goes on although a team has won")
	}
	switch e := e.(type) {
	case *SimulationMarked:
		return nil
	case *SeasonRestated:
		return checkEqual(e, &SeasonRestated{g.standing()})
	case *DayClosed:
		return errors.Join(g.auditClose(e, at), g.auditAccolades())
	case *DayMoved:
		return errors.Join(g.auditCalendar(e.Day),
			check(e.Day.Number == g.state.Day.Number && !e.Day.over(at) && !e.Day.Missed, "the moved day is not the open one"))
	case *CalendarSet:
		return check(e.Weekdays != g.state.Weekdays, "the calendar is the same as before")
	case *DayOpened:
		return check(g.state.Weekend && e.Day == g.state.Day.Number && !at.Before(g.state.Day.StartsAt), "no weekend has ended")
	case *MemberJoined:
		side := g.teamIndex(e.Team)
		return check(g.members[e.Account] == nil && side >= 0 && g.state.Teams[side].Members <= g.state.Teams[1-side].Members,
			"the member is not new, or the team is not the smaller one")
	}
	return g.auditMove(e, at)
}

func (g *Game) auditMove(e domain.Event, at time.Time) error {
	var account string
	var cmd domain.Command
	switch e := e.(type) {
	case *VoteCast:
		account, cmd = e.Account, CastVote{Shape: e.Shape, Day: e.Day}
	case *MemberLeft:
		account, cmd = e.Account, Leave{}
	case *SeasonAcknowledged:
		account, cmd = e.Account, Acknowledge{Season: e.Season}
	case *TeamSwitched:
		account, cmd = e.Account, Switch{Team: e.To}
	case *PointsSpent:
		// Not through Decide, which would draw the next season's teams.
		m, err := g.member(domain.Viewer{Account: e.Account})
		if err != nil {
			return err
		}
		want, err := g.pointsSpent(m, Spend{Points: e.Points, Action: e.Action})
		if err != nil {
			return err
		}
		return checkEqual(e, want)
	}
	d, err := g.Decide(cmd, domain.Env{Now: at, By: domain.Viewer{Account: account}})
	if err != nil {
		return err
	}
	if len(d.Events) == 0 {
		return errors.New("the move was already made")
	}
	return checkEqual(e, d.Events[0])
}

func (g *Game) auditClose(e *DayClosed, at time.Time) error {
	want := g.dayClosed(e.By, at, time.UTC)
	want.Next = g.state.Day.following(at, time.UTC)
	if !e.Next.WeekendFrom.IsZero() {
		want.Next.WeekendFrom, want.Next.StartsAt = want.Next.StartsAt, e.Next.StartsAt
	}
	want.Next.Date, want.Next.Zone, want.Next.EndsAt, want.Next.Missed = e.Next.Date, e.Next.Zone, e.Next.EndsAt, e.Next.over(at)
	return errors.Join(checkEqual(e, want), g.auditCalendar(e.Next),
		check(!g.state.Weekend, "the day closed before it opened"),
		check(e.By == byAdmin || g.state.Day.over(at), "the day closed before its end"),
		check(e.Next.EndsAt.After(e.Next.StartsAt), "the next day has no length"))
}

func (g *Game) auditAccolades() error {
	return check(len(g.earnedAccolades()) == 0, "an accolade was earned and not awarded")
}

func (g *Game) auditOpening(s Standing) error {
	sizes, points := map[string]int{}, 0
	for _, m := range s.Members {
		sizes[m.Team]++
		points |= m.Points
	}
	a, b := s.Teams[0], s.Teams[1]
	return errors.Join(
		check(g.state.Season == 0 && s.Season == s.LastSeason.Season+1, "the season opens out of turn"),
		check(points == 0 && a.Score == 0 && b.Score == 0 && s.Closed == 0, "the season does not start from zero"),
		check(a.Members == sizes[a.ID] && b.Members == sizes[b.ID] && a.Members+b.Members == len(s.Members) &&
			max(a.Members-b.Members, b.Members-a.Members) <= 1, "the teams are not level"),
		check(s.Target == target(len(s.Recent), 0), "the target does not follow from the voters"),
	)
}

var _ domain.Predecessor = (*Game)(nil)

// Successor implements domain.Predecessor.
func (g *Game) Successor() string { return g.next }

// AuditSuccessor implements domain.Predecessor. The next season's own audit sees to it that it opens.
func (g *Game) AuditSuccessor(event domain.Event) error {
	opened, ok := event.(*SeasonOpened)
	if !ok {
		return nil
	}
	want := g.carriedStanding()
	if !g.won || len(opened.Members) != len(want.Members) {
		return errors.New("the season does not carry on from the one before")
	}
	want.Teams = opened.Teams
	for i := range want.Members {
		want.Members[i].Team = opened.Members[i].Team
	}
	return checkEqual(opened, &SeasonOpened{want})
}

func check(ok bool, fault string) error {
	if ok {
		return nil
	}
	return errors.New(fault)
}

// checkEqual compares events in their stored form, and names the first difference.
func checkEqual(got, want domain.Event) error {
	a, errA := json.Marshal(got)
	b, errB := json.Marshal(want)
	if err := errors.Join(errA, errB); err != nil || bytes.Equal(a, b) {
		return err
	}
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	const around = 30
	near := func(data []byte) []byte { return data[max(0, i-around):min(len(data), i+around)] }
	return fmt.Errorf("%s has …%s… where the moves give …%s…", got.EventType(), near(a), near(b))
}
