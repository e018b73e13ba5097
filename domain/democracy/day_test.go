package democracy

import (
	"testing"
	"time"

	"parlor/domain"
)

func TestMidnightInOddZones(t *testing.T) {
	for _, c := range []struct{ name, zone, from, want string }{
		{"exactly at midnight", "UTC", "2027-01-08T00:00:00Z", "2027-01-09T00:00:00Z"},
		{"skipped, west", "America/Sao_Paulo", "2017-10-14T12:00:00-03:00", "2017-10-15T01:00:00-02:00"},
		{"skipped, east", "Africa/Cairo", "2024-04-25T12:00:00+02:00", "2024-04-26T01:00:00+03:00"},
		{"twice", "America/Havana", "2024-11-02T12:00:00-04:00", "2024-11-03T00:00:00-04:00"},
		{"twice, the day after", "America/Havana", "2024-11-03T00:00:00-04:00", "2024-11-04T00:00:00-05:00"},
		{"last hour repeated", "America/Sao_Paulo", "2018-02-17T12:00:00-02:00", "2018-02-18T00:00:00-03:00"},
		{"date skipped", "Pacific/Apia", "2011-12-29T12:00:00-10:00", "2011-12-31T00:00:00+14:00"},
		{"quarter hours", "Asia/Kathmandu", "2027-01-08T23:59:59+05:45", "2027-01-09T00:00:00+05:45"},
	} {
		from, _ := time.Parse(time.RFC3339, c.from)
		want, _ := time.Parse(time.RFC3339, c.want)
		equal(t, c.name, Calendar{}.closeAfter(from.UTC(), mustZone(t, c.zone)), want.UTC())
	}
}

func TestClosingEarly(t *testing.T) {
	tb := newTable(t, "Europe/Berlin", "2027-01-08 09:00", 1, "ann")
	tb.advanceTo(tb.local("2027-01-08 10:00"))
	tb.must(admin, CloseDay{Day: 1})
	equal(t, "events of a repeat", tb.must(admin, CloseDay{Day: 1}), 0)
	v := tb.view("")
	equal(t, "day", v.Day, 2)
	equal(t, "date", v.Date, "2027-01-08")
	equal(t, "time left", v.RemainingMs, (14 * time.Hour).Milliseconds())

	tb.midnight()
	equal(t, "events when midnight came first", tb.must(admin, CloseDay{Day: 2}), 0)
	closes := eventsOf[*DayClosed](tb)
	equal(t, "who closed", []string{closes[0].By, closes[1].By}, []string{"admin", ""})
}

func TestClockSteppingBackOverMidnightEndsNoDateTwice(t *testing.T) {
	tb := newTable(t, "UTC", "2027-01-08 09:00", 1)
	tb.midnight()
	tb.advanceTo(tb.local("2027-01-08 23:50"))
	equal(t, "events", tb.must(domain.Viewer{}, domain.Interrupted{}), 0)
	tb.must(admin, CloseDay{Day: 2})
	tb.advanceTo(tb.local("2027-01-09 12:00"))
	equal(t, "day", tb.view("").Day, 3)
}

func TestClockCorrectedAfterALeapAhead(t *testing.T) {
	tb := newTable(t, "UTC", "2027-01-08 09:00", 1)
	tb.advanceTo(tb.local("2028-01-08 09:00"))
	tb.advanceTo(tb.local("2027-01-08 09:05"))
	tb.must(domain.Viewer{}, domain.Interrupted{})
	equal(t, "day", tb.view("").Day, 366)
	equal(t, "deadline", tb.game.Deadline(), tb.local("2027-01-09 00:00"))
}

func TestChangedZoneMovesTheOpenDay(t *testing.T) {
	tb := newTable(t, "UTC", "2027-01-08 09:00", 1, "ann")
	tb.must(as("ann"), CastVote{Shape: domain.Rock})
	tb.env.Zone = mustZone(t, "Asia/Tokyo")
	tb.must(domain.Viewer{}, domain.Interrupted{})
	equal(t, "events of a repeat", tb.must(domain.Viewer{}, domain.Interrupted{}), 0)
	equal(t, "deadline", tb.game.Deadline(), tb.local("2027-01-09 00:00").UTC())
	equal(t, "votes", tb.view("").Votes, Tally{Rock: 1})
}

func TestAnOutageBreaksNoStreakButAbsenceDoes(t *testing.T) {
	players := crowd(2)
	tb := newTable(t, "UTC", "2027-01-08 09:00", 1, players...)
	tb.day(players, "rr")
	tb.must(as(players[0]), CastVote{Shape: domain.Rock})
	tb.advanceTo(tb.local("2027-01-12 09:00"))
	tb.day(players, "rr")
	equal(t, "streak of who voted whenever possible", tb.view(players[0]).You.Streak, 3)
	equal(t, "streak of who skipped a day", tb.view(players[1]).You.Streak, 1)
}
