package democracy

import (
	"time"

	"parlor/domain"
)

// Day is one round of voting. Several days share a date if the admin closes
// one early.
type Day struct {
	Number int `json:"number"`
	// Date is that of the day's last moment in Zone, such as "2027-01-08".
	Date     string    `json:"date"`
	Zone     string    `json:"zone"`
	StartsAt time.Time `json:"startsAt"`
	EndsAt   time.Time `json:"endsAt"`
	// Missed marks a day that passed entirely during an outage. It breaks no streak.
	Missed bool `json:"missed,omitempty"`
	// WeekendFrom is the start of the weekend that comes before the day, under the weekdays calendar.
	WeekendFrom time.Time `json:"weekendFrom,omitzero"`
	// Short marks a day that ends sooner than was announced, because the calendar
	// changed. It breaks no streak.
	Short bool `json:"short,omitempty"`
}

// Since is when the day before it ended.
func (d Day) Since() time.Time {
	if d.WeekendFrom.IsZero() {
		return d.StartsAt
	}
	return d.WeekendFrom
}

// clockSlack is how far the clock may fall behind the start of the open day
// before that day is moved. Within it, a clock that steps back over a close
// does not end the same date twice.
const clockSlack = 24 * time.Hour

// followingStart is when the next day begins, but for a weekend, if d is closed at now.
func (d Day) followingStart(now time.Time) time.Time {
	switch {
	case d.over(now):
		return d.EndsAt
	case now.Before(d.StartsAt) && !d.farAhead(now):
		return d.StartsAt
	}
	return domain.Stamp(now)
}

// Weekday is that of the day's date.
func (d Day) Weekday() time.Weekday {
	date, _ := time.Parse(time.DateOnly, d.Date) // Only this package writes it.
	return date.Weekday()
}

func (d Day) followsWeekend() bool { return !d.WeekendFrom.IsZero() }

func (d Day) over(now time.Time) bool { return !now.Before(d.EndsAt) }

func (d Day) farAhead(now time.Time) bool { return d.Since().Sub(now) > clockSlack }
