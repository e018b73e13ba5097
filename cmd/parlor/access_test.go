package main

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// pageAccess says who may use each route that the OpenAPI file does not describe.
var pageAccess = map[string]string{
	"GET /control/{}": "host admin", "GET /replay/{}": "host admin",
	"GET /analyst": "analyst admin", "POST /analyst": "analyst admin",
	"GET /admin/analysts": "admin", "POST /admin/analysts": "admin",
	"GET /democracy/admin": "admin", "POST /democracy/admin": "admin",
	"GET /democracy/profile": "account", "GET /democracy/history": "account",
}

var openPages = strings.Split(`GET /,POST /,GET /admin,GET /credits,GET /rules,GET /favicon.ico,GET /static/{}/{},`+
	`GET /player,GET /join/{},GET /j/{}/{},GET /play/{},GET /screen/{},GET /recover/{},POST /recover/{},`+
	`GET /signin,POST /signin,POST /signout,POST /analyst/signin,POST /analyst/signout,GET /undercover,POST /undercover,`+
	`GET /democracy,GET /democracy/about,GET /democracy/faq,GET /democracy/data,GET /democracy/statistics,`+
	`GET /democracy/login,POST /democracy/login,GET /democracy/signup,POST /democracy/signup,`+
	`GET /democracy/reset,POST /democracy/reset,POST /democracy/logout`, ",")

var undercoverRoute = regexp.MustCompile(`^/api/matches/.*/(clue|vote|skip|close-vote|strike|redeal|settings|deck|deck/preview)$`)

// Routes that check a secret in their body answer 401 whoever calls them.
var checksItsBody = []string{"POST /signin", "POST /analyst/signin"}

func TestEveryRouteWithEveryKindOfToken(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	access := maps.Clone(pageAccess)
	for _, route := range openPages {
		access[route] = "anyone"
	}
	for route, op := range s.operations() {
		access[routeShape(route)] = strings.Join(op.Access, " ")
	}
	revoked := s.newAnalyst("Former")
	s.post("/api/analysts/"+revoked.ID+"/revoke", adminToken, nil).ok()
	other := s.newMatch(obj{"name": "Another game"})
	tokens := map[string]string{
		"nobody": "", "stranger": "not-a-token", "admin": adminToken, "analyst": s.newAnalyst("Ana").Token, "revoked analyst": revoked.Token,
		"other host": other.Token, "other player": s.join(other, "Eve")[0].Token, "account": s.registerVoters("voter")[0],
	}
	for i, route := range s.app.site.Routes() {
		shape := routeShape(route.Method + " " + route.Path)
		allowed := strings.Fields(access[shape])
		if len(allowed) == 0 {
			t.Errorf("nothing says who may use %s", shape)
			continue
		}
		game := "ducks"
		if undercoverRoute.MatchString(route.Path) {
			game = "undercover"
		}
		m := s.newMatch(obj{"name": "Draw", "game": game})
		tokens["host"], tokens["player"] = m.Token, s.join(m, "Ada")[0].Token
		_, tokens["screen"], _ = strings.Cut(m.Screen, "token=")
		if route.Path == "/api/newLink" {
			allowed = append(allowed, "other host") // It makes links to their own match.
		}
		path := strings.NewReplacer(":id", m.ID, ":code", m.Code, ":room", m.ID, ":secret", m.Code, ":table", "matches", ":build", "x", ":name", "base.css").Replace(route.Path)
		// Those who must be refused go first, while there is still something to spoil.
		for _, mayCall := range []bool{false, true} {
			for _, who := range slices.Backward(slices.Sorted(maps.Keys(tokens))) { // The admin is last, and may replace the host's token.
				if mayCall == (slices.Contains(allowed, who) || allowed[0] == "anyone") {
					s.checkAccess(route.Method, path, who, tokens[who], mayCall, slices.Contains(checksItsBody, shape))
				}
			}
		}
		if s.get("/api/account", tokens["account"]).status != http.StatusOK {
			tokens["account"] = s.registerVoters(fmt.Sprint("voter", i))[0] // The route has logged it out, or deleted it.
		}
		s.post(m.api("/cancel"), adminToken, nil)
		s.advance(30 * time.Second) // Wrong tokens must not be refused merely for being many.
	}
}

func (s *server) checkAccess(method, path, who, token string, mayCall, mayRefuse bool) {
	s.t.Helper()
	if strings.HasSuffix(path, "/stream") {
		s.stream(path, "Authorization", "Bearer "+token).close()
		return
	}
	before, _ := s.app.store.Head(context.Background())
	body := map[string]any{
		"/api/account/password": obj{"password": voterPassword, "newPassword": voterPassword},
		"/api/account/delete":   obj{"password": voterPassword},
	}[path]
	r := s.do(method, path, token, body)
	after, _ := s.app.store.Head(context.Background())
	toLogin := r.status == http.StatusSeeOther && slices.Contains([]string{"/signin", "/democracy/login"}, r.header.Get("Location")) && !strings.Contains(path, "logout")
	refused := r.status == http.StatusUnauthorized || r.status == http.StatusForbidden || toLogin
	if r.status >= 500 || r.status == http.StatusTooManyRequests || refused == mayCall && !mayRefuse || !mayCall && after != before {
		s.t.Errorf("%s by %s (allowed: %t): status %d and %d events: %.200s", r.what, who, mayCall, r.status, after-before, r.body)
	}
}
