package lobby

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"parlor/domain"
	"parlor/http/internal/web"
)

var isoTime = regexp.MustCompile(`^(\d{4})-?(\d\d)-?(\d\d)(?:T| +)(\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)? *(Z|UTC|([+-])(\d\d)(?::?(\d\d))?)?$`)

// zoneSuffix is the zone that Java and Temporal write after a time: [Europe/Paris].
var zoneSuffix = regexp.MustCompile(`^([^\[]*\d[^\[]*)\[!?([^\]=]+)\](?:\[u-ca=iso8601\])?\s*$`)

// parseStartingTime reads ISO 8601 as people send it. Empty text is the zero time. An offset
// outranks a zone. The result is in the sender's zone, so that a refusal can be too.
func parseStartingTime(text, zoneName string) (time.Time, error) {
	if m := zoneSuffix.FindStringSubmatch(text); m != nil {
		text, zoneName = m[1], m[2]
	}
	text = strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(text, "−", "-")), " "))
	if text == "" {
		return time.Time{}, nil
	}
	m := isoTime.FindStringSubmatch(text)
	if m == nil {
		return time.Time{}, domain.BadField("startingTime", "refusal.startNotISO")
	}
	part := func(i int) int {
		n, _ := strconv.Atoi(m[i]) // A part that is absent is 0.
		return n
	}
	nanoseconds, _ := strconv.Atoi((m[7] + "000000000")[:9])
	hour, endOfDay := part(4), part(4) == 24 && part(5)+part(6)+nanoseconds == 0
	if endOfDay {
		hour = 0
	}
	wall := time.Date(part(1), time.Month(part(2)), part(3), hour, part(5), part(6), nanoseconds, time.UTC)
	if wall.Year() <= 1 || int(wall.Month()) != part(2) || wall.Day() != part(3) || part(5) > 59 || part(6) > 59 || part(10) > 23 || part(11) > 59 {
		return time.Time{}, domain.BadField("startingTime", "refusal.startNotADate")
	}
	if endOfDay {
		wall = wall.AddDate(0, 0, 1)
	}
	if m[8] == "" {
		return inZone(wall, zoneName)
	}
	offset := time.Duration(part(10))*time.Hour + time.Duration(part(11))*time.Minute
	if m[9] == "-" {
		offset = -offset
	}
	name := "UTC" + strings.TrimSuffix(strings.TrimPrefix(m[8], "UTC"), "Z")
	return wall.Add(-offset).In(time.FixedZone(name, int(offset.Seconds()))), nil
}

// inZone finds the one moment at which a zone's clocks show a wall time.
func inZone(wall time.Time, zoneName string) (time.Time, error) {
	if zoneName = strings.TrimSpace(zoneName); zoneName == "" {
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
