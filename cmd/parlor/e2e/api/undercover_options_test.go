package api_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain/undercover"
)

// everythingSeenBy is all that a token can read of a match, each step of its replay included.
func everythingSeenBy(r *apptest.UndercoverRoom, token string) string {
	r.T.Helper()
	paths := []string{r.API(""), r.API("/poll"), r.API("/players"), r.API("/events"), "/play/" + r.ID, "/screen/" + r.ID, "/control/" + r.ID}
	version := r.View("").Version
	for v := max(1, version-6); v <= version; v++ {
		paths = append(paths, r.API(fmt.Sprint("/replay?version=", v)), fmt.Sprint("/replay/", r.ID, "?version=", v))
	}
	var all strings.Builder
	for _, path := range paths {
		reply := r.Get(path, token)
		if reply.Status >= 500 {
			r.T.Fatalf("%s: status %d", path, reply.Status)
		}
		all.WriteString(reply.Body)
	}
	return all.String()
}

func mustNotSee(r *apptest.UndercoverRoom, who, token string, secrets ...string) {
	r.T.Helper()
	seen := everythingSeenBy(r, token)
	for _, secret := range secrets {
		if i := strings.Index(seen, secret); i >= 0 {
			r.T.Fatalf("%s sees %q in %s", who, secret, seen[max(0, i-200):i+len(secret)])
		}
	}
}

func TestMrWhiteAndHisGuessStaySecret(t *testing.T) {
	t.Parallel()
	r := apptest.NewServer(t).NewUndercover(6, obj{"mrWhite": true})
	r.Post(r.API("/deck"), r.Token, "marmalade,chutney").OK()
	r.AsHost("/start", nil)
	var white, other string
	for id, word := range r.Words() {
		if word == "" {
			white = id
		} else {
			other = id
		}
	}
	r.Get(r.API(""), r.Tokens[white]).OK(`"status":"alive","white":true}`)
	outsiders := map[string]string{"a spectator": "", "the host": r.Token, "the admin": apptest.AdminToken}
	hidden := func(secrets ...string) {
		t.Helper()
		mustNotSee(r, "Mr. White", r.Tokens[white], "marmalade", "chutney")
		mustNotSee(r, "a player", r.Tokens[other], secrets...)
		for who, token := range outsiders {
			mustNotSee(r, who, token, append(secrets, "marmalade", "chutney")...)
		}
	}
	hidden(`"role":"white"`, "is Mr. White", "are Mr. White", "uc-white")
	r.VoteOut(white)
	r.Get(r.API(""), "").OK(`"phase":"guessing"`, `"role":"white"`)
	hidden("are Mr. White")
	r.Post(r.API("/guess"), r.Tokens[other], obj{"text": "marmalade"}).Is(403)
	for range 2 {
		r.Post(r.API("/guess"), r.Tokens[white], obj{"text": "marmelade"}).OK()
	}
	hidden("marmelade")
	r.AsHost("/cancel", nil).Get("/play/"+r.ID, "").OK("marmelade")
	for version := range r.View("").Version {
		r.Get(fmt.Sprintf("/replay/%s?version=%d", r.ID, version+1), r.Token).OK("uc-stage")
	}
	r.AsHost("/erase", obj{"playerId": white})
	mustNotSee(r, "the host", r.Token, "marmelade")
}

func TestOnOnePhoneOnlyALookHoldsAWord(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	// A seat that was taken by the link is shown no word either.
	r := s.NewUndercover(1, obj{"onePhone": true, "mrWhite": true})
	for _, name := range []string{"Bob", "Cy", "Dee", "Eve"} {
		r.AsHost("/add-player", obj{"name": name})
	}
	r.Post(r.API("/deck"), r.Token, "marmalade,chutney").OK()
	stream := s.Stream(r.API("/stream"))
	r.AsHost("/start", nil)
	hidden := func() {
		t.Helper()
		secrets := []string{"marmalade", "chutney", `"role":"normal"`, `"role":"undercover"`}
		for _, token := range []string{"", r.Token, apptest.AdminToken, r.Tokens[r.View("").Seats[0].PlayerID]} {
			mustNotSee(r, "someone", token, secrets...)
		}
		frame := fmt.Sprint(stream.Until(fmt.Sprintf(`"version":%d,`, r.View("").Version)))
		if strings.Contains(frame, "marmalade") || strings.Contains(frame, "chutney") {
			t.Fatalf("a frame holds a word: %s", frame)
		}
	}
	hidden()
	cards := map[undercover.Card]int{}
	white := ""
	for id := r.View("").PassTo; id != ""; id = r.View("").PassTo {
		player := obj{"playerId": id}
		r.Post(r.API("/look"), apptest.AdminToken, player).Is(403)
		card := apptest.Decode[undercover.Card](r.Post(r.API("/look"), r.Token, player))
		cards[card]++
		if card.White {
			white = id
			hidden()
		}
		r.Post(r.API("/pass"), r.Token, player).OK().Lacks("marmalade", "chutney")
	}
	if len(cards) != 3 || cards[undercover.Card{Word: "marmalade"}]*cards[undercover.Card{Word: "chutney"}] != 3 {
		t.Fatalf("the cards were %v", cards)
	}
	r.Post(r.API("/call-vote"), r.Token, obj{"turn": 1, "playerId": nil}).Is(400, "must name who is out")
	r.AsHost("/call-vote", obj{"turn": 1, "playerId": white})
	hidden()
	r.AsHost("/guess", obj{"text": "jam"})
	hidden()
	for version := range r.View("").Version {
		r.Get(fmt.Sprintf("/replay/%s?version=%d", r.ID, version+1), r.Token).OK("uc-stage")
	}
}

