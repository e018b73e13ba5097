package released_test

import (
	"encoding/json"
	"net/http"
	"path"
	"regexp"
	"strings"
	"testing"
)

// testRoutes calls each route with things that exist, so that 404 can only mean that the route has gone.
func testRoutes(t *testing.T, site string) {
	var match struct{ ID, Code, JoinAll string }
	check(t, json.Unmarshal(fetch(t, http.MethodPost, site+"/api/newMatch", `{"name": "Released"}`), &match))
	asset := regexp.MustCompile(`/static/[^/]+/[^/"]+\.css`).Find(fetch(t, http.MethodGet, site, ""))
	fill := strings.NewReplacer(
		":id", match.ID,
		":code", match.Code,
		":room", path.Base(path.Dir(match.JoinAll)),
		":secret", path.Base(match.JoinAll),
		":table", "matches",
		"/static/:build/:name", string(asset),
	)
	recoveryCode := func() string {
		var seat struct{ RecoveryCode string }
		check(t, json.Unmarshal(fetch(t, http.MethodPost, site+"/join/"+match.Code, `{"name": "Ada"}`), &seat))
		return seat.RecoveryCode
	}
	bodies := map[string]string{
		"POST /api/matches/:id/recover": `{"code": "` + recoveryCode() + `"}`,
		"POST /recover/:id":             "code=" + recoveryCode(),
	}
	answers := func(route string) (bool, int) {
		method, pattern, _ := strings.Cut(route, " ")
		res := send(t, method, site+fill.Replace(pattern), bodies[route])
		check(t, res.Body.Close())
		status := res.StatusCode
		return status != http.StatusNotFound && status != http.StatusMethodNotAllowed && status < 500, status
	}

	for _, route := range listing(t, "routes.txt") {
		if ok, status := answers(route); !ok {
			t.Errorf("the released route %s answers %d", route, status)
		}
	}
	// A handler that caught every address would hide a lost route.
	for _, route := range []string{
		"GET /none", "GET /admin/none", "GET /democracy/none", "POST /api/none",
		"POST /api/account/none", "POST /api/matches/:id/none", "POST /healthz",
	} {
		if ok, status := answers(route); ok {
			t.Errorf("%s is no route, but answers %d", route, status)
		}
	}
}
