package democracy

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"parlor/domain"
)

func calendarOf(t *testing.T, weekend, dayEnds string) SetCalendar {
	t.Helper()
	var cmd SetCalendar
	if weekend != "" {
		equal(t, weekend, cmd.Weekend.UnmarshalText([]byte(weekend)), nil)
	}
	equal(t, dayEnds, cmd.DayEnds.UnmarshalText([]byte(dayEnds)), nil)
	return cmd
}

// expectDay takes the current day's date, start and end on the local clock.
func (tb *table) expectDay(want string) {
	tb.t.Helper()
	const layout = "Mon 15:04"
	d := tb.game.state.Day
	equal(tb.t, "the day", fmt.Sprint(d.Date, ": ", d.StartsAt.In(tb.env.Zone).Format(layout), " to ", d.EndsAt.In(tb.env.Zone).Format(layout)), want)
}

func TestTheFlagsTexts(t *testing.T) {
	cmd := calendarOf(t, " Sunday, FRI,fri", "9:05")
	equal(t, "the calendar", fmt.Sprint(cmd.Weekend, cmd.DayEnds), "fri,sun 09:05")
	equal(t, "24:00", calendarOf(t, "", "24:00").DayEnds, 0)
	for _, text := range []string{"", "fri,", "fr", "fri sat", "5", "mon,tue,wed,thu,fri,sat,sun"} {
		if new(DaySet).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q passes for a weekend", text)
		}
	}
	for _, text := range []string{"", "16", "4pm", "24:01", "16:60", "16:5", "-1:00", "16:00:00"} {
		if new(TimeOfDay).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q passes for a closing hour", text)
		}
	}
}

func TestAClosingHourWithAWeekendOfItsOwn(t *testing.T) {
	players := crowd(1)
	tb := newTable(t, "Asia/Riyadh", "2027-01-06 09:00", 1, players...)
	tb.must(admin, calendarOf(t, "fri,sat", "16:00"))
	tb.expectDay("2027-01-06: Wed 09:00 to Wed 16:00")
	tb.day(players, "r")
	tb.expectDay("2027-01-07: Wed 16:00 to Thu 16:00")
	tb.advanceTo(tb.local("2027-01-06 18:00"))
	tb.must(as("p000"), CastVote{Shape: domain.Rock})
	tb.must(admin, CloseDay{Day: 2})
	tb.expectDay("2027-01-07: Wed 18:00 to Thu 16:00")
	tb.day(players, "r")
	tb.expectDay("2027-01-10: Sun 00:00 to Sun 16:00")
	tb.refusesVote("p000")
	equal(t, "the refusal", tb.game.errWeekend().Error(), "there is no vote at the weekend; the polls open on Sunday")

	// On Saturday evening a later hour must not open Sunday early.
	tb.advanceTo(tb.local("2027-01-09 20:00"))
	tb.must(admin, calendarOf(t, "fri,sat", "17:00"))
	tb.expectDay("2027-01-10: Sun 00:00 to Sun 17:00")
	tb.advanceTo(tb.local("2027-01-10 08:00"))
	tb.must(admin, calendarOf(t, "", "09:00"))
	tb.expectDay("2027-01-10: Sun 00:00 to Sun 09:00")
	tb.midnight()
	equal(t, "the streak after a day that was cut short", tb.view("p000").You.Streak, 3)
}

func TestAnOutageFromTheWeekendPastMondayBreaksNoStreak(t *testing.T) {
	players := crowd(1)
	tb := newTable(t, "UTC", "2027-01-08 09:00", 1, players...)
	tb.must(admin, weekdays)
	tb.day(players, "r")
	tb.advanceTo(tb.local("2027-01-12 09:00"))
	equal(t, "the day and the streak", []int{tb.view("").Day, tb.view("p000").You.Streak}, []int{3, 1})
}

