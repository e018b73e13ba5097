package tour

// undercoverCases are one game on many phones, and the start of one on a single phone.
var undercoverCases = []Case{
	{Route: "POST /try/undercover", Status: redirect},
	{Route: "GET /undercover"},
	{Route: "POST /undercover", Body: "game=undercover&name=Evening", Status: redirect},
	{Route: "POST /api/words/check", Body: `{"normal":"lighthouse","undercover":"watchtower"}`},
	{Route: "POST /api/newMatch", Note: "Undercover", Body: `{"game":"undercover","name":"Evening","undercovers":1}`, Keep: newRoom},
	{Route: "POST /preview/:id/deck", As: "host", Body: "pairs.csv", Whole: true},
	{Route: "POST …/deck/preview", As: "host", Body: "pairs.csv", Whole: true},
	{Route: "POST …/deck", As: "host", Body: "pairs.csv", Whole: true},
	{Route: "POST …/settings", As: "host", Body: `{"mrWhite":true}`, Before: fillTable},
	{Route: "GET …/invitation", As: "host"},
	{Route: "GET /control/:id", Note: "Undercover", As: "host"},
	{Route: "POST …/start", Note: "Undercover", As: "host"},
	{Route: "POST …/redeal", As: "host", Body: `{"turn":$turn}`, Before: readTurn},
	{Route: "POST …/clue", As: "speaker", Body: clue, Before: readTurn},
	{Route: "POST …/strike", As: "host", Body: `{"turn":$turn}`},
	{Route: "POST …/skip", As: "host", Body: `{"turn":$turn}`, Before: readTurn},
	{Route: "POST …/vote", As: "player", Body: `{"round":$round,"target":"$white"}`, Before: describe},
	{Route: "GET …", Note: "Undercover", As: "player"},
	{Route: "GET /play/:id", Note: "Undercover", As: "player"},
	{Route: "GET /screen/:id", Note: "Undercover", As: "screen"},
	{Route: "POST …/close-vote", As: "host", Body: `{"turn":$turn}`},
	{Route: "POST …/guess", As: "whiteToken", Body: `{"text":"teapot"}`},
	{Route: "POST …/suspect", As: "whiteToken", Body: `{"target":"$odd"}`, Before: describe},
	{Route: "POST …/accept-guess", As: "host", Before: first(
		Case{Route: "POST …/vote", As: "player", Body: `{"round":$round,"target":"$odd"}`},
		Case{Route: "POST …/close-vote", As: "host", Body: `{"turn":$turn}`},
	)},
	{Route: "POST …/podium", As: "host"},
	{Route: "GET /replay/:id", Note: "Undercover", As: "host"},
	{Route: "POST …/rematch", Note: "Undercover", As: "host", Body: `{"lobby":true}`, Keep: "id=next"},
	{Route: "POST …/open-vote", As: "host", Body: `{"turn":$turn}`, Before: first(
		Case{Route: "POST …/settings", As: "host", Body: `{"spoken":true}`},
		Case{Route: "POST …/start", As: "host"},
		Case{Route: "GET …", Keep: "turn=turn"},
	)},

	{Route: "POST …/add-player", As: "host", Body: `{"name":"Di"}`, Before: first(
		Case{Route: "POST /api/newMatch", Body: onePhoneGame, Keep: newRoom},
		Case{Route: "GET …", Keep: "person=seats.0.playerId"},
	)},
	{Route: "POST …/undo-tap", As: "host", Body: `{"playerId":"$person"}`, Before: first(
		Case{Route: "POST /join/:code", Body: `{"playerId":"$person"}`},
	)},
	{Route: "POST …/look", As: "host", Body: `{"playerId":"$person"}`, Before: first(Case{Route: "POST …/start", As: "host"}, readHolder)},
	{Route: "POST …/pass", As: "host", Body: `{"playerId":"$person"}`},
	{Route: "POST …/call-vote", As: "host", Body: `{"turn":$turn,"nobody":true}`, Before: passAround},
}

const (
	clue         = `{"round":$round,"text":"Clue $turn"}`
	onePhoneGame = `{"game":"undercover","name":"Train","onePhone":true,"lobby":true,"names":["Al","Bo","Cy"]}`
)

var readHolder = Case{Route: "GET …", As: "host", Keep: "person=passTo turn=turn"}

// fillTable seats from the fewest who can have a Mr. White to the most who can play.
func fillTable(t *tour) { t.seat(min(30, max(5, 3*t.Players/1000))) }

// readTurn finds the speaker, if there is one.
func readTurn(t *tour) {
	view := t.do(Case{Route: "GET …", Keep: "round=round turn=turn"})
	t.values["speaker"] = t.tokens[view.at("speaker")]
}

// describe gives clues until the vote opens, and finds the sides by the players' words.
func describe(t *tour) {
	readTurn(t)
	for t.values["speaker"] != "" && t.err == nil {
		t.do(Case{Route: "POST …/clue", As: "speaker", Body: clue})
		readTurn(t)
	}
	holders := map[string][]string{}
	views := t.crowd(len(t.seats), func(i int) (Case, string) { return Case{Route: "GET …"}, t.tokens[t.seats[i]] })
	for i, view := range views {
		word := view.at("you.word")
		holders[word] = append(holders[word], t.seats[i])
	}
	for word, ids := range holders {
		switch {
		case word == "":
			t.values["white"] = ids[0]
			t.values["whiteToken"] = t.tokens[ids[0]]
		case len(ids) == 1:
			t.values["odd"] = ids[0]
		default:
			t.values["player"] = t.tokens[ids[0]]
		}
	}
}

// passAround has the other three look at their words.
func passAround(t *tour) {
	for range 3 {
		t.do(readHolder)
		t.do(Case{Route: "POST …/look", As: "host", Body: `{"playerId":"$person"}`})
		t.do(Case{Route: "POST …/pass", As: "host", Body: `{"playerId":"$person"}`})
	}
}
