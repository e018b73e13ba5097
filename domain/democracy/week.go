package democracy

import (
	"errors"
	"fmt"
	"sort"
	"strings"
	"time"
)

// DaySet is some days of the week. As text it reads "fri,sat".
type DaySet uint8

// UsualWeekend is the weekend unless the operator names another.
const UsualWeekend DaySet = 1<<time.Saturday | 1<<time.Sunday

const wholeWeek DaySet = 1<<7 - 1

// Has reports whether a day is in the set.
func (s DaySet) Has(day time.Weekday) bool { return s&(1<<day) != 0 }

// Days lists the set from Monday to Sunday.
func (s DaySet) Days() (days []time.Weekday) {
	for i := range 7 {
		if day := (time.Monday + time.Weekday(i)) % 7; s.Has(day) {
			days = append(days, day)
		}
	}
	return days
}

func (s DaySet) String() string {
	var names []string
	for _, day := range s.Days() {
		names = append(names, shortName(day))
	}
	return strings.Join(names, ",")
}

func shortName(day time.Weekday) string { return strings.ToLower(day.String()[:3]) }

// MarshalText implements encoding.TextMarshaler.
func (s DaySet) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText takes English names, whole or of three letters. One day must be left to vote on.
func (s *DaySet) UnmarshalText(text []byte) error {
	var set DaySet
	for name := range strings.SplitSeq(strings.ToLower(string(text)), ",") {
		day, err := parseWeekday(strings.TrimSpace(name))
		if err != nil {
			return err
		}
		set |= 1 << day
	}
	if set == wholeWeek {
		return errors.New("it leaves no day to vote on")
	}
	*s = set
	return nil
}

func parseWeekday(name string) (time.Weekday, error) {
	for _, day := range wholeWeek.Days() {
		if name == shortName(day) || strings.EqualFold(name, day.String()) {
			return day, nil
		}
	}
	return 0, fmt.Errorf("%q is not one of %s", name, wholeWeek)
}

// TimeOfDay counts minutes on the clock from midnight. As text it reads "16:30".
type TimeOfDay int

func (t TimeOfDay) String() string { return fmt.Sprintf("%02d:%02d", t/60, t%60) }

// MarshalText implements encoding.TextMarshaler.
func (t TimeOfDay) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText takes midnight as 00:00 or 24:00.
func (t *TimeOfDay) UnmarshalText(text []byte) error {
	clock := strings.TrimSpace(string(text))
	if clock == "24:00" {
		clock = "00:00"
	}
	parsed, err := time.Parse("15:04", clock)
	if err != nil {
		return errors.New("it must be a time from 00:00 to 23:59, such as 16:30")
	}
	*t = TimeOfDay(parsed.Hour()*60 + parsed.Minute())
	return nil
}

// On is the first moment at which a zone's clocks show this time on a date, or have jumped past it.
// time.Date will not do: it promises neither side of a change of the clocks.
func (t TimeOfDay) On(date time.Time, zone *time.Location) time.Time {
	// No zone is further than this from UTC.
	const reach = 26 * 60 * 60
	wanted := date.Unix() + int64(t)*60
	offset := func(second int64) int64 {
		_, offset := time.Unix(second, 0).In(zone).Zone()
		return int64(offset)
	}
	// A time that comes twice comes first under the earlier offset.
	second := wanted - offset(wanted-reach)
	if second+offset(second) != wanted {
		passed := sort.Search(2*reach, func(i int) bool {
			candidate := wanted - reach + int64(i)
			return candidate+offset(candidate) >= wanted
		})
		second = wanted - reach + int64(passed)
	}
	return time.Unix(second, 0).UTC()
}

// dateIn is a moment's date in a zone, as midnight in UTC.
func dateIn(t time.Time, zone *time.Location) time.Time {
	year, month, day := t.In(zone).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}
