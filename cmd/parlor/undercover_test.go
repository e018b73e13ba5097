package main

import (
	"bytes"
	"fmt"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
)

// ucRoom plays Undercover through the API, as its players would.
type ucRoom struct {
	*client
	hosted
	tokens map[string]string // by player id
}

func (c *client) newUndercover(players int, fields obj) *ucRoom {
	c.t.Helper()
	body := obj{"name": "Game night", "game": "undercover"}
	maps.Copy(body, fields)
	r := &ucRoom{client: c, hosted: c.newMatch(body), tokens: map[string]string{}}
	for i := range players {
		s := c.join(r.hosted, fmt.Sprint("Friend ", i+1))[0]
		r.tokens[s.PlayerID] = s.Token
	}
	return r
}

func (r *ucRoom) asHost(route string, body obj) *ucRoom {
	r.t.Helper()
	r.post(r.api(route), r.Token, body).ok()
	return r
}

func (r *ucRoom) view(token string) undercover.View {
	r.t.Helper()
	return decode[undercover.View](r.get(r.api(""), token))
}

// words asks every player for their word.
func (r *ucRoom) words() map[string]string {
	r.t.Helper()
	all := map[string]string{}
	for id, token := range r.tokens {
		all[id] = r.view(token).You.Word
	}
	return all
}

// sides tells the sides apart as the players could, by comparing their words.
func (r *ucRoom) sides() (normal, hidden []string) {
	r.t.Helper()
	holders, all := map[string][]string{}, r.words()
	for _, id := range r.view("").Order {
		holders[all[id]] = append(holders[all[id]], id)
	}
	groups := slices.SortedFunc(maps.Values(holders), func(a, b []string) int { return len(b) - len(a) })
	if len(groups) != 2 {
		r.t.Fatalf("the deal has %d different words", len(groups))
	}
	return groups[0], groups[1]
}

func (r *ucRoom) describe() {
	r.t.Helper()
	for v := r.view(""); v.Phase == undercover.PhaseDescribing; v = r.view("") {
		r.post(r.api("/clue"), r.tokens[v.Speaker], obj{"round": v.Round, "text": fmt.Sprint("hint-", v.Turn)}).ok()
	}
}

func (r *ucRoom) vote(voter, target string) {
	r.t.Helper()
	v := r.view("")
	r.post(r.api("/vote"), r.tokens[voter], obj{"round": v.Round, "turn": v.Turn, "target": target}).ok()
}

func (r *ucRoom) voteOut(target string) {
	r.t.Helper()
	r.describe()
	v := r.view("")
	for _, s := range v.Seats {
		choice := target
		if s.PlayerID == target {
			choice = v.Candidates[slices.IndexFunc(v.Candidates, func(id string) bool { return id != target })]
		}
		if s.Alive && !s.Voted {
			r.post(r.api("/vote"), r.tokens[s.PlayerID], obj{"round": v.Round, "target": choice}).ok()
		}
	}
}

func TestUndercoverToBothEndings(t *testing.T) {
	t.Parallel()
	for players, undercovers := range map[int]int{3: 1, 5: 1, 9: 2, 10: 3, 14: 4} {
		t.Run(fmt.Sprint(players, " players"), func(t *testing.T) {
			t.Parallel()
			s := newServer(t)
			for _, winner := range []undercover.Role{undercover.Normal, undercover.Undercover} {
				r := s.newUndercover(players, obj{"turnSeconds": 30, "voteSeconds": 45}).asHost("/start", nil)
				normal, hidden := r.sides()
				if len(hidden) != undercovers {
					t.Fatalf("%d undercovers, want %d", len(hidden), undercovers)
				}
				losers := hidden
				if winner == undercover.Undercover {
					losers = normal
				}

				// Round 1: a turn times out, and two timed-out ballots tie.
				s.advance(30 * time.Second)
				for range 2 {
					r.describe()
					r.vote(normal[0], hidden[0])
					r.vote(hidden[0], normal[0])
					s.advance(45 * time.Second)
				}
				v := r.view("")
				if first := v.Rounds[0]; v.Round != 2 || first.Out != "" || !first.Clues[0].Skipped || len(first.Clues) != players+2 || len(first.Ballots) != 2 {
					t.Fatalf("after two ties: %+v", v)
				}
				// The host removes a majority player in mid-vote, where that does not end the game.
				if r.describe(); players > 3 {
					r.vote(normal[0], normal[1])
					r.asHost("/remove", obj{"playerId": normal[len(normal)-1]})
				}
				for i := 0; !r.view("").Over(); i++ {
					r.voteOut(losers[i])
				}

				v, dealt := r.view(""), r.words()
				if v.Winner != winner || v.Words.Normal != dealt[normal[0]] || v.Words.Undercover != dealt[hidden[0]] {
					t.Fatalf("want a win for %s: %+v", winner, v)
				}
				for _, seat := range v.Seats {
					if (seat.Role == undercover.Undercover) != slices.Contains(hidden, seat.PlayerID) {
						t.Errorf("the reveal calls %s %q", seat.Name, seat.Role)
					}
				}
				r.get("/play/"+r.ID, "").ok("Who said what", "hint-2")
				r.get("/screen/"+r.ID, "").ok(`id="undercover-word"`)
			}
		})
	}
}

