package democracy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"parlor/domain"
)

// Audit implements domain.Aggregate: it works each outcome out again from the moves.
// It does not check where the closing hour falls, because a zone's rules can change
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
		return check(g.isDue(e), "the accolade was not earned")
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
		isOpen := e.Day.Number == g.state.Day.Number && !e.Day.over(at) && !e.Day.Missed
		return errors.Join(g.auditCalendar(e.Day, at), check(isOpen, "the moved day is not the open one"))
	case *CalendarSet:
		return check(e.Calendar() != g.calendar(), "the calendar is the same as before")
	case *DayOpened:
		begun := e.Day == g.state.Day.Number && !at.Before(g.state.Day.StartsAt)
		return errors.Join(
			check(g.state.Weekend && begun, "no weekend has ended"),
			check(!e.Missed || g.state.Day.over(at), "the day was not missed"),
		)
	case *MemberJoined:
		side := g.teamIndex(e.Team)
		smaller := side >= 0 && g.state.Teams[side].Members <= g.state.Teams[1-side].Members
		return check(g.members[e.Account] == nil && smaller, "the member is not new, or the team is not the smaller one")
	}
	return g.auditMove(e, at)
}

// isDue reports whether a member has reached a tier and does not hold it yet.
func (g *Game) isDue(e *AccoladeEarned) bool {
	m := g.members[e.Account]
	if m == nil {
		return false
	}
	return slices.ContainsFunc(m.earnedAccolades(), func(due domain.Event) bool { return checkEqual(e, due) == nil })
}

func (g *Game) auditMove(e domain.Event, at time.Time) error {
	var account string
	var cmd domain.Command
	switch e := e.(type) {
	case *VoteCast:
		account = e.Account
		cmd = CastVote{Shape: e.Shape, Day: e.Day}
	case *MemberLeft:
		account = e.Account
		cmd = Leave{}
	case *SeasonAcknowledged:
		account = e.Account
		cmd = Acknowledge{Season: e.Season}
	case *TeamSwitched:
		account = e.Account
		cmd = Switch{Team: e.To}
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
	want.Next = Day{Number: g.state.Day.Number + 1, StartsAt: g.state.Day.followingStart(at)}
	if e.Next.followsWeekend() {
		want.Next.WeekendFrom = want.Next.StartsAt
		want.Next.StartsAt = e.Next.StartsAt
	}
	want.Next.Date = e.Next.Date
	want.Next.Zone = e.Next.Zone
	want.Next.EndsAt = e.Next.EndsAt
	want.Next.Missed = e.Next.over(at)
	return errors.Join(
		checkEqual(e, want),
		g.auditCalendar(e.Next, at),
		check(!g.state.Weekend, "the day closed before it opened"),
		check(e.By == byAdmin || g.state.Day.over(at), "the day closed before its end"),
		check(e.Next.EndsAt.After(e.Next.StartsAt), "the next day has no length"),
	)
}

func (g *Game) auditAccolades() error {
	for _, m := range g.members {
		if len(m.earnedAccolades()) > 0 {
			return errors.New("an accolade was earned and not awarded")
		}
	}
	return nil
}

func (g *Game) auditOpening(s Standing) error {
	sizes := map[string]int{}
	for _, m := range s.Members {
		sizes[m.Team]++
	}
	a := s.Teams[0]
	b := s.Teams[1]
	hasPoints := slices.ContainsFunc(s.Members, func(m Member) bool { return m.Points != 0 })
	counted := a.Members == sizes[a.ID] && b.Members == sizes[b.ID] && a.Members+b.Members == len(s.Members)
	gap := max(a.Members, b.Members) - min(a.Members, b.Members)
	return errors.Join(
		check(g.state.Season == 0 && s.Season == s.LastSeason.Season+1, "the season opens out of turn"),
		check(!hasPoints && a.Score == 0 && b.Score == 0 && s.Closed == 0, "the season does not start from zero"),
		check(counted && gap <= 1, "the teams are not level"),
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
	if reflect.DeepEqual(got, want) {
		return nil // Nearly all are, and encoding them would be a fifth of an audit.
	}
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
