package released_test

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"os"
	"path"
	"regexp"
	"strings"
	"sync"

	"parlor/cmd/parlor/internal/apptest"
)

// scene is what one call of a route acts on. It makes each thing when the call first needs it.
type scene struct {
	*apptest.Client
	outside, route string
	match          func() apptest.Match
	seat           func() apptest.Seat
	account        func() account
}

type account struct{ username, token string }

func newScene(c *apptest.Client, outside, route string) *scene {
	s := &scene{Client: c, outside: outside, route: route}
	s.match = sync.OnceValue(s.newMatch)
	s.seat = sync.OnceValue(func() apptest.Seat { return c.Join(s.match(), "Ada")[0] })
	s.account = sync.OnceValue(func() account {
		username := rand.Text()
		return account{username, c.RegisterVoters(username)[0]}
	})
	return s
}

func (s *scene) newMatch() apptest.Match {
	if undercoverRoutes.MatchString(s.route) {
		return s.NewMatch(apptest.Obj{"name": "Released", "game": "undercover"})
	}
	return s.NewMatch(apptest.Obj{"name": "Released", "prizes": apptest.Obj{"1": apptest.Obj{"name": "Mug"}}})
}

// call sends the route's example with the token of a caller.
func (s *scene) call(caller string) apptest.Response {
	method, pattern, _ := strings.Cut(s.route, " ")
	example, ok := examples[s.route+" "+caller]
	if !ok {
		example = examples[s.route]
	}
	address := os.Expand(cmp.Or(example.path, strings.ReplaceAll(pattern, ":", "$")), s.value)
	body := os.Expand(example.body, s.value)
	token := s.value(caller)
	if strings.HasSuffix(address, "/stream") {
		s.Stream(address).Close() // It fails the test unless the stream opens.
		return apptest.Response{Status: http.StatusOK}
	}
	if method == http.MethodPost && !strings.HasPrefix(address, "/api/") {
		return s.Do(method, address, token, body, "Content-Type", "application/x-www-form-urlencoded")
	}
	return s.Do(method, address, token, body)
}

// value returns a caller's token, or what a $name in an example stands for.
func (s *scene) value(name string) string {
	type made struct{ ID, Logo string }
	webhook := apptest.Obj{"url": s.outside, "format": "slack"}
	switch name {
	case "anyone":
		return ""
	case "admin":
		return apptest.AdminToken
	case "analyst":
		return s.NewAnalyst("Research").Token
	case "account":
		return s.account().token
	case "host":
		return s.match().Token
	case "moderator", "stage":
		return s.NewCrew(s.match(), name).Token
	case "player":
		return s.seat().Token

	case "id", "room":
		return s.match().ID
	case "code":
		return s.match().Code
	case "secret":
		return path.Base(s.match().JoinAll)
	case "playerId":
		return s.seat().PlayerID
	case "recoveryCode":
		return s.seat().RecoveryCode
	case "claimCode":
		return s.claimCode()
	case "crewId":
		return s.NewCrew(s.match(), "stage").ID
	case "linkId":
		return apptest.Decode[struct{ Links []made }](s.asHost("/links", nil)).Links[0].ID
	case "guest":
		s.asHost("/guests", "ada@example.org\n")
		return "ada@example.org"
	case "logo":
		return apptest.Decode[made](s.asHost("/logo", string(apptest.Logo()))).Logo
	case "webhookId":
		return apptest.Decode[made](s.asHost("/webhooks", webhook)).ID

	case "username":
		return s.account().username
	case "password":
		return apptest.VoterPassword
	case "analystId":
		return s.NewAnalyst("Research").ID
	case "inviteId":
		return apptest.Decode[made](s.Post("/api/invites", apptest.AdminToken, nil)).ID
	case "democracyWebhookId":
		return apptest.Decode[made](s.Post("/api/democracy/webhooks", apptest.AdminToken, webhook)).ID
	case "table":
		return "matches"
	case "areaAsset":
		return s.asset(`/static/[^/"]+/[^/"]+/[^/"]+`)
	case "asset":
		return s.asset(`/static/[^/"]+/[^/"]+\.\w+`)
	}
	s.T.Fatalf("%s needs %q, which no scene has", s.route, name)
	return ""
}

func (s *scene) asHost(route string, body any) apptest.Response {
	return s.Post(s.match().API(route), s.match().Token, body).OK()
}

func (s *scene) claimCode() string {
	seats := s.Join(s.match(), "Winner", "Loser")
	s.asHost("/start", nil)
	s.PlayRound(s.match(), 1, seats, "paper", "rock")
	var reply apptest.Response
	apptest.Eventually(s.T, "the match to end", func() bool {
		reply = s.Post(s.match().API("/claim"), seats[0].Token, nil)
		return reply.Status == http.StatusOK
	})
	return apptest.Decode[struct{ Code string }](reply).Code
}

// asset finds an address on the main page.
func (s *scene) asset(pattern string) string {
	found := regexp.MustCompile(pattern).FindString(s.Get("/", "").OK().Body)
	if found == "" {
		s.T.Fatalf("the main page has nothing like %s", pattern)
	}
	return found
}
