package tour

import (
	"fmt"

	"parlor/http/batch"
)

const prizes = `{"1":{"name":"Laptop","link":"https://example.org/prize"},"2":{"name":"Mug"}}`

// ducksCases are one full hall, from its lobby to its replay.
var ducksCases = []Case{
	{Route: "POST /try/ducks", Status: redirect},
	{Route: "POST /api/newMatch", Body: `{"name":"Keynote","roundSeconds":120,"resultSeconds":0,"cueRounds":true}`, Keep: newRoom},
	{Route: "GET /join/:code", Before: fillHall},
	{Route: "GET /j/:room/:secret"},
	{Route: "POST /join/:code", Body: `{"name":"Leaver"}`, Keep: "leaver=token"},
	{Route: "POST /j/:room/:secret", Body: `{"name":"Ada"}`, Keep: "person=playerId recovery=recoveryCode"},
	{Route: "POST …/recover", Body: `{"code":"$recovery"}`, Keep: "player=token"},
	{Route: "POST …/leave", As: "leaver"},
	{Route: "POST …/rename", As: "host", Body: `{"playerId":"$person","name":"Zebedee"}`},
	{Route: "POST …/remove", As: "host", Body: `{"playerId":"$person"}`},
	{Route: "POST …/restore", As: "host", Body: `{"playerId":"$person"}`},
	{Route: "POST …/names/preview", As: "host", Body: `{"cleanNames":true,"denyList":["babe","dadi"]}`, Whole: true},
	{Route: "POST …/names", As: "host", Body: `{"cleanNames":true,"denyList":["babe","dadi"]}`, Whole: true},
	{Route: "POST …/lock", As: "host", Body: `{"locked":true}`},
	{Route: "POST …/details", As: "host", Body: `{"intro":"The last one standing wins"}`},
	{Route: "POST …/prizes", As: "host", Body: `{"prizes":` + prizes + `}`},
	{Route: "POST …/pace", As: "host", Body: `{"roundSeconds":119}`},
	{Route: "POST …/postpone", As: "host", Body: `{"startingTime":null}`},
	{Route: "POST …/language", As: "host", Body: `{"language":"en"}`},
	{Route: "POST …/arrivals", As: "host", Body: `{"names":true}`},
	{Route: "POST …/branding", As: "host", Body: `{"accent":"#1a6fd0","sponsor":"Acme"}`},
	{Route: "GET …/branding"},
	{Route: "GET …/qr.png", As: "host"},
	{Route: "POST …/crew", As: "host", Body: `{"role":"moderator"}`, Keep: "moderator=token crew=id"},
	{Route: "GET …/crew", As: "host"},
	{Route: "POST …/webhooks", As: "host", Body: `{"url":"$hook","format":"standard"}`, Keep: "webhook=id"},
	{Route: "POST …/webhooks/test", As: "host", Body: `{"id":"$webhook"}`},
	{Route: "GET …/webhooks", As: "host"},
	{Route: "POST …/webhooks/remove", As: "host", Body: `{"id":"$webhook"}`},
	{Route: "GET …/players", As: "host", Query: "limit=100"},
	{Route: "GET …/players", Note: "a search", As: "host", Query: "search=Zebedee"},
	{Route: "GET /control/:id", Note: "a lobby", As: "host"},
	{Route: "GET /moderator/:id", As: "moderator"},
	{Route: "GET /screen/:id", Note: "a lobby", As: "screen"},
	{Route: "GET /play/:id", Note: "a lobby", As: "player"},
	{Route: "POST …/crew/revoke", As: "host", Body: `{"id":"$crew"}`},

	{Route: "POST …/practice", As: "host"},
	{Route: "POST …/start", As: "host", Whole: true},
	{Route: "POST …/choice", As: "player", Body: `{"round":$round,"choice":"rock"}`, Before: first(readRound)},
	{Route: "POST …/pause", As: "host"},
	{Route: "POST …/resume", As: "host"},
	{Route: "POST /edge/batch", Body: "batch", Has: `{"ok":true}`, Before: batchChoices},
	{Route: "POST …/choice", Note: "the last of a round", As: "last", Body: `{"round":$round,"choice":"duck"}`, Whole: true, Before: allButOneChoose},
	{Route: "POST …/next", As: "host", Body: `{"round":$round}`, Before: first(readRound)},
	{Route: "GET …", As: "player"},
	{Route: "GET …", Note: "as the host", As: "host"},
	{Route: "GET …/poll"},
	{Route: "GET …/stream"},
	{Route: "GET /control/:id", Note: "in play", As: "host"},
	{Route: "GET /stage/:id", As: "host"},
	{Route: "GET /screen/:id", Note: "in play", As: "screen"},
	{Route: "GET /play/:id", Note: "in play", As: "player"},
	{Route: "POST …/finish", As: "host", Whole: true},

	{Route: "GET …", Note: "ended, first after a restart", As: "player", Once: true, Whole: true, Before: restart},
	{Route: "GET …", Note: "ended", As: "player"},
	{Route: "GET /control/:id", Note: "ended", As: "host"},
	{Route: "GET /screen/:id", Note: "ended", As: "screen"},
	{Route: "GET /play/:id", Note: "ended", As: "player"},
	{Route: "GET …/standings", As: "host", Keep: "winner=standings.0.playerId second=standings.1.playerId"},
	{Route: "GET …/standings.csv", As: "host"},
	{Route: "POST …/claim", As: "winner", Keep: "claim=code", Before: findWinner},
	{Route: "POST …/check-claim", As: "host", Body: `{"code":"$claim"}`},
	{Route: "POST …/pass-prize", As: "host", Body: `{"playerId":"$second"}`},
	{Route: "GET …/table", As: "host", Query: "limit=100"},
	{Route: "GET …/table", Note: "as a player", As: "player"},
	{Route: "GET /replay/:id", Note: "opening", As: "host", Once: true, Whole: true},
	{Route: "GET /replay/:id", As: "host"},
	{Route: "GET …/replay", As: "host", Query: "version=$version", Once: true, Before: pickVersion},
	{Route: "GET …/story", As: "host", Query: "playerId=$person"},
	{Route: "GET …/events", As: "host", Once: true},
	{Route: "GET …/events", Note: "a page", As: "host", Query: "after=$version&limit=100"},
	{Route: "POST …/report", As: "host", Keep: "secret=url"},
	{Route: "GET /report/:id/:secret", Note: "first", Once: true, Whole: true},
	{Route: "GET /report/:id/:secret"},
	{Route: "POST …/report/revoke", As: "host"},
	{Route: "POST …/erase", As: "host", Body: `{"playerId":"$second"}`},
	{Route: "POST …/rematch", As: "host", Keep: "id=next keynote=next"},
	{Route: "POST …/roll-call", As: "host"},
	{Route: "POST …/here", As: "player", Body: `{}`},
	{Route: "GET /control/:id", Note: "a roll call", As: "host"},
}

