package golden_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// comparison holds replies against a record.
type comparison struct {
	record []answer
	// known has the place of every field in the record. A reply may gain any other
	// field, but gaining a known one, such as "removed", changes its meaning.
	known map[string]bool
}

func newComparison(record []answer) comparison {
	c := comparison{record: record, known: map[string]bool{}}
	for _, a := range record {
		c.learn(a.Route, a.Body)
	}
	return c
}

func (c comparison) learn(place string, value any) {
	c.known[place] = true
	switch value := value.(type) {
	case obj:
		for field, inner := range value {
			c.learn(place+"."+field, inner)
		}
	case []any:
		for _, item := range value {
			c.learn(place, item)
		}
	}
}

// differences lists how a reply departs from the recorded one, beyond what is allowed.
func (c comparison) differences(was answer, is obj) []string {
	if isRetired(was) {
		was = c.record[slices.IndexFunc(c.record, func(a answer) bool { return a.Path == was.Path && a.Token == "" })]
	}
	if was.Route == "links" && strings.HasPrefix(was.Token, closedRoom) {
		return c.compare(was.Route, "", closedLinks(was.Body), closedLinks(is))
	}
	found := c.compare(was.Route, "", was.Body, withoutGains(was, is))
	if len(found) == 0 || !slices.Contains(roomRoutes, was.Route) {
		return found
	}
	latest := slices.IndexFunc(c.record, func(a answer) bool { return a.Path == was.Latest })
	if len(c.compare(was.Route, "", c.record[latest].Body, is)) == 0 {
		return nil
	}
	return found
}

// compare takes both a value's place and, for its messages, its path, which also has the indexes of lists.
func (c comparison) compare(place, path string, was, is any) []string {
	if reflect.DeepEqual(was, is) || allowed(place, was, is) {
		return nil
	}
	switch was := was.(type) {
	case obj:
		if is, ok := is.(obj); ok {
			return c.compareObjects(place, path, was, is)
		}
	case []any:
		if is, ok := is.([]any); ok {
			return c.compareLists(place, path, was, is)
		}
	}
	return []string{fmt.Sprintf("%s was %s, and is %s", path, brief(was), brief(is))}
}

func (c comparison) compareObjects(place, path string, was, is obj) []string {
	var found []string
	for _, field := range slices.Sorted(maps.Keys(was)) {
		found = append(found, c.compare(place+"."+field, path+"."+field, was[field], is[field])...)
	}
	for _, field := range slices.Sorted(maps.Keys(is)) {
		_, had := was[field]
		if !had && c.known[place+"."+field] {
			found = append(found, c.compare(place+"."+field, path+"."+field, nil, is[field])...)
		}
	}
	return found
}

func (c comparison) compareLists(place, path string, was, is []any) []string {
	if len(was) != len(is) {
		return []string{fmt.Sprintf("%s had %d items, and has %d: %s became %s", path, len(was), len(is), brief(was), brief(is))}
	}
	var found []string
	for i := range was {
		found = append(found, c.compare(place, fmt.Sprintf("%s[%d]", path, i), was[i], is[i])...)
	}
	return found
}

func brief(value any) string {
	text, _ := json.Marshal(value) // It was read from JSON.
	return fmt.Sprintf("%.1000s", text)
}

func TestTheComparisonAllowsNothingElse(t *testing.T) {
	t.Parallel()
	parse := func(text string) obj {
		var body obj
		check(t, json.Unmarshal([]byte(text), &body))
		return body
	}
	const original = `{"version": 7, "seatChanges": {"count": 1}, "seats": [{"name": "Sam", "score": 2}, {"name": "Bo", "removed": true}]}`
	record := []answer{
		{Route: "view", Body: parse(original)},
		{Route: "branding", Path: "first", Latest: "last", Body: obj{"accent": "red"}},
		{Route: "branding", Path: "last", Latest: "last", Body: obj{"accent": "blue"}},
	}
	c := newComparison(record)
	for _, edit := range []struct{ from, to, want string }{
		{`7`, `8`, ""},
		{`7`, `6`, ".version was 7, and is 6"},
		{`"count": 1`, `"count": 0`, ""},
		{`"Sam"`, `"Samira"`, ""},
		{`"Sam"`, `"Samuel"`, `.seats[0].name was "Sam", and is "Samuel"`},
		{`"score": 2`, `"score": 2, "wins": 1`, ""},
		{`"score": 2`, `"score": 2, "removed": true`, ".seats[0].removed was null, and is true"},
		{`, "score": 2`, ``, ".seats[0].score was 2, and is null"},
		{`}]`, `}, {}]`, ".seats had 2 items, and has 3"},
	} {
		found := c.differences(record[0], parse(strings.Replace(original, edit.from, edit.to, 1)))
		got, _, _ := strings.Cut(strings.Join(found, "; "), ": ")
		if got != edit.want {
			t.Errorf("%s for %s: got %q, want %q", edit.to, edit.from, got, edit.want)
		}
	}
	if found := c.differences(record[1], record[2].Body); found != nil {
		t.Errorf("an earlier match may not show the latest look: %q", found)
	}
	if found := c.differences(record[2], record[1].Body); found == nil {
		t.Error("the latest match may show an earlier look")
	}
}
