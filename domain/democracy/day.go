package democracy

import (
	"sort"
	"time"

	"parlor/domain"
)

// Day is one round of voting. Several days share a date if the admin closes
// one early.
type Day struct {
	Number int `json:"number"`
	// Date is the day's date in Zone, such as "2027-01-08".
	Date     string    `json:"date"`
	Zone     string    `json:"zone"`
	StartsAt time.Time `json:"startsAt"`
	EndsAt   time.Time `json:"endsAt"`
	// Missed marks a day that passed entirely during an outage. It breaks no streak.
	Missed bool `json:"missed,omitempty"`
	// WeekendFrom is the start of the weekend that comes before the day, under the weekdays calendar.
	WeekendFrom time.Time `json:"weekendFrom,omitzero"`
	// Short marks a day that opened unannounced, when that calendar was turned
	// off at a weekend. It breaks no streak.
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
// before that day is moved. Within it, a clock that steps back over midnight
// does not end the same date twice.
const clockSlack = 24 * time.Hour

// newDay is the day that runs from start to the coming midnight.
func newDay(number int, start, now time.Time, zone *time.Location) Day {
	start = domain.Stamp(start)
	end := nextMidnight(start, zone)
	return Day{
		Number:   number,
		Date:     start.In(zone).Format(time.DateOnly),
		Zone:     zone.String(),
		StartsAt: start,
		EndsAt:   end,
		Missed:   !now.Before(end),
	}
}

// following is the day that opens when d is closed at now.
func (d Day) following(now time.Time, zone *time.Location) Day {
	start := now
	switch {
	case d.over(now):
		start = d.EndsAt
	case now.Before(d.StartsAt) && !d.farAhead(now):
		start = d.StartsAt
	}
	return newDay(d.Number+1, start, now, zone)
}

func (d Day) over(now time.Time) bool { return !now.Before(d.EndsAt) }

func (d Day) farAhead(now time.Time) bool { return d.Since().Sub(now) > clockSlack }

// nextMidnight is the first second after t that has a later date. It searches,
// because time.Date may answer with the evening before in zones whose clocks
// skip midnight, and with the second one where midnight comes twice.
func nextMidnight(t time.Time, zone *time.Location) time.Time {
	const longestDaySeconds = 50 * 60 * 60
	date := func(seconds int) int {
		y, m, d := t.Add(time.Duration(seconds) * time.Second).In(zone).Date()
		return y*10000 + int(m)*100 + d
	}
	today := date(0)
	seconds := sort.Search(longestDaySeconds, func(s int) bool { return date(s) > today })
	return t.Add(time.Duration(seconds) * time.Second)
}
