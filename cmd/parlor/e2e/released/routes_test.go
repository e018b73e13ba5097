package released_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

// examples has what a route needs in order to find its subject, from all callers
// or from the one that follows it. A scene fills in each $name.
var examples = map[string]struct{ path, body string }{
	"GET /accent/:colour":                   {path: "/accent/0033cc.css"},
	"GET /api/matches/:id/story":            {path: "/api/matches/$id/story?playerId=$playerId"},
	"GET /logo/:id/:logo":                   {path: "$logo"},
	"GET /static/:build/:area/:name":        {path: "$areaAsset"},
	"GET /static/:build/:name":              {path: "$asset"},
	"POST /analyst/signin":                  {body: "token=$analyst"},
	"POST /api/account/delete":              {body: `{"password": "$password"}`},
	"POST /api/account/link":                {body: `{"password": "$password"}`},
	"POST /api/account/password":            {body: `{"password": "$password", "newPassword": "another password"}`},
	"POST /api/account/unlink":              {body: `{"password": "$password", "id": "none"}`},
	"POST /api/accounts/remove":             {body: `{"username": "$username"}`},
	"POST /api/accounts/rename":             {body: `{"username": "$username", "to": "Renamed"}`},
	"POST /api/accounts/reset-link":         {body: `{"username": "$username"}`},
	"POST /api/analysts/:id/revoke":         {path: "/api/analysts/$analystId/revoke"},
	"POST /api/democracy/webhooks/remove":   {body: `{"id": "$democracyWebhookId"}`},
	"POST /api/democracy/webhooks/test":     {body: `{"id": "$democracyWebhookId"}`},
	"POST /api/invites/revoke":              {body: `{"id": "$inviteId"}`},
	"POST /api/login":                       {body: `{"username": "$username", "password": "$password"}`},
	"POST /api/matches/:id/check-claim":     {body: `{"code": "$claimCode"}`},
	"POST /api/matches/:id/crew/revoke":     {body: `{"id": "$crewId"}`},
	"POST /api/matches/:id/guests/erase":    {body: `{"reference": "$guest"}`},
	"POST /api/matches/:id/guests/free":     {body: `{"reference": "$guest"}`},
	"POST /api/matches/:id/here":            {body: `{"playerId": "$playerId"}`},
	"POST /api/matches/:id/here player":     {},
	"POST /api/matches/:id/recover":         {body: `{"code": "$recoveryCode"}`},
	"POST /api/matches/:id/remove":          {body: `{"playerId": "$playerId"}`},
	"POST /api/matches/:id/rename":          {body: `{"playerId": "$playerId", "name": "Bo"}`},
	"POST /api/matches/:id/restore":         {body: `{"playerId": "$playerId"}`},
	"POST /api/matches/:id/revoke":          {body: `{"linkId": "$linkId"}`},
	"POST /api/matches/:id/webhooks/remove": {body: `{"id": "$webhookId"}`},
	"POST /api/matches/:id/webhooks/test":   {body: `{"id": "$webhookId"}`},
	"POST /democracy/admin":                 {body: "username=$username"},
	"POST /democracy/login":                 {body: "username=$username&password=$password"},
	"POST /recover/:id":                     {body: "code=$recoveryCode"},
	"POST /signin":                          {body: "token=$admin"},
}

// undercoverRoutes matches the routes that a match of Ducks does not have.
var undercoverRoutes = regexp.MustCompile(`:id/(add-player|call-vote|close-vote|clue|deck|deck/preview|guess|here|` +
	`invitation|look|open-vote|pass|redeal|settings|skip|strike|vote)$`)

// testRoutes calls each route as each of its callers, with things that exist, so that
// a refusal can only mean that the route has gone or no longer admits that caller.
func testRoutes(t *testing.T, site, outside string) {
	c := apptest.NewClient(t, site)
	var listed []string
	for _, line := range listing(t, "routes.txt") {
		words := strings.Fields(line)
		route := words[0] + " " + words[1]
		listed = append(listed, shape(route))
		for _, caller := range words[2:] {
			reply := newScene(c, outside, route).call(caller)
			if caller == "anyone" && reply.Status == http.StatusSeeOther {
				continue // An open page may lead anywhere, also to a login.
			}
			if !serves(reply) {
				t.Errorf("the released route %s answers %s with %d: %.200s", route, caller, reply.Status, reply.Body)
			}
		}
		// Were the request turned down before its token is read, the answers above would prove nothing.
		if words[2] != "anyone" && serves(newScene(c, outside, route).call("anyone")) {
			t.Errorf("the released route %s answers a caller without a token", route)
		}
	}
	for route := range parseRoutes(listing(t, "fields.txt")) {
		if !slices.Contains(listed, shape(route)) {
			t.Errorf("routes.txt lacks the documented route %s", route)
		}
	}
	// A handler that caught every address would hide a lost route.
	for _, route := range []string{
		"GET /none", "GET /admin/none", "GET /democracy/none", "POST /api/none",
		"POST /api/account/none", "POST /api/matches/:id/none", "POST /healthz",
	} {
		if reply := newScene(c, outside, route).call("admin"); serves(reply) {
			t.Errorf("%s is no route, but answers %d", route, reply.Status)
		}
	}
}

var parameter = regexp.MustCompile(`:\w+|\{\}(\.\w+)?`)

// shape drops the names of a route's parameters, and an extension that the router reads as part of one.
func shape(route string) string { return parameter.ReplaceAllString(route, "{}") }

// serves reports whether a request reached its handler and was let in.
func serves(reply apptest.Response) bool {
	switch reply.Status {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusTooManyRequests:
		return false
	case http.StatusSeeOther:
		to, _, _ := strings.Cut(reply.Header.Get("Location"), "?")
		return to != "/signin" && to != "/democracy/login"
	}
	return reply.Status < http.StatusInternalServerError
}
