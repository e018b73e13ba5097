package tour

import "net/url"

const password = `"password":"correct horse"`

// democracyCases are a member of the demo's season, a newcomer, and the operator.
var democracyCases = []Case{
	{Route: "GET /api/accounts", As: "admin", Keep: "username=accounts.0.username"},
	{Route: "GET /api/accounts", Note: "a search", As: "admin", Query: "q=$username"},
	{Route: "GET /democracy/members", As: "admin"},
	{Route: "GET /democracy/admin", As: "admin"},
	{Route: "POST /democracy/admin", As: "admin", Body: "username=$username", Status: redirect},
	{Route: "POST /api/accounts/reset-link", As: "admin", Body: `{"username":"$username"}`, Keep: "reset=url"},
	{Route: "GET /democracy/reset", As: "browser", Before: first(
		Case{Route: "GET /democracy/reset", As: "browser", Query: "token=$reset", Status: redirect},
	)},
	{Route: "POST /democracy/reset", Body: "token=$reset&password=correct+horse", Status: redirect},
	{Route: "POST /api/accounts/reset", Body: `{"token":"$reset",` + password + `}`, Before: first(
		Case{Route: "POST /api/accounts/reset-link", As: "admin", Body: `{"username":"$username"}`, Keep: "reset=url"},
	)},
	{Route: "GET /democracy/login"},
	{Route: "POST /democracy/login", Body: "username=$username&password=correct+horse", Status: redirect},
	{Route: "POST /api/login", Body: `{"username":"$username",` + password + `}`, Keep: "member=token"},
	{Route: "GET /api/account", As: "member"},

	{Route: "GET /api/democracy", As: "member", Before: first(vote, closeDay)},
	{Route: "GET /api/democracy/poll"},
	{Route: "GET /api/democracy/stream"},
	{Route: "GET /api/democracy/people", As: "member"},
	{Route: "GET /democracy", As: "member"},
	vote,
	closeDay,
	{Route: "GET /democracy/statistics", Note: "first after a close", As: "member", Once: true, Whole: true},
	{Route: "GET /democracy/statistics", As: "member"},
	{Route: "POST /api/account/profile", As: "member", Body: `{"firstName":"Ada","birthDate":"1990-05-17"}`},
	{Route: "GET /democracy/statistics", Note: "first after a profile is saved", As: "member", Once: true, Whole: true},
	{Route: "GET /democracy/data", As: "member"},
	{Route: "GET /democracy/history", As: "member"},
	{Route: "GET /api/account/data", As: "member"},
	{Route: "GET /democracy/profile", As: "member"},
	{Route: "GET /democracy/about"},
	{Route: "GET /democracy/faq"},
	{Route: "GET /democracy/screen", As: "admin"},
	{Route: "GET /democracy/manifest.webmanifest"},
	{Route: "GET /democracy/icon.png"},
	{Route: "POST /api/democracy/spend", As: "member", Body: `{"points":1,"action":"boost"}`, Before: earnPoints},
	{Route: "POST /api/democracy/switch", As: "member", Body: `{"team":"$team"}`, Before: findOtherTeam},
	{Route: "POST /api/democracy/acknowledge", As: "member", Body: `{"season":1}`, Before: endFirstSeason},
	{Route: "POST /api/democracy/webhooks", As: "admin", Body: `{"url":"$hook","format":"standard"}`, Keep: "webhook=id"},
	{Route: "POST /api/democracy/webhooks/test", As: "admin", Body: `{"id":"$webhook"}`},
	{Route: "GET /api/democracy/webhooks", As: "admin"},
	{Route: "POST /api/democracy/webhooks/remove", As: "admin", Body: `{"id":"$webhook"}`},
	{Route: "POST /api/account/password", As: "member", Body: `{` + password + `,"newPassword":"battery staple"}`},
	{Route: "POST /api/account/delete", As: "member", Body: `{"password":"battery staple"}`},

	{Route: "POST /api/invites", As: "admin", Body: `{"uses":5}`, Keep: "invite=id"},
	{Route: "GET /api/invites", As: "admin", Before: repeat(100, Case{Route: "POST /api/invites", As: "admin", Body: `{}`})},
	{Route: "POST /api/invites/revoke", As: "admin", Body: `{"id":"$invite"}`},
	{Route: "GET /democracy/signup"},
	{Route: "POST /api/accounts", Body: `{"username":"newcomer",` + password + `}`, Keep: "member=token"},
	{Route: "POST /api/logout", As: "member"},
	{Route: "POST /api/accounts/rename", As: "admin", Body: `{"username":"newcomer","to":"renamed"}`},
	{Route: "POST /api/accounts/remove", As: "admin", Body: `{"username":"renamed"}`},
	{Route: "POST /democracy/signup", As: "browser", Body: "username=visitor&password=correct+horse", Status: redirect},
	startSignIn,
	finishSignIn,
	{Route: "POST /api/account/link", As: "browser", Body: `{` + password + `}`},
	{Route: "POST /api/account/unlink", As: "browser", Body: `{"id":"$identity",` + password + `}`, Before: first(
		Case{Route: "GET /api/account/data", As: "browser", Keep: "identity=identities.0.id"},
	)},
	{Route: "POST /democracy/logout", As: "browser", Status: redirect},
	{Route: "GET /democracy/continue", As: "browser", Before: first(finishSignIn)},
	{Route: "POST /democracy/continue", As: "browser", Body: "username=stranger", Status: redirect},
}

var (
	readDay  = first(Case{Route: "GET /api/democracy", Keep: "day=day"})
	vote     = Case{Route: "POST /api/democracy/vote", As: "member", Body: `{"shape":"rock"}`}
	closeDay = Case{Route: "POST /api/democracy/close-day", As: "admin", Body: `{"day":$day}`, Whole: true, Before: readDay}

	startSignIn  = Case{Route: "GET /auth/oidc", As: "browser", Status: redirect}
	finishSignIn = Case{
		Route:  "GET /auth/oidc/callback",
		As:     "browser",
		Query:  "state=$state&code=$nonce",
		Status: redirect,
		Once:   true,
		Before: visitProvider,
	}
)

func visitProvider(t *tour) {
	provider, err := url.Parse(t.do(startSignIn).location)
	if err != nil {
		t.fail(err)
		return
	}
	t.values["state"] = url.QueryEscape(provider.Query().Get("state"))
	t.values["nonce"] = provider.Query().Get("nonce")
}

// earnPoints plays on until the member has something to spend.
func earnPoints(t *tour) {
	const mostDays = 20
	for range mostDays {
		if t.do(Case{Route: "GET /api/democracy", As: "member"}).at("you.points") != "0" {
			return
		}
		t.do(vote)
		t.do(closeDay)
	}
}

// endFirstSeason has the member play alone, which lowers the target, and spend all they earn.
func endFirstSeason(t *tour) {
	const mostDays = 100
	for range mostDays {
		view := t.do(Case{Route: "GET /api/democracy", As: "member", Keep: "points=you.points"})
		if view.at("season") != "1" {
			return
		}
		if t.values["points"] != "0" {
			t.do(Case{Route: "POST /api/democracy/spend", As: "member", Body: `{"points":$points,"action":"boost"}`})
		}
		t.do(vote)
		t.do(closeDay)
	}
}

func findOtherTeam(t *tour) {
	view := t.do(Case{Route: "GET /api/democracy", As: "member"})
	t.values["team"] = view.at("teams.0.id")
	if t.values["team"] == view.at("you.team") {
		t.values["team"] = view.at("teams.1.id")
	}
}