var readRound = Case{Route: "GET …", Keep: "round=round"}

func fillHall(t *tour) {
	t.seat(t.Players)
	t.values["last"] = t.tokens[t.seats[0]]
}

func (t *tour) choice() string {
	options := []string{"rock", "paper", "scissors", "duck"}
	return fmt.Sprintf(`{"round":%s,"choice":%q}`, t.values["round"], options[t.random.IntN(len(options))])
}

const batchedChoices = 10

func batchChoices(t *tour) {
	var body []byte
	for _, id := range t.seats[1:][:batchedChoices] {
		request := batch.Request{
			Target: t.expand("/api/matches/$id/choice"),
			Host:   "localhost",
			Header: []batch.Field{{Name: "Authorization", Value: "Bearer " + t.tokens[id]}},
			Body:   []byte(t.choice()),
		}
		body = request.Append(body)
	}
	t.files["batch"] = file{media: "application/vnd.parlor.batch", content: body}
}

func allButOneChoose(t *tour) {
	others := t.seats[1:]
	t.crowd(len(others), func(i int) (Case, string) {
		return Case{Route: "POST …/choice", Body: t.choice()}, t.tokens[others[i]]
	})
}

func findWinner(t *tour) {
	t.tokens[t.values["person"]] = t.values["player"]
	t.values["winner"] = t.tokens[t.values["winner"]]
}

// pickVersion picks a step among the first round's choices.
func pickVersion(t *tour) {
	t.values["version"] = fmt.Sprint(t.Players*3/2 + t.random.IntN(t.Players/2))
}
