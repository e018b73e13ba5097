package cluster_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

func TestAnOlderBrowserPostsThroughAProxyThatRewritesTheHost(t *testing.T) {
	t.Parallel()
	post := func(s *apptest.Server, origin string) apptest.Response {
		return s.Post("/api/analysts", apptest.AdminToken, obj{"label": "Ada"}, "X-Forwarded-Host", "games.example", "Origin", origin)
	}
	trusting := apptest.NewServer(t, apptest.TrustLoopback)
	post(trusting, "https://games.example").OK("games.example/analyst")
	post(trusting, "https://other.example").Is(http.StatusForbidden)
	post(apptest.NewServer(t), "https://games.example").Is(http.StatusForbidden)
}

func TestSigningInWithALongQueryNeedsNoLongHeader(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	query := url.Values{"sql": {"SELECT 41 + 1 -- " + strings.Repeat("x", 3700)}}
	form := url.Values{"token": {s.NewAnalyst("Ada").Token}, "query": {query.Encode()}}
	reply := s.Post("/analyst/signin", "", form.Encode()).OK(">42</td>")
	if reply.Header.Get("Set-Cookie") == "" {
		t.Error("the analyst is not signed in")
	}
}