func TestUndercoverResumesAfterARestartInAnyPhase(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	r := s.newUndercover(5, obj{"turnSeconds": 30, "voteSeconds": 30, "words": obj{"normal": "café", "undercover": "茶"}})
	restartIn := func(phase match.Phase) {
		t.Helper()
		state := func() string {
			v := r.view(r.Token)
			v.Version, v.IdleAt = 0, time.Time{}
			return fmt.Sprint(v.Phase, v.Turn, v.Speaker, v.Candidates, v.Seats, v.Rounds, *v.Words, v.RemainingMs, r.words())
		}
		before := state()
		s.stop()
		s.clock.add(10 * time.Minute)
		s.start()
		if after := state(); after != before || r.view("").Phase != phase {
			t.Fatalf("a restart in %s changed\n%s\nto\n%s", phase, before, after)
		}
	}
	restartIn(match.PhaseLobby)
	normal, hidden := r.asHost("/start", nil).sides()
	restartIn(undercover.PhaseDescribing)
	r.describe()
	r.vote(normal[0], hidden[0])
	restartIn(undercover.PhaseVoting)
	r.vote(hidden[0], normal[0])
	r.asHost("/close-vote", obj{"turn": r.view("").Turn})
	restartIn(undercover.PhaseDescribing)
	r.asHost("/pause", nil)
	restartIn(match.PhasePaused)
	r.asHost("/resume", nil).voteOut(hidden[0])
	restartIn(match.PhaseFinished)

	late := s.join(r.hosted, "Late")[0]
	r.ID = decode[struct{ Next string }](r.post(r.api("/rematch"), r.Token, obj{"words": obj{"normal": "cat", "undercover": "dog"}})).Next
	restartIn(undercover.PhaseDescribing)
	if word := r.view(late.Token).You.Word; word != "cat" && word != "dog" {
		t.Errorf("the latecomer's word is %q", word)
	}
}

