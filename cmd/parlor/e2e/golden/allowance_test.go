package golden_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// This file has all that may differ from a record, but for new fields. Add to it
// only what docs/changelog.md tells users.

// allowed says whether a value may differ as it does. Its place is a route and
// the fields that lead to the value, as in "story.rounds.version".
func allowed(place string, was, is any) bool {
	switch place {
	case "view.version", "democracy.version":
		version, ok := is.(float64)
		return ok && version >= was.(float64)
	case "view.seatChanges", "view.lookChanges":
		return true // Clients only watch these for a change.
	case "list.games.events", "story.fateVersion", "story.notes.version", "story.rounds.version", "story.rounds.choices.version":
		_, ok := is.(float64) // A migration may number the steps anew.
		return ok
	}
	before, wasText := was.(string)
	after, isText := is.(string)
	return wasText && isText && sameButForNames(before, after)
}

// roomRoutes show what a room has once. Asked of an earlier match, they may answer as they did of the latest.
var roomRoutes = []string{"links", "guests", "crew", "branding"}

// otherNames is for the people of format-2-rooms who had several names, and may
// now have one in all their matches. It gives each name a pattern for the other.
var otherNames = map[string]string{
	"Sam":               "Samira",
	"Hal":               "Halcyon",
	"Fay":               "Mellow Kestrel",
	"Ada 2":             "Ada 3",
	"Ada 3":             "Ada 2",
	"Tess":              "Tessa",
	"Tessa":             "Tess",
	"Lena Quillfeather": `Player \d+`,
	"Otto Marchbanks":   `Player \d+`,
}

func sameButForNames(was, is string) bool {
	if was == is {
		return true
	}
	names := regexp.MustCompile(`\b(` + strings.Join(slices.Sorted(maps.Keys(otherNames)), "|") + `)\b`)
	pattern := names.ReplaceAllStringFunc(regexp.QuoteMeta(was), func(name string) string {
		return "(" + name + "|" + otherNames[name] + ")"
	})
	return regexp.MustCompile("^" + pattern + "$").MatchString(is)
}
