package web

import (
	"path"
	"regexp"
	"strings"
	"time"

	"parlor/domain"
)

var zoneWordStart = regexp.MustCompile(`(^|[/_-])[a-z]`)

// ParseZone finds a zone whose IANA name is typed like "america/new york".
func ParseZone(typed string) (*time.Location, error) {
	name := strings.Join(strings.Fields(typed), "_")
	for _, spelling := range []string{name, zoneWordStart.ReplaceAllStringFunc(strings.ToLower(name), strings.ToUpper), strings.ToUpper(name)} {
		// Zones are files, and "Europe/./Paris" would open one on some machines only.
		if zone, err := time.LoadLocation(spelling); err == nil && spelling != "Local" && spelling != "localtime" && spelling == path.Clean(spelling) {
			return zone, nil
		}
	}
	return nil, domain.BadField("timeZone", "refusal.badTimeZone")
}
