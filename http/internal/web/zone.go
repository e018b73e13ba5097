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
	capitalised := zoneWordStart.ReplaceAllStringFunc(strings.ToLower(name), strings.ToUpper)
	for _, spelling := range []string{name, capitalised, strings.ToUpper(name)} {
		// Zones are files, and "Europe/./Paris" would open one on some machines only.
		if spelling == "Local" || spelling == "localtime" || spelling != path.Clean(spelling) {
			continue
		}
		if zone, err := time.LoadLocation(spelling); err == nil {
			return zone, nil
		}
	}
	return nil, domain.BadField("timeZone", "refusal.badTimeZone")
}
