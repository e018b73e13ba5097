package democracy

import (
	"cmp"
	"errors"
	"time"

	"parlor/domain"
)

// Calendar says when days end, and on which of them there is no vote. The zero
// value has a vote on every day, until midnight.
type Calendar struct {
	Weekend DaySet
	DayEnds TimeOfDay
}

// storedCalendar reads a calendar as events hold it, where the usual weekend goes unnamed.
func storedCalendar(weekdays bool, weekend DaySet, dayEnds TimeOfDay) Calendar {
	c := Calendar{DayEnds: dayEnds}
	if weekdays {
		c.Weekend = cmp.Or(weekend, UsualWeekend)
	}
	return c
}

func (g *Game) calendar() Calendar {
	return storedCalendar(g.state.Weekdays, g.state.RestDays, g.state.DayEnds)
}

// weekendRefusals are by the day on which the polls open.
var weekendRefusals = [7]error{
	time.Monday:    domain.Refuse(domain.Conflict, "refusal.weekend.mon"),
	time.Tuesday:   domain.Refuse(domain.Conflict, "refusal.weekend.tue"),
	time.Wednesday: domain.Refuse(domain.Conflict, "refusal.weekend.wed"),
	time.Thursday:  domain.Refuse(domain.Conflict, "refusal.weekend.thu"),
	time.Friday:    domain.Refuse(domain.Conflict, "refusal.weekend.fri"),
	time.Saturday:  domain.Refuse(domain.Conflict, "refusal.weekend.sat"),
	time.Sunday:    domain.Refuse(domain.Conflict, "refusal.weekend.sun"),
}

func (g *Game) errWeekend() error { return weekendRefusals[g.state.Day.Weekday()] }

// SetCalendar chooses the calendar. Only the admin may send it.
type SetCalendar struct {
	domain.IsCommand
	Calendar
}

// CalendarSet changes the calendar. A DayMoved follows it if the open day no longer fits.
type CalendarSet struct {
	// Weekdays says that there is a weekend. RestDays is that weekend, unless it is the usual one.
	Weekdays bool      `json:"weekdays"`
	RestDays DaySet    `json:"restDays,omitempty"`
	DayEnds  TimeOfDay `json:"dayEnds,omitempty"`
	By       string    `json:"by"`
}

// Calendar is the one that holds from now on.
func (e *CalendarSet) Calendar() Calendar { return storedCalendar(e.Weekdays, e.RestDays, e.DayEnds) }

// DayOpened ends a weekend. Any other day opens as the one before it closes.
type DayOpened struct {
	Day int `json:"day"`
	// Missed says that an outage has lasted from the weekend past the day's end.
	Missed bool `json:"missed,omitempty"`
}

// EventType implements domain.Event.
func (*CalendarSet) EventType() string { return "CalendarSet" }

// EventType implements domain.Event.
func (*DayOpened) EventType() string { return "DayOpened" }

func (g *Game) setCalendar(cmd SetCalendar, env domain.Env) (domain.Decision, error) {
	if err := env.By.NeedAdmin(); err != nil {
		return domain.Decision{}, err
	}
	if cmd.Calendar == g.calendar() {
		return domain.Decision{}, nil
	}
	set := &CalendarSet{Weekdays: cmd.Weekend != 0, DayEnds: cmd.DayEnds, By: byAdmin}
	if cmd.Weekend != UsualWeekend {
		set.RestDays = cmd.Weekend
	}
	day := g.state.Day
	moved := g.movedDay(cmd.Calendar, env)
	stays := moved.StartsAt.Equal(day.StartsAt) && moved.EndsAt.Equal(day.EndsAt)
	if stays || day.over(env.Now) {
		return domain.Emit(set), nil
	}
	if !moved.followsWeekend() && moved.EndsAt.Before(day.EndsAt) {
		moved.Short = true
	}
	return domain.Emit(set, &DayMoved{Day: moved}), nil
}

// checkCalendar moves the open day if the zone has changed, or a wrong clock has left it far in the future.
func (g *Game) checkCalendar(env domain.Env) domain.Decision {
	day := g.state.Day
	inPlace := day.Zone == env.Zone.String() && !day.farAhead(env.Now)
	if g.won || day.over(env.Now) || inPlace {
		return domain.Decision{}
	}
	return domain.Emit(&DayMoved{Day: g.movedDay(g.calendar(), env)})
}

// movedDay is the current day, running to a calendar's coming close. At a weekend it waits, with its votes.
func (g *Game) movedDay(c Calendar, env domain.Env) Day {
	old := g.state.Day
	began := old.StartsAt
	if g.state.Weekend {
		began = old.WeekendFrom
	}
	start := domain.Stamp(env.Now)
	switch {
	case old.farAhead(env.Now):
		began = start
	case start.Before(began):
		start = began
	}
	d := c.dayFrom(old.Number, start, env.Now, env.Zone)
	if d.followsWeekend() {
		d.WeekendFrom = began
		return d
	}
	if !g.state.Weekend {
		d.StartsAt = began
	}
	d.Short = old.Short
	return d
}

// dayFrom is the day that runs from start to the coming close or, at a weekend, the first day after it.
func (c Calendar) dayFrom(number int, start, now time.Time, zone *time.Location) Day {
	d := Day{Number: number, Zone: zone.String(), EndsAt: start}
	var date time.Time
	for date.IsZero() || c.Weekend.Has(date.Weekday()) {
		d.StartsAt = d.EndsAt
		d.EndsAt = c.closeAfter(d.StartsAt, zone)
		date = dateIn(d.EndsAt.Add(-time.Second), zone)
	}
	if c.Weekend.Has(d.StartsAt.In(zone).Weekday()) {
		d.StartsAt = TimeOfDay(0).On(date, zone)
	}
	if d.StartsAt.After(start) {
		d.WeekendFrom = start
	}
	d.Date = date.Format(time.DateOnly)
	d.Missed = d.over(now)
	return d
}

// closeAfter is the first close later than t. Each date has one, whatever its clocks do.
func (c Calendar) closeAfter(t time.Time, zone *time.Location) time.Time {
	for date := dateIn(t, zone); ; date = date.AddDate(0, 0, 1) {
		if end := c.DayEnds.On(date, zone); end.After(t) {
			return end
		}
	}
}

// setDay makes a day the current one. If a weekend comes first, it waits for DayOpened.
func (g *Game) setDay(d Day) {
	g.state.Day = d
	g.state.Weekend = d.followsWeekend()
}

// auditCalendar checks that a day which is to come is one that the calendar has.
func (g *Game) auditCalendar(d Day, at time.Time) error {
	weekend := g.calendar().Weekend
	// The two days more allow for a closing hour, and a change of the clocks or the zone.
	longest := time.Duration(len(weekend.Days())+2) * 24 * time.Hour
	wait := d.StartsAt.Sub(d.WeekendFrom)
	afterWeekend := weekend != 0 && wait > 0 && min(wait, d.StartsAt.Sub(at)) <= longest
	return errors.Join(
		check(!weekend.Has(d.Weekday()), "the day falls on a weekend"),
		check(!d.followsWeekend() || afterWeekend, "the day waits for no weekend"),
	)
}
