package democracy

import (
	"testing"
	"time"

	"parlor/domain"
)

var weekdays = SetCalendar{Calendar: Calendar{Weekend: UsualWeekend}}

func (tb *table) refusesVote(account string) {
	tb.t.Helper()
	_, err := tb.do(as(account), CastVote{Shape: domain.Rock})
	equal(tb.t, "a vote at the weekend", err, tb.game.errWeekend())
}

// The clocks of Paris go forward on Sunday 28 March 2027.
func TestAWeekendBreaksNoStreakAndLowersNoTarget(t *testing.T) {
	players := crowd(2)
	tb := newTable(t, "Europe/Paris", "2027-03-25 09:00", 1, players...)
	tb.must(admin, weekdays)
	equal(t, "events of a repeat", tb.must(admin, weekdays), 0)
	tb.day(players, "rr")
	tb.day(players, "rr")
	v := tb.view("p000")
	equal(t, "the coming day", []any{v.Day, v.Date, v.Target, v.RemainingMs}, []any{3, "2027-03-29", 36, (47 * time.Hour).Milliseconds()})
	tb.refusesVote("p000")
	_, err := tb.do(admin, CloseDay{Day: 3})
	equal(t, "closing a weekend", err, tb.game.errWeekend())
	equal(t, "events of a restart", tb.must(domain.Viewer{}, domain.Interrupted{}), 0)
	tb.must(as("p000"), Spend{Points: 1, Action: Boost})

	tb.advanceTo(tb.local("2027-03-29 00:00"))
	tb.day(players, "r-")
	v = tb.view("p000")
	equal(t, "Tuesday", []any{v.Day, v.Date, v.Target, v.You.Streak, tb.view("p001").You.Streak}, []any{4, "2027-03-30", 33, 3, 0})
}

func TestTheCalendarChangesAtAWeekendWithoutLoss(t *testing.T) {
	players := crowd(2)
	tb := newTable(t, "UTC", "2027-01-08 09:00", 1, players...)
	tb.day(players, "rr")
	tb.must(as("p000"), CastVote{Shape: domain.Paper})
	tb.must(admin, weekdays)
	v := tb.view("p000")
	equal(t, "Saturday as Monday", []any{v.Day, v.Date, v.Votes.Paper, v.Weekend()}, []any{2, "2027-01-11", 1, true})
	tb.refusesVote("p001")

	tb.advanceTo(tb.local("2027-01-10 23:50"))
	tb.must(admin, SetCalendar{})
	v = tb.view("p000")
	equal(t, "Monday as Sunday", []any{v.Day, v.Date, v.Votes.Paper, v.Weekend()}, []any{2, "2027-01-10", 1, false})
	tb.midnight()
	equal(t, "streaks", []int{tb.view("p000").You.Streak, tb.view("p001").You.Streak}, []int{2, 1})

	_, err := tb.do(as("p000"), weekdays)
	equal(t, "a member sets the calendar", domain.CodeOf(err), domain.Forbidden)
}

func TestAWeekendOutlastsAWinAndAChangeOfZone(t *testing.T) {
	players := crowd(1)
	tb := newTable(t, "UTC", "2027-01-04 09:00", 1, players...)
	tb.must(admin, weekdays)
	for _, vote := range []string{"r", "r", "r", "r", "r"} {
		tb.must(as("p000"), CastVote{Shape: domain.Rock})
		tb.must(admin, CloseDay{Day: tb.view("").Day})
		tb.day(players, vote)
	}
	tb.must(as("p000"), Spend{Points: 4, Action: Boost})
	tb.env.Zone = mustZone(t, "Asia/Tokyo")
	tb.must(domain.Viewer{}, domain.Interrupted{})
	v := tb.view("p000")
	equal(t, "after the win", []any{v.Season, v.Weekdays, v.OpensAt}, []any{2, true, tb.local("2027-01-11 00:00").UTC()})

	stake, _ := tb.games[StreamID(1)].Outcome().Stake("p000")
	equal(t, "the stake", stake, Stake{Team: v.LastSeason.Winners().ID, Lost: 6})
	equal(t, "events of acknowledging twice", tb.must(as("p000"), Acknowledge{Season: 1})+tb.must(as("p000"), Acknowledge{Season: 1}), 1)
	_, err := tb.do(as("p000"), Acknowledge{Season: 2})
	equal(t, "acknowledging a running season", domain.CodeOf(err), domain.Conflict)
}

func TestAuditKnowsTheCalendar(t *testing.T) {
	tb := newTable(t, "UTC", "2027-01-08 09:00", 1)
	daily := tb.game.dayClosed("", tb.game.Deadline(), time.UTC)
	tb.must(admin, weekdays)
	if tb.game.Audit(daily, tb.game.Deadline()) == nil {
		t.Error("a Saturday passes under the weekdays calendar")
	}
	tb.midnight()
	for _, e := range []domain.Event{&DayOpened{Day: 2}, &CalendarSet{Weekdays: true}, tb.game.dayClosed(byAdmin, tb.env.Now, time.UTC)} {
		if tb.game.Audit(e, tb.env.Now) == nil {
			t.Errorf("%s passes on Saturday", e.EventType())
		}
	}
}
