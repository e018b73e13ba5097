package apptest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"parlor/cmd/parlor/internal/app"
)

// documentURL is the compiler's name for the OpenAPI document. Nothing is fetched from it.
const documentURL = "urn:parlor:openapi"

// operation is one route of the OpenAPI document.
type operation struct {
	method, template string
	pattern          string // for path.Match
	// replies has the schemas by status, or "default", and then by media type.
	replies map[string]map[string]*jsonschema.Schema
}

// documentedReply is OpenAPI's Response Object.
type documentedReply struct {
	Ref     string `json:"$ref"`
	Content map[string]struct{}
}

// operations is compiled once for all tests. Of two that match a path, the more specific is first.
var operations = sync.OnceValues(func() ([]operation, error) {
	text, err := servedDocument()
	if err != nil {
		return nil, err
	}
	var document struct {
		Paths      map[string]map[string]struct{ Responses map[string]documentedReply }
		Components struct{ Responses map[string]documentedReply }
	}
	tree, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := errors.Join(err, json.Unmarshal(text, &document), compiler.AddResource(documentURL, tree)); err != nil {
		return nil, err
	}
	var all []operation
	for template, methods := range document.Paths {
		pattern := regexp.MustCompile(`\{\w+\}`).ReplaceAllString(template, "?*")
		for method, described := range methods {
			op := operation{strings.ToUpper(method), template, pattern, map[string]map[string]*jsonschema.Schema{}}
			for status, reply := range described.Responses {
				at := "#/paths/" + pointerToken(template) + "/" + method + "/responses/" + status
				if reply.Ref != "" {
					at, reply = reply.Ref, document.Components.Responses[strings.TrimPrefix(reply.Ref, "#/components/responses/")]
				}
				op.replies[status] = map[string]*jsonschema.Schema{}
				for media := range reply.Content {
					op.replies[status][media], err = compiler.Compile(documentURL + at + "/content/" + pointerToken(media) + "/schema")
					if err != nil {
						return nil, err
					}
				}
			}
			all = append(all, op)
		}
	}
	slices.SortFunc(all, func(a, b operation) int {
		return cmp.Or(strings.Count(a.template, "{")-strings.Count(b.template, "{"), len(b.template)-len(a.template))
	})
	return all, nil
})

// pointerToken escapes a key for a JSON Pointer in a URL's fragment.
func pointerToken(key string) string { return url.PathEscape(strings.ReplaceAll(key, "/", "~1")) }

// servedDocument asks a server of its own, since that of a test may be stopped or a fake.
func servedDocument() (_ []byte, err error) {
	dir, err := os.MkdirTemp("", "parlor-openapi-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	a, err := app.Start(context.Background(), app.Options{Addr: "127.0.0.1:0", Data: dir}, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, err
	}
	reply := httptest.NewRecorder()
	a.Site.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/api/openapi.json", nil))
	return reply.Body.Bytes(), a.Stop()
}

// checkReply compares a reply with the OpenAPI document. A route that the
// document lacks, such as a page, passes: another test finds API routes that it lacks.
func checkReply(method, target string, status int, contentType, body string) error {
	all, err := operations()
	target = strings.TrimSuffix(target, "/")
	depth := strings.Count(target, "/")
	i := slices.IndexFunc(all, func(op operation) bool {
		if op.method != method || strings.Count(op.pattern, "/") != depth {
			return false
		}
		matches, _ := path.Match(op.pattern, target) // The pattern is well formed.
		return matches
	})
	if i < 0 {
		return err
	}
	schemas, described := all[i].replies[strconv.Itoa(status)]
	if !described && status >= http.StatusBadRequest {
		schemas, described = all[i].replies["default"]
	}
	media, _, _ := strings.Cut(contentType, ";")
	var values []string
	switch {
	case !described:
		return fmt.Errorf("the status %d is not described", status)
	case len(schemas) == 0:
		return nil
	case schemas[media] == nil:
		return fmt.Errorf("the type %q is not described for the status %d", media, status)
	case media == "application/json":
		values = []string{body}
	case media == "application/x-ndjson" && schemas[media].Validate(body) != nil:
		// The schema is not that of the body as one string, so it describes a line.
		values = slices.Collect(strings.Lines(body))
	}
	for _, text := range values {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err == nil {
			err = schemas[media].Validate(value)
		}
		if err != nil {
			return fmt.Errorf("%w\nin %.600s", err, text)
		}
	}
	return nil
}

// requireDescribed fails the test if checkReply objects. It is safe off the test's goroutine.
func requireDescribed(t testing.TB, method, target string, status int, contentType, body string) {
	t.Helper()
	if err := checkReply(method, target, status, contentType, body); err != nil {
		t.Errorf("%s %s differs from the OpenAPI document: %v", method, target, err)
	}
}
