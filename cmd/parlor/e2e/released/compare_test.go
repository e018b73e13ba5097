package released_test

import (
	"fmt"
	"strings"
	"testing"
)

// echoing describes one route that takes and answers the same schema.
func echoing(t *testing.T, schema string) map[string]fields {
	t.Helper()
	return describedRoutes(t, fmt.Appendf(nil, `{
		"paths": {"/x": {"post": {
			"requestBody": {"content": {"application/json": {"schema": %[1]s}}},
			"responses": {"200": {"$ref": "#/components/responses/Echo"}}
		}}},
		"components": {
			"responses": {"Echo": {"content": {"application/json": {"schema": %[1]s}}}},
			"schemas": {
				"Named": {"required": ["name"], "properties": {"name": {"type": "string"}}},
				"Tree": {"properties": {"parent": {"$ref": "#/components/schemas/Tree"}}}
			}
		}
	}`, schema))
}

func TestTheComparisonTellsABreakFromARearrangement(t *testing.T) {
	const original = `{"type": "object", "required": ["name"], "properties": {
		"name": {"type": "string"},
		"game": {"enum": ["a", "b"]},
		"seats": {"type": "array", "items": {"type": "integer"}}
	}}`
	edit := func(from, to string) string { return strings.Replace(original, from, to, 1) }
	released := parseRoutes(formatRoutes(echoing(t, original)))

	for _, c := range []struct{ name, schema, want string }{
		{"the same", original, ""},
		{"a new value", edit(`"b"`, `"b", "c"`), ""},
		{"a new field that holds itself", edit(`"game"`, `"tree": {"$ref": "#/components/schemas/Tree"}, "game"`), ""},
		{"rearranged", `{"allOf": [{"$ref": "#/components/schemas/Named"}], "oneOf": [
			{"additionalProperties": false, "properties": {"game": {"const": "a"}}},
			{"required": ["game"], "properties": {
				"game": {"const": "b"},
				"seats": {"anyOf": [{"type": "null"}, {"type": "array", "items": {"type": "integer"}}]}
			}}
		]}`, ""},
		{"renamed", edit(`"game"`, `"kind"`), "reply.200.json.game has gone; request.json.game has gone"},
		{"a lost value", edit(`, "b"`, ""), `reply.200.json.game lost the value "b"; request.json.game lost the value "b"`},
		{"another type", edit(`"integer"`, `"string"`), "reply.200.json.seats[] gained the type string; " +
			"reply.200.json.seats[] lost the type integer; request.json.seats[] lost the type integer"},
		{"narrowed", edit(`{"type": "string"}`, `{"enum": ["Ada"]}`), `request.json.name is narrowed to "Ada"`},
		{"newly required", edit(`["name"]`, `["name", "game"]`), "request.json newly requires game"},
		{"required by every alternative", edit(`"type": "object"`, `"anyOf": [{"required": ["game", "seats"]}, {"required": ["game"]}]`),
			"request.json newly requires game"},
		{"made optional", edit(`["name"]`, `[]`), "reply.200.json stopped promising name"},
	} {
		got := strings.ReplaceAll(strings.Join(breaks(released, echoing(t, c.schema)), "; "), "POST /x: ", "")
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
	if got := breaks(released, nil); len(got) != 1 || got[0] != "POST /x is not described" {
		t.Errorf("a lost route: got %q", got)
	}
}
