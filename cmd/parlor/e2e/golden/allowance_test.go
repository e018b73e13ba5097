package golden_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"parlor/projections/stats"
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
	case "view.host.expiresAt":
		return lastsAYear(was, is)
	case "stats/matches.rows.id", "stats/matches.rows.room":
		id, ok := was.(string)
		return ok && is == stats.OpaqueID(id)
	case "stats/players.rows.age_band", "stats/players.rows.region", "stats/votes.rows.local_hour":
		return is == nil // They moved to grouped tables.
	case "stats/votes.rows.weekday":
		_, ok := is.(float64) // It is the server's, where it was the voter's.
		return ok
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

// lastsAYear reports whether a lobby's end has moved from a day ahead to a year ahead.
func lastsAYear(was, is any) bool {
	before, _ := was.(string)
	end, err := time.Parse(time.RFC3339, before)
	return err == nil && is == end.AddDate(0, 0, 364).Format(time.RFC3339Nano)
}

// roomRoutes show what a room has once. Asked of an earlier match, they may answer as they did of the latest.
var roomRoutes = []string{"links", "guests", "crew", "branding"}

// closedRoom is the room "latest erased" of format-2-rooms. A room's own texts go with its latest
// match, so the tokens of its crew and its projector mean nothing in the earlier ones either.
const closedRoom = "01MBZYGRMRG2ZM9XDG7QAVZMJB"

// isRetired reports whether a recorded view is that of a token which now sees what the public does.
func isRetired(was answer) bool {
	return was.Route == "view" && strings.HasPrefix(was.Token, closedRoom) && was.Body["host"] == nil && was.Body["you"] == nil
}

// closedLinks takes out of the closed room's links what differed between its matches, and is now one:
// it keeps the tickets of those whom a match still names, and no other.
func closedLinks(body obj) obj {
	var links []any
	for _, item := range body["links"].([]any) {
		link := maps.Clone(item.(obj))
		delete(link, "url")
		delete(link, "reference")
		delete(link, "used")
		links = append(links, link)
	}
	body = maps.Clone(body)
	body["links"] = links
	return body
}

// withoutGains takes out of a reply what it may have gained at the end of a list.
func withoutGains(was answer, is obj) obj {
	is = maps.Clone(is)
	switch was.Route {
	case "players": // The latest match lists those who were removed earlier, since they can be restored.
		gained := trim(is, was.Body, "players", func(player obj) bool { return player["removed"] == true })
		if total, ok := is["total"].(float64); ok {
			is["total"] = total - float64(gained)
		}
	case "story": // Whoever has another name than they had is told why.
		trim(is, was.Body, "notes", func(note obj) bool { return nameChanges.MatchString(note["sentence"].(string)) })
	}
	return is
}

var nameChanges = regexp.MustCompile(`^(Samira|Halcyon) changes their own name|who is now Mellow Kestrel|erases the name and texts of Player`)

// trim cuts a list down to its recorded length, as far as its last items may be new, and counts them.
func trim(is, was obj, field string, mayBeNew func(obj) bool) int {
	before, _ := was[field].([]any)
	list, _ := is[field].([]any)
	gained := 0
	for len(list) > len(before) && mayBeNew(list[len(list)-1].(obj)) {
		list = list[:len(list)-1]
		is[field] = list
		gained++
	}
	return gained
}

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