func TestUndercoverOptionsAreChecked(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	for cause, fields := range map[string]obj{
		"from 5 to 30":            {"onePhone": true, "mrWhite": true, "names": []string{"A", "B", "C"}},
		"entry 2, ":               {"onePhone": true, "names": []string{"A", strings.Repeat("B", 33), "C"}},
		"for a game on one phone": {"names": []string{"A", "B", "C"}},
		"cannot go with a judge":  {"onePhone": true, "judge": true},
		"not a category":          {"categories": []string{"Planets"}},
		"must be a list":          {"categories": []string{""}},
	} {
		fields["name"] = "Game night"
		fields["game"] = "undercover"
		s.Post("/api/newMatch", "", fields).Is(400, cause)
	}
	form := url.Values{"onePhone": {"true"}, "mrWhite": {"true"}, "names": {"Ada\r\n<Bob>\r\n"}, "categories": {"Food"}, "deck": {"english"}}
	s.Post("/undercover", "", form.Encode(), "Content-Type", "application/x-www-form-urlencoded").Is(400, "&lt;Bob&gt;", `value="Food" checked`)

	r := s.NewUndercover(3, obj{"judge": true, "categories": []string{"food"}})
	r.AsHost("/settings", obj{"categories": nil}).Get(r.API(""), "").OK(`"categories":["Food"]`)
	r.AsHost("/settings", obj{"categories": []string{}}).Get(r.API(""), "").OK().Lacks("categories")
	r.Get("/play/"+r.ID, "").OK("The deck deals").Lacks("is choosing")
	r.AsHost("/start", nil).Describe()
	for _, turn := range []any{nil, 0, ""} {
		r.Post(r.API("/strike"), r.Token, obj{"turn": turn}).Is(400, "turn must be")
	}
	r.Get(r.API(""), "").OK().Lacks("struck")

	r = s.NewUndercover(0, obj{"judge": true, "mrWhite": true})
	for _, page := range []string{"/play/", "/control/"} {
		r.Get(page+r.ID, r.Token).OK(`name="count" value="5"`) // Four bots are too few for Mr. White.
	}
	r.AsHost("/bots", obj{"count": 5}).AsHost("/start", nil)
	r.AsHost("/remove", obj{"playerId": r.View("").Order[0]})
	r.Get("/screen/"+r.ID+"?lang=de", "").OK(`class="uc-seat out"`)
}

func TestTheScreenExplainsAnAcceptedGuess(t *testing.T) {
	t.Parallel()
	r := apptest.NewServer(t).NewUndercover(6, obj{"mrWhite": true, "undercovers": 1}).AsHost("/start", nil)
	holders := map[string][]string{}
	for id, word := range r.Words() {
		holders[word] = append(holders[word], id)
	}
	white := holders[""][0]
	r.VoteOut(white)
	r.Post(r.API("/guess"), r.Tokens[white], obj{"text": "<i>zzz"}).OK()
	for word, players := range holders {
		if word != "" && len(players) == 1 {
			r.VoteOut(players[0])
		}
	}
	const why = "The host gave the points for it."
	r.Get("/screen/"+r.ID, "").OK("The majority wins").Lacks(why)
	r.AsHost("/accept-guess", nil).Get("/screen/"+r.ID, "").OK("&lt;i&gt;zzz", why, "(+3)")
}
