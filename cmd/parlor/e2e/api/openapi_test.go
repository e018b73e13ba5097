package api_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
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
func operations(c *apptest.Client) map[string]operation {
	c.T.Helper()
	all := map[string]operation{}
	document := apptest.Decode[struct {
		Paths map[string]map[string]operation
	}](c.Get("/api/openapi.json", ""))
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
	s := apptest.NewServer(t)
	var served, described []string
	for _, r := range s.App.Site.Routes() {
		served = append(served, routeShape(r.Method+" "+r.Path))
	}
	for route, op := range operations(s.Client) {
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
	r := apptest.NewServer(t).Get("/api/openapi.json", "")
	components := apptest.Decode[struct{ Components map[string]obj }](r).Components
	references := regexp.MustCompile(`"\$ref": "#/components/(\w+)/(\w+)"`).FindAllStringSubmatch(r.Body, -1)
	if len(references) != strings.Count(r.Body, `"$ref"`) || len(references) == 0 {
		t.Fatalf("%d of %d references point into components", len(references), strings.Count(r.Body, `"$ref"`))
	}
	for _, ref := range references {
		if components[ref[1]][ref[2]] == nil {
			t.Errorf("%s names nothing", ref[0])
		}
	}
	// In YAML's flow style an unquoted comma splits a text, and leaves a key without a value.
	if stray := regexp.MustCompile(`"[^"]+": null`).FindString(r.Body); stray != "" {
		t.Errorf("a text was split at a comma: %s", stray)
	}
}