// Berlin has no 02:30 on 28 March 2027, and two on 31 October.
func TestAClosingHourThatIsSkippedOrComesTwice(t *testing.T) {
	tb := newTable(t, "Europe/Berlin", "2027-03-27 12:00", 1)
	tb.must(admin, calendarOf(t, "", "02:30"))
	tb.expectDay("2027-03-28: Sat 12:00 to Sun 03:00")
	tb.midnight()
	tb.expectDay("2027-03-29: Sun 03:00 to Mon 02:30")

	tb.advanceTo(tb.local("2027-10-30 12:00"))
	equal(t, "the first 02:30", tb.game.Deadline(), time.Date(2027, 10, 31, 0, 30, 0, 0, time.UTC))
	tb.advanceTo(tb.game.Deadline().Add(45 * time.Minute))
	tb.must(admin, CloseDay{Day: tb.view("").Day})
	tb.expectDay("2027-11-01: Sun 02:15 to Mon 02:30")
}

// firstClose walks the clock a quarter of an hour at a time, to where it first reaches a closing hour after from.
func firstClose(from time.Time, c Calendar, zone *time.Location) time.Time {
	reached := ""
	for t := from.Truncate(time.Hour).Add(-3 * time.Hour); ; t = t.Add(15 * time.Minute) {
		_, offset := t.In(zone).Zone()
		date := t.UTC().Add(time.Duration(offset)*time.Second - time.Duration(c.DayEnds)*time.Minute).Format(time.DateOnly)
		if date > reached && t.After(from) && !c.Weekend.Has(t.Add(-time.Second).In(zone).Weekday()) {
			return t.UTC()
		}
		reached = max(reached, date)
	}
}

func TestDaysFollowTheClockThroughChangesOfItAndOfTheFlags(t *testing.T) {
	zones := []string{"Europe/Berlin", "America/New_York", "America/Havana", "America/Santiago", "Africa/Cairo", "Australia/Lord_Howe", "Asia/Kathmandu"}
	starts := []string{"2027-03-08 09:00", "2027-03-22 21:00", "2027-04-20 03:00", "2027-08-30 12:00", "2027-09-28 12:00", "2027-10-24 17:00"}
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 2))
		tb := newTable(t, zones[random.IntN(len(zones))], starts[random.IntN(len(starts))], seed, "ann")
		tb.must(as("ann"), CastVote{Shape: domain.Rock})
		daysVoted := map[int]bool{1: true}
		var calendar Calendar
		for step := range 60 {
			voted := tb.view("").Votes
			switch random.IntN(8) {
			case 0:
				calendar = Calendar{
					Weekend: []DaySet{0, UsualWeekend, DaySet(random.IntN(int(wholeWeek)))}[random.IntN(3)],
					DayEnds: TimeOfDay([]int{0, 30, 90, 135, 150, 1410, 15 * random.IntN(96)}[random.IntN(7)]),
				}
				tb.must(admin, SetCalendar{Calendar: calendar})
				equal(t, "the votes after a change of the flags", tb.view("").Votes, voted)
			case 1:
				if !tb.view("").Weekend() {
					tb.must(admin, CloseDay{Day: tb.view("").Day})
				}
			case 2:
				tb.midnight()
			default:
				tb.advanceTo(tb.env.Now.Add(time.Duration(random.IntN(16*60)) * time.Minute))
			}
			v := tb.view("ann")
			now := tb.env.Now.In(tb.env.Zone)
			what := fmt.Sprintf("seed %d, step %d, at %v under %+v", seed, step, now, calendar)
			end := firstClose(now, calendar, tb.env.Zone)
			equal(t, what+": the end", v.EndsAt, end)
			equal(t, what+": the date", v.Date, end.Add(-time.Second).In(tb.env.Zone).Format(time.DateOnly))
			waits := calendar.Weekend.Has(now.Weekday()) || !end.Equal(firstClose(now, Calendar{DayEnds: calendar.DayEnds}, tb.env.Zone))
			equal(t, what+": the weekend", v.Weekend(), waits)
			if !v.Weekend() {
				tb.must(as("ann"), CastVote{Shape: domain.Rock})
				daysVoted[v.Day] = true
				equal(t, what+": the streak of who votes whenever they can", tb.view("ann").You.Streak, len(daysVoted))
			}
			if t.Failed() {
				return
			}
		}
	}
}
