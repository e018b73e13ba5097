package api_test

import (
	"bytes"
	"fmt"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
)

func TestUndercoverToBothEndings(t *testing.T) {
	t.Parallel()
	for players, undercovers := range map[int]int{3: 1, 5: 1, 9: 2, 10: 3, 14: 4} {
		t.Run(fmt.Sprint(players, " players"), func(t *testing.T) {
			t.Parallel()
			s := apptest.NewServer(t)
			for _, winner := range []undercover.Role{undercover.Normal, undercover.Undercover} {
				r := s.NewUndercover(players, obj{"turnSeconds": 30, "voteSeconds": 45}).AsHost("/start", nil)
				normal, hidden := r.Sides()
				if len(hidden) != undercovers {
					t.Fatalf("%d undercovers, want %d", len(hidden), undercovers)
				}
				losers := hidden
				if winner == undercover.Undercover {
					losers = normal
				}

				// Round 1: a turn times out, and two timed-out ballots tie.
				s.Advance(30 * time.Second)
				for range 2 {
					r.Describe()
					r.Vote(normal[0], hidden[0])
					r.Vote(hidden[0], normal[0])
					s.Advance(45 * time.Second)
				}
				v := r.View("")
				if first := v.Rounds[0]; v.Round != 2 || first.Out != "" || !first.Clues[0].Skipped || len(first.Clues) != players+2 || len(first.Ballots) != 2 {
					t.Fatalf("after two ties: %+v", v)
				}
				// The host removes a majority player in mid-vote, where that does not end the game.
				r.Describe()
				if players > 3 {
					r.Vote(normal[0], normal[1])
					r.AsHost("/remove", obj{"playerId": normal[len(normal)-1]})
				}
				for i := 0; !r.View("").Over(); i++ {
					r.VoteOut(losers[i])
				}

				v = r.View("")
				dealt := r.Words()
				if v.Winner != winner || v.Words.Normal != dealt[normal[0]] || v.Words.Undercover != dealt[hidden[0]] {
					t.Fatalf("want a win for %s: %+v", winner, v)
				}
				for _, seat := range v.Seats {
					if (seat.Role == undercover.Undercover) != slices.Contains(hidden, seat.PlayerID) {
						t.Errorf("the reveal calls %s %q", seat.Name, seat.Role)
					}
				}
				r.Get("/play/"+r.ID, "").OK("Who said what", "hint-2")
				r.Get("/screen/"+r.ID, "").OK(`id="undercover-word"`)
			}
		})
	}
}

func TestUndercoverResumesAfterARestartInAnyPhase(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	r := s.NewUndercover(5, obj{"turnSeconds": 30, "voteSeconds": 30, "words": obj{"normal": "café", "undercover": "茶"}})
	restartIn := func(phase match.Phase) {
		t.Helper()
		state := func() string {
			v := r.View(r.Token)
			v.Version = 0
			v.IdleAt = time.Time{}
			return fmt.Sprint(v.Phase, v.Turn, v.Speaker, v.Candidates, v.Seats, v.Rounds, *v.Words, v.RemainingMs, r.Words())
		}
		before := state()
		s.Stop()
		s.Clock.Add(10 * time.Minute)
		s.Start()
		if after := state(); after != before || r.View("").Phase != phase {
			t.Fatalf("a restart in %s changed\n%s\nto\n%s", phase, before, after)
		}
	}
	restartIn(match.PhaseLobby)
	normal, hidden := r.AsHost("/start", nil).Sides()
	restartIn(undercover.PhaseDescribing)
	r.Describe()
	r.Vote(normal[0], hidden[0])
	restartIn(undercover.PhaseVoting)
	r.Vote(hidden[0], normal[0])
	r.AsHost("/close-vote", obj{"turn": r.View("").Turn})
	restartIn(undercover.PhaseDescribing)
	r.AsHost("/pause", nil)
	restartIn(match.PhasePaused)
	r.AsHost("/resume", nil).VoteOut(hidden[0])
	restartIn(match.PhaseFinished)

	late := s.Join(r.Match, "Late")[0]
	r.ID = apptest.Decode[struct{ Next string }](r.Post(r.API("/rematch"), r.Token, obj{"words": obj{"normal": "cat", "undercover": "dog"}})).Next
	restartIn(undercover.PhaseDescribing)
	if word := r.View(late.Token).You.Word; word != "cat" && word != "dog" {
		t.Errorf("the latecomer's word is %q", word)
	}
}

