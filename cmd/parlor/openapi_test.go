package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

type operation struct {
	Summary    string
	Access     []string `json:"x-access"`
	Responses  obj
	Parameters []struct {
		Name, In string
		Ref      string `json:"$ref"`
	}
}

// operations returns the served description, keyed by "METHOD /path/{name}".
func (c *client) operations() map[string]operation {
	c.t.Helper()
	all := map[string]operation{}
	document := decode[struct {
		Paths map[string]map[string]operation
	}](c.get("/api/openapi.json", ""))
	for path, methods := range document.Paths {
		for method, op := range methods {
			all[strings.ToUpper(method)+" "+path] = op
		}
	}
	return all
}

var parameterPattern = regexp.MustCompile(`:(\w+)|\{\w+\}`)

// routeShape drops the names of parameters, and an extension that Echo reads as part of one.
func routeShape(route string) string {
	return regexp.MustCompile(`\{\}\.\w+$`).ReplaceAllString(parameterPattern.ReplaceAllString(route, "{}"), "{}")
}

func TestOpenAPIDescribesEveryRouteAndNoOther(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	var served, described []string
	for _, r := range s.app.site.Routes() {
		served = append(served, routeShape(r.Method+" "+r.Path))
	}
	for route, op := range s.operations() {
		described = append(described, routeShape(route))
		if !slices.Contains(served, routeShape(route)) {
			t.Errorf("%s is described but not served", route)
		}
		if op.Summary == "" || len(op.Access) == 0 || len(op.Responses) == 0 {
			t.Errorf("%s needs a summary, x-access and responses", route)
		}
	}
	for _, route := range served {
		if strings.Contains(route, " /api/") && !slices.Contains(described, route) {
			t.Errorf("%s is served but not described", route)
		}
	}
}

func TestOpenAPIReferencesResolve(t *testing.T) {
	t.Parallel()
	r := newServer(t).get("/api/openapi.json", "")
	components := decode[struct{ Components map[string]obj }](r).Components
	references := regexp.MustCompile(`"\$ref": "#/components/(\w+)/(\w+)"`).FindAllStringSubmatch(r.body, -1)
	if len(references) != strings.Count(r.body, `"$ref"`) || len(references) == 0 {
		t.Fatalf("%d of %d references point into components", len(references), strings.Count(r.body, `"$ref"`))
	}
	for _, ref := range references {
		if components[ref[1]][ref[2]] == nil {
			t.Errorf("%s names nothing", ref[0])
		}
	}
	// In YAML's flow style an unquoted comma splits a text, and leaves a key without a value.
	if stray := regexp.MustCompile(`"[^"]+": null`).FindString(r.body); stray != "" {
		t.Errorf("a text was split at a comma: %s", stray)
	}
}
