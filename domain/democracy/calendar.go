package democracy

import (
	"errors"
	"time"

	"parlor/domain"
)

// longestWeekend allows for a change of the clocks, or of the zone.
const longestWeekend = 4 * 24 * time.Hour

var errWeekend = domain.Refuse(domain.Conflict, "refusal.weekend")

// SetCalendar chooses between a vote on every day and on weekdays only. Only
// the admin may send it.
type SetCalendar struct {
	domain.IsCommand
	Weekdays bool
}

// CalendarSet turns the weekdays calendar on or off. At a weekend a DayMoved follows it.
type CalendarSet struct {
	Weekdays bool   `json:"weekdays"`
	By       string `json:"by"`
}

// DayOpened ends a weekend. Any other day opens as the one before it closes.
type DayOpened struct {
	Day int `json:"day"`
}

// EventType implements domain.Event.
func (*CalendarSet) EventType() string { return "CalendarSet" }

// EventType implements domain.Event.
func (*DayOpened) EventType() string { return "DayOpened" }

// setCalendar loses no vote and breaks no streak: a weekend's open day becomes
// Monday with its votes, and a Monday that is waited for becomes a short today.
func (g *Game) setCalendar(cmd SetCalendar, env domain.Env) (domain.Decision, error) {
	if err := env.By.NeedAdmin(); err != nil {
		return domain.Decision{}, err
	}
	if cmd.Weekdays == g.state.Weekdays {
		return domain.Decision{}, nil
	}
	set := &CalendarSet{Weekdays: cmd.Weekdays, By: byAdmin}
	day := g.state.Day
	switch {
	case cmd.Weekdays && day.weekend() && !day.over(env.Now):
		day = day.afterWeekend(env.Now, env.Zone)
	case !cmd.Weekdays && g.state.Weekend && env.Now.Before(day.StartsAt):
		start := env.Now
		if start.Before(day.WeekendFrom) {
			start = day.WeekendFrom
		}
		day = newDay(day.Number, start, env.Now, env.Zone)
		day.Short = true
	default:
		return domain.Emit(set), nil
	}
	return domain.Emit(set, &DayMoved{Day: day}), nil
}

// checkCalendar moves the end of the open day to the coming midnight if the
// zone has changed, or a wrong clock has left the day far in the future.
func (g *Game) checkCalendar(env domain.Env) domain.Decision {
	day := g.state.Day
	inPlace := day.Zone == env.Zone.String() && !day.farAhead(env.Now)
	if g.won || day.over(env.Now) || inPlace {
		return domain.Decision{}
	}
	moved := day.moved(env.Now, env.Zone)
	return domain.Emit(&DayMoved{Day: g.onCalendar(moved, env.Now, env.Zone)})
}

func (d Day) moved(now time.Time, zone *time.Location) Day {
	moved := newDay(d.Number, now, now, zone)
	if d.StartsAt.Before(moved.StartsAt) {
		moved.StartsAt = d.StartsAt
	}
	moved.Short = d.Short
	return moved
}

// onCalendar puts a day off until Monday if the calendar has no such day.
func (g *Game) onCalendar(d Day, now time.Time, zone *time.Location) Day {
	if g.state.Weekdays && d.weekend() {
		return d.afterWeekend(now, zone)
	}
	return d
}

func (d Day) weekend() bool {
	date, err := time.Parse(time.DateOnly, d.Date)
	return err == nil && (date.Weekday() == time.Saturday || date.Weekday() == time.Sunday)
}

func (d Day) afterWeekend(now time.Time, zone *time.Location) Day {
	from := d.StartsAt
	for d.weekend() {
		d = newDay(d.Number, d.EndsAt, now, zone)
	}
	d.WeekendFrom = from
	return d
}

// setDay makes a day the current one. If a weekend comes first, it waits for DayOpened.
func (g *Game) setDay(d Day) {
	g.state.Day = d
	g.state.Weekend = !d.WeekendFrom.IsZero()
}

// auditCalendar checks that a day which is to come is one that the calendar has.
func (g *Game) auditCalendar(d Day) error {
	wait := d.StartsAt.Sub(d.WeekendFrom)
	afterWeekend := g.state.Weekdays && wait > 0 && wait <= longestWeekend
	return errors.Join(
		check(!g.state.Weekdays || !d.weekend(), "the day falls on a weekend"),
		check(d.WeekendFrom.IsZero() || afterWeekend, "the day waits for no weekend"),
	)
}