func TestUndercoverSettingsAndWarnings(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	create := func(fields obj) apptest.Response {
		fields["name"] = "Game night"
		fields["game"] = "undercover"
		return s.Post("/api/newMatch", "", fields)
	}
	pair := func(a, b string) obj { return obj{"words": obj{"normal": a, "undercover": b}} }
	create(obj{}).OK().Lacks("warnings")
	create(pair("coffee", "tea")).OK(`"warnings":[]`)
	create(pair("furniture", "table")).OK(`"rule":"includes"`)
	create(pair("Tea", "tea ")).Is(400, "words are the same")
	create(pair("tea", "")).Is(400, "words.undercover is empty")
	for _, count := range []any{0, -1, 15, "two", 1.5} {
		create(obj{"undercovers": count}).Is(400, "undercovers must be from 1 to 14")
	}
	s.Post("/api/words/check", "", obj{"normal": "black", "undercover": "dark"}).OK(`"rule":"synonyms"`)

	r := s.NewUndercover(4, obj{"undercovers": 2, "spoken": true})
	r.Post(r.API("/start"), r.Token, nil).Is(409, "2 undercovers need at least 5 players")
	r.Post(r.API("/settings"), r.Token, pair("beautiful", "pretty")).OK(`"rule":"synonyms"`)
	r.Get("/control/"+r.ID, r.Token).OK(`data-rule="synonyms"`)
	r.Get("/control/"+r.ID, apptest.AdminToken).OK().Lacks("beautiful", "pretty")
	r.Post(r.JoinAll, r.Token, obj{"name": "Judge"}).Is(403, "judge")
	r.AsHost("/settings", obj{"undercovers": nil, "voteSeconds": 20})
	if got, want := r.View("").Settings, (undercover.Settings{Judge: true, Spoken: true, VoteSeconds: 20, Deck: "english"}); !reflect.DeepEqual(got, want) {
		t.Errorf("settings %+v, want %+v", got, want)
	}
	r.AsHost("/start", nil).Post(r.API("/settings"), r.Token, obj{"judge": false}).Is(409, "already started")
	r.Post(r.API("/redeal"), r.Token, pair("furniture", "table")).OK(`"rule":"includes"`)
	for _, route := range []string{"/redeal", "/skip", "/skip", "/skip", "/skip", "/close-vote"} {
		r.Post(r.API(route), r.Token, nil).Is(400, "turn is missing")
		r.Post(r.API(route), "", nil).Is(401)
		turn := obj{"turn": r.View("").Turn}
		if once, twice := r.AsHost(route, turn).View(""), r.AsHost(route, turn).View(""); once.Version != twice.Version {
			t.Errorf("a repeat of %s acted again", route)
		}
	}
	for _, token := range r.Tokens {
		r.Post(r.API("/choice"), token, obj{"round": 1, "choice": "rock"}).Is(409, "not a move in this game")
		r.Post(r.API("/claim"), token, nil).Is(409, "not a move in this game")
	}
	r.AsHost("/cancel", nil).Post(r.API("/rematch"), r.Token, pair("black", "dark")).OK(`"next":"`, `"rule":"synonyms"`)

	ducks := s.NewMatch(obj{"name": "Ducks"})
	for _, route := range []string{"/skip", "/redeal", "/settings", "/deck"} {
		s.Post(ducks.API(route), ducks.Token, nil).Is(409, "not a move in this game")
	}
	for _, route := range []string{"/clue", "/vote"} {
		s.Post(ducks.API(route), s.Join(ducks, "Ada")[0].Token, obj{"round": 1}).Is(409, "not a move in this game")
	}
}

