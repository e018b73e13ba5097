package released_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

// field is what one value in a request or a reply may be. With no types or no values, any will do.
type field struct {
	types, values []string
	// required names what an object must hold.
	required []string
}

// fields is keyed by names such as "reply.200.json.links[].url".
type fields map[string]field

// add merges in fields that hold as well.
func (all fields) add(more fields) {
	for name, f := range more {
		had := all[name]
		all[name] = field{union(had.types, f.types), union(had.values, f.values), union(had.required, f.required)}
	}
}

// addAlternative merges in fields that may hold instead. Of two objects, only what both require stays required.
func (all fields) addAlternative(more fields) {
	for name, f := range more {
		had := all[name]
		all.add(fields{name: f})
		if slices.Contains(had.types, "object") && slices.Contains(f.types, "object") {
			merged := all[name]
			merged.required = without(had.required, without(had.required, f.required))
			all[name] = merged
		}
	}
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(s string) bool { return slices.Contains(b, s) })
}

// breaks lists what would fail a client that was written for the released routes.
func breaks(released, today map[string]fields) []string {
	var found []string
	for route, all := range released {
		if today[route] == nil {
			found = append(found, route+" is not described")
			continue
		}
		for name, was := range all {
			is, ok := today[route][name]
			if !ok {
				found = append(found, fmt.Sprintf("%s: %s has gone", route, name))
				continue
			}
			changes := replyChanges
			if strings.HasPrefix(name, "request") {
				changes = requestChanges
			}
			for change, what := range changes(was, is) {
				if len(what) > 0 {
					found = append(found, fmt.Sprintf("%s: %s %s %s", route, name, change, strings.Join(what, ", ")))
				}
			}
		}
	}
	slices.Sort(found)
	return found
}

// requestChanges allows a request's field to accept more, and never less.
func requestChanges(was, is field) map[string][]string {
	changes := map[string][]string{"newly requires": without(is.required, was.required)}
	if len(is.types) > 0 {
		changes["lost the type"] = without(was.types, is.types)
	}
	if len(is.values) > 0 {
		changes["lost the value"] = without(was.values, is.values)
	}
	if len(was.values) == 0 {
		changes["is narrowed to"] = is.values
	}
	return changes
}

// replyChanges allows a reply's field more values, as a new game brings, and
// null, which clients read as they do an absent field.
func replyChanges(was, is field) map[string][]string {
	if slices.Contains(is.types, "null") {
		is.values = union(is.values, []string{"null"}) // A schema may allow it as a type or as a value.
	}
	changes := map[string][]string{
		"stopped promising": without(was.required, is.required),
		"lost the type":     without(was.types, is.types),
		"lost the value":    without(was.values, is.values),
	}
	if len(was.types) > 0 {
		changes["gained the type"] = without(is.types, union(was.types, []string{"null"}))
	}
	return changes
}

// formatRoutes writes each route on a line, and under it a line for each field:
// its name, types, values and required fields, each after a tab.
func formatRoutes(routes map[string]fields) []string {
	var lines []string
	for _, route := range slices.Sorted(maps.Keys(routes)) {
		lines = append(lines, route)
		for _, name := range slices.Sorted(maps.Keys(routes[route])) {
			f := routes[route][name]
			columns := []string{"", name, strings.Join(f.types, "|"), strings.Join(f.values, "|"), strings.Join(f.required, "|")}
			lines = append(lines, strings.TrimRight(strings.Join(columns, "\t"), "\t"))
		}
	}
	return lines
}

func parseRoutes(lines []string) map[string]fields {
	split := func(column string) []string { return strings.FieldsFunc(column, func(r rune) bool { return r == '|' }) }
	routes := map[string]fields{}
	var route string
	for _, line := range lines {
		columns := strings.Split(line+"\t\t\t", "\t")
		if columns[0] != "" {
			route = columns[0]
			routes[route] = fields{}
			continue
		}
		routes[route][columns[1]] = field{split(columns[2]), split(columns[3]), split(columns[4])}
	}
	return routes
}

func describedRoutes(t *testing.T, openAPI []byte) map[string]fields {
	t.Helper()
	var d document
	check(t, json.Unmarshal(openAPI, &d))
	return d.routes()
}

func testFields(t *testing.T, site string) {
	today := describedRoutes(t, []byte(apptest.NewClient(t, site).Get("/api/openapi.json", "").OK().Body))
	rewriteIfPinning(t, "fields.txt", formatRoutes(today))
	for _, broken := range breaks(parseRoutes(listing(t, "fields.txt")), today) {
		t.Error(broken)
	}
}