func TestUndercoverSettingsAndWarnings(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	create := func(fields obj) response {
		fields["name"], fields["game"] = "Game night", "undercover"
		return s.post("/api/newMatch", "", fields)
	}
	pair := func(a, b string) obj { return obj{"words": obj{"normal": a, "undercover": b}} }
	create(obj{}).ok().lacks("warnings")
	create(pair("coffee", "tea")).ok(`"warnings":[]`)
	create(pair("furniture", "table")).ok(`"rule":"includes"`)
	create(pair("Tea", "tea ")).is(400, "words are the same")
	create(pair("tea", "")).is(400, "words.undercover is empty")
	for _, count := range []any{0, -1, 15, "two", 1.5} {
		create(obj{"undercovers": count}).is(400, "undercovers must be from 1 to 14")
	}
	s.post("/api/words/check", "", obj{"normal": "black", "undercover": "dark"}).ok(`"rule":"synonyms"`)

	r := s.newUndercover(4, obj{"undercovers": 2, "spoken": true})
	r.post(r.api("/start"), r.Token, nil).is(409, "2 undercovers need at least 5 players")
	r.post(r.api("/settings"), r.Token, pair("beautiful", "pretty")).ok(`"rule":"synonyms"`)
	r.get("/control/"+r.ID, r.Token).ok(`data-rule="synonyms"`)
	r.get("/control/"+r.ID, adminToken).ok().lacks("beautiful", "pretty")
	r.post(r.JoinAll, r.Token, obj{"name": "Judge"}).is(403, "judge")
	r.asHost("/settings", obj{"undercovers": nil, "voteSeconds": 20})
	if got, want := r.view("").Settings, (undercover.Settings{Judge: true, Spoken: true, VoteSeconds: 20, Deck: "english"}); got != want {
		t.Errorf("settings %+v, want %+v", got, want)
	}
	r.asHost("/start", nil).post(r.api("/settings"), r.Token, obj{"judge": false}).is(409, "already started")
	r.post(r.api("/redeal"), r.Token, pair("furniture", "table")).ok(`"rule":"includes"`)
	for _, route := range []string{"/redeal", "/skip", "/skip", "/skip", "/skip", "/close-vote"} {
		r.post(r.api(route), r.Token, nil).is(400, "turn is missing")
		r.post(r.api(route), "", nil).is(401)
		turn := obj{"turn": r.view("").Turn}
		if once, twice := r.asHost(route, turn).view(""), r.asHost(route, turn).view(""); once.Version != twice.Version {
			t.Errorf("a repeat of %s acted again", route)
		}
	}
	for _, token := range r.tokens {
		r.post(r.api("/choice"), token, obj{"round": 1, "choice": "rock"}).is(409, "not a move in this game")
		r.post(r.api("/claim"), token, nil).is(409, "not a move in this game")
	}
	r.asHost("/cancel", nil).post(r.api("/rematch"), r.Token, pair("black", "dark")).ok(`"next":"`, `"rule":"synonyms"`)

	ducks := s.newMatch(obj{"name": "Ducks"})
	for _, route := range []string{"/skip", "/redeal", "/settings", "/deck"} {
		s.post(ducks.api(route), ducks.Token, nil).is(409, "not a move in this game")
	}
	for _, route := range []string{"/clue", "/vote"} {
		s.post(ducks.api(route), s.join(ducks, "Ada")[0].Token, obj{"round": 1}).is(409, "not a move in this game")
	}
}

