package api_test

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/http/games"
)

// pageAccess says who may use each route that the OpenAPI document does not describe.
var pageAccess = map[string]string{
	"GET /control/{}": "host admin", "GET /replay/{}": "host admin",
	"POST /preview/{}/guests": "host admin", "POST /preview/{}/tickets": "host admin", "POST /preview/{}/deck": "host admin",
	"GET /moderator/{}": "host admin moderator", "GET /stage/{}": "host admin stage",
	"GET /analyst": "analyst admin", "POST /analyst": "analyst admin",
	"GET /admin/people": "admin", "GET /admin/analysts": "admin", "POST /admin/analysts": "admin",
	"GET /democracy/members": "admin", "GET /democracy/admin": "admin", "POST /democracy/admin": "admin",
	"GET /democracy/screen": "admin", "GET /democracy/profile": "account", "GET /democracy/history": "account",
}

var openPages = strings.Split(`GET /,POST /,POST /try/ducks,POST /try/undercover,GET /admin,GET /credits,GET /privacy,GET /rules,GET /favicon.ico,POST /edge/batch,GET /static/{}/{},GET /static/{}/{}/{},`+
	`GET /player,GET /join/{},GET /j/{}/{},GET /logo/{}/{},GET /report/{}/{},GET /accent/{},GET /play/{},GET /screen/{},GET /recover/{},POST /recover/{},`+
	`GET /signin,POST /signin,POST /signout,POST /analyst/signin,POST /analyst/signout,GET /undercover,POST /undercover,`+
	`GET /democracy,GET /democracy/about,GET /democracy/faq,GET /democracy/data,GET /democracy/statistics,`+
	`GET /democracy/login,POST /democracy/login,GET /democracy/signup,POST /democracy/signup,`+
	`GET /democracy/manifest.webmanifest,GET /democracy/icon.png,GET /democracy/reset,POST /democracy/reset,POST /democracy/logout`, ",")

// gameOfRoute is the game of the match to try a route on. Any game will do for a route that all share.
func gameOfRoute(owner string) string {
	if slices.Contains(games.All.MatchNames(), owner) {
		return owner
	}
	return games.All.MatchNames()[0]
}

// Routes that check a secret in their body answer 401 whoever calls them.
var checksItsBody = []string{"POST /signin", "POST /analyst/signin"}

func TestEveryRouteWithEveryKindOfToken(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it sends thousands of requests")
	s := apptest.NewServer(t)
	access := maps.Clone(pageAccess)
	for _, route := range openPages {
		access[route] = "anyone"
	}
	for route, op := range operations(s.Client) {
		access[routeShape(route)] = strings.Join(op.Access, " ")
	}
	revoked := s.NewAnalyst("Former")
	s.Post("/api/analysts/"+revoked.ID+"/revoke", apptest.AdminToken, nil).OK()
	other := s.NewMatch(obj{"name": "Another game"})
	tokens := map[string]string{
		"nobody": "", "stranger": "not-a-token", "admin": apptest.AdminToken, "analyst": s.NewAnalyst("Ana").Token, "revoked analyst": revoked.Token,
		"other moderator": s.NewCrew(other, "moderator").Token, "other stage": s.NewCrew(other, "stage").Token,
		"other host": other.Token, "other player": s.Join(other, "Eve")[0].Token, "account": s.RegisterVoters("voter")[0],
	}
	for i, route := range s.App.Site.Routes() {
		shape := routeShape(route.Method + " " + route.Path)
		allowed := strings.Fields(access[shape])
		if len(allowed) == 0 {
			t.Errorf("nothing says who may use %s", shape)
			continue
		}
		m := s.NewMatch(obj{"name": "Draw", "game": gameOfRoute(route.Game)})
		tokens["host"] = m.Token
		tokens["player"] = s.Join(m, "Ada")[0].Token
		tokens["moderator"] = s.NewCrew(m, "moderator").Token
		tokens["stage"] = s.NewCrew(m, "stage").Token
		_, tokens["screen"], _ = strings.Cut(m.Screen, "token=")
		if route.Path == "/api/newLink" {
			allowed = append(allowed, "other host") // It makes links to their own match.
		}
		path := strings.NewReplacer(":id", m.ID, ":code", m.Code, ":room", m.ID, ":secret", m.Code, ":table", "matches", ":build", "x", ":area", "web", ":name", "base.css").Replace(route.Path)
		// Those who must be refused go first, before an allowed call changes the match.
		for _, mayCall := range []bool{false, true} {
			for _, who := range slices.Backward(slices.Sorted(maps.Keys(tokens))) { // The admin is last, and may replace the host's token.
				if mayCall == (slices.Contains(allowed, who) || allowed[0] == "anyone") {
					checkAccess(s, route.Method, path, who, tokens[who], mayCall, slices.Contains(checksItsBody, shape))
				}
			}
		}
		if s.Get("/api/account", tokens["account"]).Status != http.StatusOK {
			tokens["account"] = s.RegisterVoters(fmt.Sprint("voter", i))[0] // The route has logged it out, or deleted it.
		}
		s.Post(m.API("/cancel"), apptest.AdminToken, nil)
		s.Advance(30 * time.Second) // Wrong tokens must not be refused merely for being many.
	}
}

func checkAccess(s *apptest.Server, method, path, who, token string, mayCall, mayRefuse bool) {
	s.T.Helper()
	if strings.HasSuffix(path, "/stream") {
		s.Stream(path, "Authorization", "Bearer "+token).Close()
		return
	}
	before, _ := s.App.Store.Head(context.Background())
	body := map[string]any{
		"/api/account/password": obj{"password": apptest.VoterPassword, "newPassword": apptest.VoterPassword},
		"/api/account/delete":   obj{"password": apptest.VoterPassword},
	}[path]
	r := s.Do(method, path, token, body)
	after, _ := s.App.Store.Head(context.Background())
	goesTo, _, _ := strings.Cut(r.Header.Get("Location"), "?")
	toLogin := r.Status == http.StatusSeeOther && slices.Contains([]string{"/signin", "/democracy/login"}, goesTo) && !strings.Contains(path, "logout")
	refused := r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden || toLogin
	if r.Status >= 500 || r.Status == http.StatusTooManyRequests || refused == mayCall && !mayRefuse || !mayCall && after != before {
		s.T.Errorf("%s by %s (allowed: %t): status %d and %d events: %.200s", r.Request, who, mayCall, r.Status, after-before, r.Body)
	}
}