func TestUndercoverSetupForm(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	submit := func(form url.Values) apptest.Response {
		return s.Post("/undercover", "", form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
	}
	submit(url.Values{"judge": {"true"}, "normal": {"<tea>"}, "undercover": {"<TEA>"}}).Is(400, "The two words are the same", `value="&lt;tea&gt;"`)
	form := url.Values{"key": {strings.Repeat("k", 26)}, "yourName": {"Ada"}, "undercovers": {"null"}, "normal": {"left over"}}
	first := submit(form).Is(http.StatusSeeOther)
	second := submit(form).Is(http.StatusSeeOther)
	if got := second.Header.Values("Set-Cookie"); len(got) != 2 || !slices.Equal(got, first.Header.Values("Set-Cookie")) {
		t.Errorf("a second press gives other cookies: %q", got)
	}
	s.Get(strings.Replace(second.Header.Get("Location"), "/play/", "/api/matches/", 1), "").OK(`"players":1`, `"host":true`, `"judge":false`)
}

func TestDeckUpload(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	r := s.NewUndercover(3, nil)
	const list = "Our words\r\nword 1;word 2\r\ncafé;thé\r\n\r\nsame;Same\r\nblack;dark\r\n"
	r.Post(r.API("/deck"), r.Token, "a;b\ncaf\xe9;th\xe9").Is(400, `"field":"charset"`, "line 2", "?charset=")
	r.Post(r.API("/deck/preview?charset=windows-1252"), r.Token, "caf\xe9;th\xe9").OK("café")
	preview := apptest.Decode[struct {
		Entries []struct {
			A        string
			Warnings []words.Warning
		}
		Problems []struct{ Line int }
	}](r.Post(r.API("/deck/preview"), r.Token, list))
	if len(preview.Entries) != 2 || preview.Entries[0].A != "café" || len(preview.Entries[1].Warnings) == 0 || preview.Problems[0].Line != 5 {
		t.Fatalf("preview: %+v", preview)
	}
	r.Get(r.API(""), "").OK(`"deck":"english"`)
	r.Post(r.API("/deck"), "", list).Is(401)
	r.Post(r.API("/deck"), r.Token, "tea,Tea\n").Is(400, "no usable pair; line 1")
	r.Post(r.API("/deck"), r.Token, obj{"pairs": "a,b"}).Is(400, "not JSON")
	r.Post(r.API("/deck"), r.Token, strings.Repeat("x", 2<<20+1)).Is(413, "2 MiB")

	var form bytes.Buffer
	parts := multipart.NewWriter(&form)
	file, _ := parts.CreateFormFile("file", "pairs.csv")
	fmt.Fprint(file, list)
	_ = parts.Close()
	r.Post(r.API("/deck"), r.Token, form.String(), "Content-Type", parts.FormDataContentType()).OK(`"a":"café"`, `"line":5`)

	var largest strings.Builder
	for i := range words.MaxPairs {
		fmt.Fprintf(&largest, "左%d,右%d\n", i, i)
	}
	r.Post(r.API("/deck"), r.Token, largest.String()).OK()
	_, hidden := r.AsHost("/start", nil).Sides()
	r.Get("/play/"+r.ID, r.Tokens[hidden[0]]).OK("The host supplied this deck of 10,000 pairs")
	r.VoteOut(hidden[0])
	r.ID = apptest.Decode[struct{ Next string }](r.Post(r.API("/rematch"), r.Tokens[hidden[0]], nil)).Next
	s.Restart()
	_, hidden = r.Sides()
	r.VoteOut(hidden[0])
	r.Post(r.API("/rematch"), r.Token, nil).OK()
	if word := r.View("").Words.Normal; !strings.ContainsAny(word, "左右") {
		t.Errorf("the rematch dealt %q, which is not from the host's deck", word)
	}
}

func TestUndercoverPagesInRareStates(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	r := s.NewUndercover(5, obj{"words": obj{"normal": "<coffee>", "undercover": "tea"}})
	page := func(token string) apptest.Response { return r.Get("/play/"+r.ID, token) }
	anyone := slices.Collect(maps.Values(r.Tokens))[0]
	page(anyone).OK().Lacks("Start without the host")
	s.Advance(undercover.IdleLimit)
	page(anyone).OK("Start without the host")
	page(r.Token).OK("Deal the words")
	normal, hidden := r.AsHost("/start", nil).Sides()

	page(s.Join(r.Match, "Late")[0].Token).OK("play from the next game on").Lacks("Hold to see", "coffee")
	r.AsHost("/remove", obj{"playerId": normal[0]}).AsHost("/pause", nil)
	page(r.Tokens[normal[0]]).OK("has removed you").Lacks("Hold to see", "coffee")
	s.Advance(undercover.IdleLimit)
	page(r.Tokens[normal[1]]).OK("Paused", "Resume the game", "&lt;coffee&gt;")
	page(r.Token).OK("Only you see this", `id="resume"`)
	r.Get("/screen/"+r.ID, r.Token).OK("Paused").Lacks("coffee", "uc-hidden")
	r.AsHost("/resume", nil).VoteOut(hidden[0])
	page(r.Token).OK("Play again", "data-words")

	// A replay stops between the events of one command, where no live page ever does.
	for version := range r.View("").Version {
		r.Get(fmt.Sprintf("/replay/%s?version=%d", r.ID, version+1), r.Token).OK("uc-stage")
	}
	r.AsHost("/erase", obj{})
	page(r.Tokens[normal[1]]).OK(undercover.Erased).Lacks("coffee", "hint-", "Friend")

	r = s.NewUndercover(1, obj{"words": obj{"normal": "coffee", "undercover": "tea"}}).AsHost("/cancel", nil)
	r.Get("/control/"+r.ID, r.Token).OK("Cancelled").Lacks("were undercover")
	page("").OK("Cancelled").Lacks("coffee")
}

func TestUndercoverTakesTheFieldsOfAnyNewMatch(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	r := s.NewUndercover(3, obj{"roundSeconds": 20, "resultSeconds": 0, "prizes": obj{}}).AsHost("/start", nil)
	r.Get(r.API(""), "").OK(`"turnSeconds":20`, `"voteSeconds":20`, `"remainingMs":20000`)
	r = s.NewUndercover(0, obj{"roundSeconds": 20, "turnSeconds": 0, "resultSeconds": 3})
	r.Get(r.API(""), "").OK(`"turnSeconds":0`, `"voteSeconds":20`)
	for field, value := range (obj{"roundSeconds": 1, "resultSeconds": -1, "prizes": obj{"1": obj{"name": "Laptop"}}}) {
		s.Post("/api/newMatch", "", obj{"name": "Game night", "game": "undercover", field: value}).Is(400, `"field":"`+field)
	}
}

func TestARematchCountsAsANewMatch(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it sends thousands of requests")
	s := apptest.NewServer(t)
	r := s.NewUndercover(0, nil).AsHost("/cancel", nil)
	// A creation that is refused uses up the allowance too, and writes nothing.
	for range 1997 {
		s.Post("/api/newMatch", "", obj{"name": "Draw", "startingTime": "soon"}).Is(400)
	}
	r.AsHost("/rematch", nil)
	for range 2 { // The first is a repeat, and is not counted.
		r.ID = apptest.Decode[struct{ Next string }](r.Post(r.API("/rematch"), r.Token, nil).OK()).Next
		r.AsHost("/cancel", nil)
	}
	r.Post(r.API("/rematch"), r.Token, nil).Is(429, "too many games")
	s.Advance(10 * time.Second)
	r.AsHost("/rematch", nil)
}

func TestAPlayerRestoredDuringUndercoverIsToldToSitOut(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	r := s.NewUndercover(6, obj{}).AsHost("/start", nil)
	normal, _ := r.Sides()
	restored := obj{"playerId": normal[0]}
	r.AsHost("/remove", restored).AsHost("/restore", restored)
	r.Get("/play/"+r.ID, r.Tokens[normal[0]]).OK("sit out until the next game").Lacks("You came after the deal", "another device?")

	late := apptest.Decode[apptest.Seat](r.Post(r.JoinAll, "", obj{"name": "Late"}))
	r.Get("/play/"+r.ID, late.Token).OK("You came after the deal", "Already joined on another device?")
}
