package apptest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// complaints stands in for a test that is meant to fail.
type complaints struct {
	testing.TB
	text string
}

func (c *complaints) Errorf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) }

func TestTheClientObjectsToRepliesThatTheDocumentDoesNotDescribe(t *testing.T) {
	t.Parallel()
	const jsonType = "application/json"
	view := NewServer(t).Get("/api/democracy", "").OK(`"day":1`).Body
	for _, c := range []struct {
		path              string
		status            int
		media, body, want string
	}{
		{"/api/democracy", 200, jsonType, view, ""},
		{"/api/democracy", 200, jsonType, strings.Replace(view, `"day":1`, `"day":"1"`, 1), "'/day': got string, want integer"},
		{"/api/democracy", 200, jsonType, view[:20], "EOF"},
		{"/api/democracy", 200, "text/plain", view, `"text/plain" is not described`},
		{"/api/democracy", 201, jsonType, view, "201 is not described"},
		{"/api/matches/any", 404, jsonType, `{"error": {"code": "not_found"}}`, "missing properties 'message', 'text'"},
		{"/api/matches/any/events", 200, "application/x-ndjson", "7\n", "got number, want object"},
	} {
		fake := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.media)
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}))
		t.Cleanup(fake.Close)
		got := &complaints{TB: t}
		NewClient(got, fake.URL).Get(c.path, "")
		if (got.text == "") != (c.want == "") || !strings.Contains(got.text, c.want) {
			t.Errorf("%s, %d, %.40s: the complaint is %q, want %q", c.path, c.status, c.body, got.text, c.want)
		}
	}
}