func TestUndercoverSetupForm(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	submit := func(form url.Values) response {
		return s.post("/undercover", "", form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
	}
	submit(url.Values{"judge": {"true"}, "normal": {"<tea>"}, "undercover": {"<TEA>"}}).is(400, "Words are the same", `value="&lt;tea&gt;"`)
	form := url.Values{"key": {strings.Repeat("k", 26)}, "yourName": {"Ada"}, "undercovers": {"null"}, "normal": {"left over"}}
	first, second := submit(form).is(http.StatusSeeOther), submit(form).is(http.StatusSeeOther)
	if got := second.header.Values("Set-Cookie"); len(got) != 2 || !slices.Equal(got, first.header.Values("Set-Cookie")) {
		t.Errorf("a second press gives other cookies: %q", got)
	}
	s.get(strings.Replace(second.header.Get("Location"), "/control/", "/api/matches/", 1), "").ok(`"players":1`, `"host":true`, `"judge":false`)
}

func TestDeckUpload(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	r := s.newUndercover(3, nil)
	const list = "Our words\r\nword 1;word 2\r\ncaf\xe9;th\xe9\r\n\r\nsame;Same\r\nblack;dark\r\n"
	preview := decode[words.List](r.post(r.api("/deck/preview"), r.Token, list))
	if len(preview.Entries) != 2 || preview.Entries[0].A != "café" || len(preview.Entries[1].Warnings) == 0 || preview.Problems[0].Line != 5 {
		t.Fatalf("preview: %+v", preview)
	}
	r.get(r.api(""), "").ok(`"deck":"english"`)
	r.post(r.api("/deck"), "", list).is(401)
	r.post(r.api("/deck"), r.Token, "tea,Tea\n").is(400, "no usable pair; line 1")
	r.post(r.api("/deck"), r.Token, obj{"pairs": "a,b"}).is(400, "not JSON")
	r.post(r.api("/deck"), r.Token, strings.Repeat("x", words.MaxFileBytes+1)).is(413, "2 MiB")

	var form bytes.Buffer
	parts := multipart.NewWriter(&form)
	file, _ := parts.CreateFormFile("file", "pairs.csv")
	fmt.Fprint(file, list)
	_ = parts.Close()
	r.post(r.api("/deck"), r.Token, form.String(), "Content-Type", parts.FormDataContentType()).ok(`"a":"café"`, `"line":5`)

	var largest strings.Builder
	for i := range words.MaxPairs {
		fmt.Fprintf(&largest, "左%d,右%d\n", i, i)
	}
	r.post(r.api("/deck"), r.Token, largest.String()).ok()
	_, hidden := r.asHost("/start", nil).sides()
	r.get("/play/"+r.ID, r.tokens[hidden[0]]).ok("The host supplied this deck of 10,000 pairs")
	r.voteOut(hidden[0])
	r.ID = decode[struct{ Next string }](r.post(r.api("/rematch"), r.tokens[hidden[0]], nil)).Next
	s.restart()
	_, hidden = r.sides()
	r.voteOut(hidden[0])
	r.post(r.api("/rematch"), r.Token, nil).ok()
	if word := r.view("").Words.Normal; !strings.ContainsAny(word, "左右") {
		t.Errorf("the rematch dealt %q, which is not from the host's deck", word)
	}
}

func TestUndercoverPagesInRareStates(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	r := s.newUndercover(5, obj{"words": obj{"normal": "<coffee>", "undercover": "tea"}})
	page := func(token string) response { return r.get("/play/"+r.ID, token) }
	anyone := slices.Collect(maps.Values(r.tokens))[0]
	page(anyone).ok().lacks("Start without the host")
	s.advance(undercover.IdleLimit)
	page(anyone).ok("Start without the host")
	page(r.Token).ok("Deal the words")
	normal, hidden := r.asHost("/start", nil).sides()

	page(s.join(r.hosted, "Late")[0].Token).ok("play from the next game on").lacks("Hold to see", "coffee")
	r.asHost("/remove", obj{"playerId": normal[0]}).asHost("/pause", nil)
	page(r.tokens[normal[0]]).ok("has removed you").lacks("Hold to see", "coffee")
	s.advance(undercover.IdleLimit)
	page(r.tokens[normal[1]]).ok("Paused", "Resume the game", "&lt;coffee&gt;")
	page(r.Token).ok("Only you see this", `id="resume"`)
	r.get("/screen/"+r.ID, r.Token).ok("Paused").lacks("coffee", "uc-hidden")
	r.asHost("/resume", nil).voteOut(hidden[0])
	page(r.Token).ok("Play again", "data-words")

	// A replay stops between the events of one command, where no live page ever does.
	for version := range r.view("").Version {
		r.get(fmt.Sprintf("/replay/%s?version=%d", r.ID, version+1), r.Token).ok("uc-stage")
	}
	r.asHost("/erase", obj{})
	page(r.tokens[normal[1]]).ok(undercover.Erased).lacks("coffee", "hint-", "Friend")

	r = s.newUndercover(1, obj{"words": obj{"normal": "coffee", "undercover": "tea"}}).asHost("/cancel", nil)
	r.get("/control/"+r.ID, r.Token).ok("Cancelled").lacks("were undercover")
	page("").ok("Cancelled").lacks("coffee")
}

func TestUndercoverTakesTheFieldsOfAnyNewMatch(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	r := s.newUndercover(3, obj{"roundSeconds": 20, "resultSeconds": 0, "prizes": obj{}}).asHost("/start", nil)
	r.get(r.api(""), "").ok(`"turnSeconds":20`, `"voteSeconds":20`, `"remainingMs":20000`)
	r = s.newUndercover(0, obj{"roundSeconds": 20, "turnSeconds": 0, "resultSeconds": 3})
	r.get(r.api(""), "").ok(`"turnSeconds":0`, `"voteSeconds":20`)
	for field, value := range (obj{"roundSeconds": 1, "resultSeconds": -1, "prizes": obj{"1": obj{"name": "Laptop"}}}) {
		s.post("/api/newMatch", "", obj{"name": "Game night", "game": "undercover", field: value}).is(400, `"field":"`+field)
	}
}

func TestARematchCountsAsANewMatch(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	r := s.newUndercover(0, nil).asHost("/cancel", nil)
	// A creation that is refused uses up the allowance too, and writes nothing.
	for range 1997 {
		s.post("/api/newMatch", "", obj{"name": "Draw", "startingTime": "soon"}).is(400)
	}
	r.asHost("/rematch", nil)
	for range 2 { // The first is a repeat, and is not counted.
		r.ID = decode[struct{ Next string }](r.post(r.api("/rematch"), r.Token, nil).ok()).Next
		r.asHost("/cancel", nil)
	}
	r.post(r.api("/rematch"), r.Token, nil).is(429, "too many games")
	s.advance(10 * time.Second)
	r.asHost("/rematch", nil)
}
