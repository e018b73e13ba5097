// Package starttime reads a match's starting time.
package starttime

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"parlor/domain"
	"parlor/http/internal/web"
)

var isoTime = regexp.MustCompile(`^(?P<year>\d{4})-?(?P<month>\d\d)-?(?P<day>\d\d)(?:T| +)` +
	`(?P<hour>\d\d)(?::?(?P<minute>\d\d)(?::?(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?)? *` +
	`(?P<offset>Z|UTC|[+-](?P<offsetHours>\d\d)(?::?(?P<offsetMinutes>\d\d))?)?$`)

// zoneSuffix is the zone that Java and Temporal write after a time: [Europe/Paris].
var zoneSuffix = regexp.MustCompile(`^([^\[]*\d[^\[]*)\[!?([^\]=]+)\](?:\[u-ca=iso8601\])?\s*$`)

// Parse reads ISO 8601 as people send it. Empty text is the zero time. An offset
// outranks a zone. The result is in the sender's zone, so that a refusal can be too.
func Parse(text, zoneName string) (time.Time, error) {
	if m := zoneSuffix.FindStringSubmatch(text); m != nil {
		text = m[1]
		zoneName = m[2]
	}
	text = strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(text, "−", "-")), " "))
	if text == "" {
		return time.Time{}, nil
	}
	m := isoTime.FindStringSubmatch(text)
	if m == nil {
		return time.Time{}, domain.BadField("startingTime", "refusal.startNotISO")
	}
	wall, ok := wallTime(m)
	offsetHours := numberIn(m, "offsetHours")
	offsetMinutes := numberIn(m, "offsetMinutes")
	if !ok || offsetHours > 23 || offsetMinutes > 59 {
		return time.Time{}, domain.BadField("startingTime", "refusal.startNotADate")
	}
	written := textIn(m, "offset")
	if written == "" {
		return inZone(wall, zoneName)
	}
	offset := time.Duration(offsetHours)*time.Hour + time.Duration(offsetMinutes)*time.Minute
	if strings.HasPrefix(written, "-") {
		offset = -offset
	}
	name := "UTC" + strings.TrimSuffix(strings.TrimPrefix(written, "UTC"), "Z")
	return wall.Add(-offset).In(time.FixedZone(name, int(offset.Seconds()))), nil
}

// textIn is one named group of a match of isoTime.
func textIn(m []string, group string) string { return m[isoTime.SubexpIndex(group)] }

func numberIn(m []string, group string) int {
	n, _ := strconv.Atoi(textIn(m, group)) // A group that is absent is 0.
	return n
}

// wallTime is what the clock shows in a match of isoTime, as if in UTC. It reports whether there is such a time.
func wallTime(m []string) (time.Time, bool) {
	month := time.Month(numberIn(m, "month"))
	day := numberIn(m, "day")
	hour := numberIn(m, "hour")
	minute := numberIn(m, "minute")
	second := numberIn(m, "second")
	nanosecond, _ := strconv.Atoi((textIn(m, "fraction") + "000000000")[:9])
	endOfDay := hour == 24 && minute+second+nanosecond == 0
	if endOfDay {
		hour = 0
	}
	// Date carries what is out of range, so 30 February comes back in another month.
	wall := time.Date(numberIn(m, "year"), month, day, hour, minute, second, nanosecond, time.UTC)
	if wall.Year() <= 1 || wall.Month() != month || wall.Day() != day || minute > 59 || second > 59 {
		return time.Time{}, false
	}
	if endOfDay {
		wall = wall.AddDate(0, 0, 1)
	}
	return wall, true
}

// inZone finds the one moment at which a zone's clocks show a wall time.
func inZone(wall time.Time, zoneName string) (time.Time, error) {
	zoneName = strings.TrimSpace(zoneName)
	if zoneName == "" {
		return time.Time{}, domain.BadField("startingTime", "refusal.startNeedsZone")
	}
	zone, err := web.ParseZone(zoneName)
	if err != nil {
		return time.Time{}, err
	}
	var found time.Time
	for _, nearby := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		_, offset := wall.Add(nearby).In(zone).Zone()
		moment := wall.Add(-time.Duration(offset) * time.Second)
		if _, actual := moment.In(zone).Zone(); actual != offset {
			continue
		}
		if !found.IsZero() && !found.Equal(moment) {
			return time.Time{}, domain.BadField("startingTime", "refusal.startAmbiguous", "Zone", zone)
		}
		found = moment
	}
	if found.IsZero() {
		return time.Time{}, domain.BadField("startingTime", "refusal.startSkipped", "Zone", zone)
	}
	return found.In(zone), nil
}
