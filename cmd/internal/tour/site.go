package tour

import (
	"net/http"
	"strconv"
)

const redirect = http.StatusSeeOther

var siteCases = []Case{
	{Route: "GET /healthz"},
	{Route: "GET /api/openapi.json"},
	{Route: "GET /favicon.ico", Status: http.StatusFound},
	{Route: "GET /static/:build/:name", Before: nameFile("", "base.css")},
	{Route: "GET /static/:build/:area/:name", Before: nameFile("lobby", "seat.js")},
	{Route: "GET /accent/:colour", Before: set("colour", "1a6fd0.css")},
	{Route: "GET /"},
	{Route: "GET /rules"},
	{Route: "GET /credits"},
	{Route: "GET /privacy"},
	{Route: "GET /player"},
	{Route: "POST /", Body: "game=ducks&name=Friday", Status: redirect},
	{Route: "GET /signin"},
	{Route: "POST /signin", Body: "token=$admin", Status: redirect},
	{Route: "POST /signout", Status: redirect},
}

func nameFile(area, name string) func(*tour) {
	return func(t *tour) {
		t.values["build"] = "any"
		t.values["area"] = area
		t.values["name"] = name
	}
}

// newRoom is what to keep of a new match.
const newRoom = "id=id room=id host=token code=code secret=joinAll screen=screen"

// guestCases are a conference's: a list, tickets and a sponsor.
var guestCases = []Case{
	{Route: "POST /api/newMatch", Note: "for guests", Body: `{"name":"Conference"}`, Keep: newRoom},
	{Route: "POST /join/:code", Note: "by the form", Body: "name=Ada", Status: redirect},
	{Route: "POST …/bots", As: "host", Body: `{"count":20}`},
	{Route: "POST /preview/:id/guests", As: "host", Body: "guests.csv", Whole: true},
	{Route: "POST …/guests/preview", As: "host", Body: "guests.csv", Whole: true},
	{Route: "POST …/guests", Note: "CSV", As: "host", Body: "guests.csv", Whole: true},
	{Route: "POST …/guests", Note: "xlsx", As: "host", Body: "guests.xlsx", Whole: true, Before: first(
		Case{Route: "POST /api/newMatch", Body: `{"name":"Summit"}`, Keep: newRoom},
	)},
	{Route: "POST …/entry", As: "host", Body: `{"mode":"guests"}`},
	{Route: "POST /join/:code", Note: "by a reference", Body: `{"name":"$guestName","reference":"$guest"}`, Keep: "recovery=recoveryCode"},
	{Route: "GET /recover/:id"},
	{Route: "POST /recover/:id", Body: "code=$recovery", Status: redirect},
	{Route: "GET …/guests", As: "host", Query: "limit=100"},
	{Route: "GET …/guests", Note: "a search", As: "host", Query: "search=$guest"},
	{Route: "GET …/guests", Note: "those who are in", As: "host", Query: "status=in"},
	{Route: "POST /preview/:id/tickets", As: "host", Body: "tickets.csv", Whole: true},
	{Route: "POST …/links", As: "host", Body: `{"count":$tickets,"uses":1}`, Before: countTickets},
	{Route: "POST /api/newLink", As: "host", Body: `{"reference":"speaker"}`, Keep: "link=links.0.id"},
	{Route: "GET …/links", As: "host"},
	{Route: "GET …/links", Note: "a search", As: "host", Query: "search=speaker"},
	{Route: "GET …/links.csv", As: "host"},
	{Route: "GET /control/:id", Note: "with guests", As: "host"},
	{Route: "POST …/revoke", As: "host", Body: `{"linkId":"$link"}`},
	{Route: "POST …/guests/free", As: "host", Body: `{"reference":"$guest"}`},
	{Route: "POST …/guests/erase", As: "host", Body: `{"reference":"$guest"}`},
	{Route: "POST …/logo", As: "host", Body: "logo.png", Keep: "logo=logo", Whole: true},
	{Route: "GET /logo/:id/:logo"},
	{Route: "POST …/logo/remove", As: "host"},
	{Route: "POST …/replace-code", As: "host"},
	{Route: "POST …/rotate-token", As: "host", Body: `{}`, Keep: "host=token"},
	{Route: "POST …/cancel", As: "host"},
	{Route: "POST …/take-down", As: "admin", Whole: true},
}

func countTickets(t *tour) { t.values["tickets"] = strconv.Itoa(t.Players) }

func cancelKeynote(t *tour) {
	t.values["id"] = t.values["keynote"]
	t.do(Case{Route: "POST …/cancel", As: "admin"})
}

var operatorCases = []Case{
	{Route: "GET /api/status", As: "admin", Before: repeat(20, Case{Route: "POST /api/newMatch", Body: `{"name":"Later"}`})},
	{Route: "GET /admin", As: "admin"},
	{Route: "GET /api/matches", As: "admin"},
	{Route: "GET /api/matches", Note: "a search", As: "admin", Query: "search=Keynote"},
	{Route: "GET /api/people", As: "admin", Query: "q=Zebedee", Keep: "id=people.0.matchId person=people.0.playerId"},
	{Route: "GET /admin/people", As: "admin", Query: "q=Zebedee"},
	{Route: "POST /api/people/erase", As: "admin", Body: `{"people":[{"matchId":"$id","playerId":"$person"}]}`},
	{Route: "POST …/erase", Note: "a room", As: "admin", Body: `{"room":true}`, Whole: true, Before: cancelKeynote},

	{Route: "POST /api/analysts", As: "admin", Body: `{"label":"Ana"}`, Keep: "id=id analyst=token"},
	{Route: "POST /admin/analysts", As: "admin", Body: "label=Bo", Status: redirect},
	{Route: "GET /api/analysts", As: "admin", Before: repeat(100, Case{Route: "POST /api/analysts", As: "admin", Body: `{"label":"Cy"}`})},
	{Route: "GET /admin/analysts", As: "admin"},
	{Route: "POST /analyst/signin", Body: "token=$analyst", Status: redirect},
	{Route: "GET /analyst", As: "analyst"},
	{Route: "POST /analyst", As: "analyst", Body: "sql=SELECT+*+FROM+votes+LIMIT+100"},
	{Route: "GET /api/stats", As: "analyst"},
	{Route: "POST /api/stats/sql", As: "analyst", Body: `{"sql":"SELECT * FROM votes LIMIT 100"}`},
	{Route: "GET /api/stats/:table", As: "analyst", Before: set("table", "votes")},
	{Route: "GET /api/stats/:table", Note: "CSV", As: "analyst", Once: true, Before: set("table", "votes.csv")},
	{Route: "GET /api/stats/:table", Note: "NDJSON", As: "analyst", Once: true, Before: set("table", "votes.ndjson")},
	{Route: "GET /api/stats.db", As: "analyst", Once: true},
	{Route: "POST /analyst/signout", Status: redirect},
	{Route: "POST /api/analysts/:id/revoke", As: "admin"},
}
