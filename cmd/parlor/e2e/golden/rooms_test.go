package golden_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

// roomsFolder has rooms of several matches, which its README describes.
const roomsFolder folder = "format-2-rooms"

// roomKeys is what the people of roomsFolder still hold.
type roomKeys struct {
	Voters  []string
	Webhook struct{ Addr, Secret, Queued string }
	// Erased is texts that are gone, and LeftBehind names that an erasure missed.
	Erased, LeftBehind []string
	Rooms              map[string]room
}

type room struct {
	Matches                       []string
	Token, Code, JoinAll, Screen  string
	Seats                         map[string]apptest.Seat
	Crew, Links, Cookies, Retired map[string]string
	Claims                        []struct{ Match, Seat, Code string }
}

// in is the path of a route in the match with a number, from 1.
func (r room) in(number int, route string) string {
	return "/api/matches/" + r.Matches[number-1] + route
}

// api is the path of a route in the latest match.
func (r room) api(route string) string { return r.in(len(r.Matches), route) }

// playAgain returns the room with one more match.
func (r room) playAgain(s *apptest.Server) room {
	s.T.Helper()
	next := apptest.Decode[struct{ Next string }](s.Post(r.api("/rematch"), r.Token, nil)).Next
	r.Matches = append(r.Matches, next)
	return r
}

// winDucks ends the open round with one player's win: all who are named choose, and the rest are out already.
func (r room) winDucks(s *apptest.Server, winner string, losers ...string) {
	s.T.Helper()
	round := apptest.Decode[struct{ Round int }](s.Get(r.api(""), "")).Round
	s.Post(r.api("/choice"), r.Seats[winner].Token, obj{"round": round, "choice": "paper"}).OK()
	for _, loser := range losers {
		s.Post(r.api("/choice"), r.Seats[loser].Token, obj{"round": round, "choice": "rock"}).OK()
	}
	s.Get(r.api(""), r.Seats[winner].Token).OK(`"phase":"finished"`, `"status":"winner"`)
}

// playRooms serves roomsFolder to a test, and verifies it afterwards.
func playRooms(t *testing.T, play func(*apptest.Server, roomKeys)) {
	t.Parallel()
	s := roomsFolder.serve(t, withSignIn)
	play(s, readKeys[roomKeys](t, roomsFolder))
	verifyServed(t, s)
}

func TestAnOpenRoundPlaysOn(t *testing.T) {
	playRooms(t, func(s *apptest.Server, k roomKeys) {
		r := k.Rooms["gala"]
		s.Get(r.api(""), r.Seats["Rita"].Token).OK(`"round":2`, `"chosen":2`, `"choice":"duck"`)
		r.winDucks(s, "Ada", "Rita", "Fay", "Lena", "Bea", "Erasmus", "Other", "Otto", "Walt")
		s.Post(r.api("/claim"), r.Seats["Ada"].Token, nil).OK("Crown")

		r = r.playAgain(s)
		s.Post(r.JoinAll, "", obj{"reference": "rita@guests.example", "name": "Rita"}).Is(http.StatusConflict)
		s.Post(r.JoinAll, "", obj{"reference": "struck@guests.example", "name": "Struck Offerton"}).Is(http.StatusNotFound)
		s.Post(r.JoinAll, "", obj{"reference": "absent@guests.example", "name": "Absent"}).OK(r.Matches[4])
		s.Post(r.Links["ada@guests.example"], "", obj{}).OK(r.Seats["Ada"].PlayerID)
		s.Get(r.api("/branding"), "").OK("By Another", `"logo"`)
	})
}

func TestAVotePlaysOn(t *testing.T) {
	playRooms(t, func(s *apptest.Server, k roomKeys) {
		r := k.Rooms["club"]
		game := &apptest.UndercoverRoom{Client: s.Client, Tokens: map[string]string{}}
		game.ID = r.Matches[3]
		for _, name := range []string{"Hal", "Gus", "Hedy", "Ines", "Late"} {
			game.Tokens[r.Seats[name].PlayerID] = r.Seats[name].Token
		}
		_, hidden := game.Sides()
		game.VoteOut(hidden[0]) // The three votes that are still to come decide.
		s.Get(r.api(""), "").OK(`"phase":"finished"`, `"winner":"normal"`)

		// Of the five pairs in its category, the room has been dealt four.
		dealt := map[string]bool{}
		r = r.playAgain(s)
		game.ID = r.Matches[4]
		for _, word := range game.Words() {
			dealt[word] = true
		}
		if !dealt["marmalade"] || !dealt["chutney"] {
			t.Errorf("the fifth deal is %v", dealt)
		}
	})
}

func TestOnePhonePlaysOn(t *testing.T) {
	playRooms(t, func(s *apptest.Server, k roomKeys) {
		r := k.Rooms["one phone"]
		view := apptest.Decode[struct {
			Turn  int
			Order []string
		}](s.Get(r.api(""), r.Token))
		holders := map[string][]string{}
		for _, id := range view.Order {
			word := apptest.Decode[struct{ Word string }](s.Post(r.api("/look"), r.Token, obj{"playerId": id})).Word
			holders[word] = append(holders[word], id)
			s.Post(r.api("/pass"), r.Token, obj{"playerId": id}).OK()
		}
		for _, ids := range holders {
			if len(ids) == 1 {
				s.Post(r.api("/call-vote"), r.Token, obj{"turn": view.Turn, "playerId": ids[0]}).OK()
			}
		}
		s.Get(r.api(""), "").OK(`"winner":"normal"`)
	})
}

func TestOldLinksAndCodesWork(t *testing.T) {
	playRooms(t, func(s *apptest.Server, k roomKeys) {
		r := k.Rooms["raffle"]
		join := func(link, name string) apptest.Response { return s.Post(link, "", obj{"name": name}) }
		if reply := join(r.JoinAll, "Eager"); reply.Status == http.StatusOK {
			t.Error("the room is no longer locked")
		}
		s.Post(r.api("/lock"), r.Token, obj{"locked": false}).OK()
		join(r.JoinAll, "Turnip").Is(http.StatusBadRequest)
		for name, link := range map[string]string{"Al": r.JoinAll, "Bo": "/join/" + r.Code, "Cy": r.Links["unused"], "Di": r.Links["three uses"], "Ed": r.Links["three uses"]} {
			join(link, name).OK(r.Matches[4])
		}
		for _, link := range []string{r.Retired["joinAll"], "/join/" + r.Retired["code"], r.Links["revoked"], r.Links["three uses"], r.Links["T-1, replaced"]} {
			join(link, "Flo").Is(http.StatusGone)
		}

		s.Get(r.in(1, ""), r.Retired["Uma"]).Lacks(`"you"`)
		moved := apptest.Decode[apptest.Seat](s.Post(r.api("/recover"), "", obj{"code": r.Seats["Vic"].RecoveryCode}))
		for _, number := range []int{1, 2, 4, 5} {
			s.Get(r.in(number, ""), moved.Token).OK(`"you":{"playerId":"` + r.Seats["Vic"].PlayerID)
			s.Get(r.in(number, ""), r.Seats["Vic"].Token).Lacks(`"you"`)
		}
	})
}

func TestOldClaimsWork(t *testing.T) {
	playRooms(t, func(s *apptest.Server, k roomKeys) {
		for _, name := range []string{"gala", "raffle", "rehearsal", "latest erased"} {
			r := k.Rooms[name]
			for _, claim := range r.Claims {
				path := "/api/matches/" + claim.Match
				seat, left := r.Seats[claim.Seat+", before"]
				if !left || claim.Match != r.Matches[0] {
					seat = r.Seats[claim.Seat]
				}
				s.Post(path+"/check-claim", r.Token, obj{"code": claim.Code}).OK(seat.PlayerID, `"claimed":true`)
				s.Post(path+"/claim", seat.Token, nil).OK(claim.Code)
			}
		}
		raffle := k.Rooms["raffle"]
		s.Post(raffle.in(1, "/claim"), raffle.Seats["Tess"].Token, nil).OK("https://example.org/bike")
		s.Post(raffle.in(1, "/claim"), raffle.Seats["Tess again"].Token, nil).OK("HELMET-2")
		s.Post(raffle.in(2, "/claim"), raffle.Seats["Uma"].Token, nil).OK("BELL-1")
		gala := k.Rooms["gala"]
		s.Post(gala.in(1, "/claim"), gala.Seats["Rita"].Token, nil).OK("Mug")
	})
}

func TestOldMatchesAreInTheirRoomsTable(t *testing.T) {
	playRooms(t, func(s *apptest.Server, k roomKeys) {
		for name, r := range k.Rooms {
			finished := 0
			for number := range r.Matches {
				view := s.Get(r.in(number+1, ""), r.Token).Body
				if strings.Contains(view, `"phase":"finished"`) && !strings.Contains(view, `"rehearsal":true`) {
					finished++
				}
			}
			if table := apptest.Decode[struct{ Matches int }](s.Get(r.api("/table"), r.Token)); table.Matches != finished {
				s.T.Errorf("the table of %s has %d of its %d matches", name, table.Matches, finished)
			}
		}
		raffle := k.Rooms["raffle"]
		s.Get(raffle.in(len(raffle.Matches), ""), raffle.Seats["Uma"].Token).OK(`"record":{`, `"prizes":1`)
	})
}

func TestOldTokensAndCookiesWork(t *testing.T) {
	playRooms(t, func(s *apptest.Server, k roomKeys) {
		r := k.Rooms["gala"]
		for number := 1; number <= len(r.Matches); number++ {
			s.Get(r.in(number, "/players"), r.Retired["host"]).Is(http.StatusUnauthorized)
			s.Get(r.in(number, "/players"), r.Retired["moderator"]).Is(http.StatusUnauthorized)
		}
		s.Post(r.api("/pause"), r.Crew["stage"], nil).OK()
		s.Post(r.api("/resume"), "", nil, "Cookie", r.Cookies["host"]).OK()
		s.Get(r.api("/players"), "", "Cookie", r.Cookies["moderator"]).OK("Rita")
		s.Get(r.api(""), "", "Cookie", r.Cookies["screen"]).OK(r.Code)
		for _, link := range []string{r.Links["control"], r.Links["moderator"], r.Screen} {
			if s.Get(link, "").Is(http.StatusSeeOther).Header.Get("Set-Cookie") == "" {
				t.Errorf("%s signs nobody in", link)
			}
		}
		r = k.Rooms["rehearsal"]
		s.Get(r.api(""), "", "Cookie", r.Cookies["Cookie"]).OK(`"you"`, `"name":"Cookie"`)
		s.Post("/api/democracy/vote", k.Voters[1], obj{"shape": "rock", "day": 4}).OK()
	})
}

func TestAParkedLobbyStartsOnTime(t *testing.T) {
	playRooms(t, func(s *apptest.Server, k roomKeys) {
		r := k.Rooms["parked"]
		r.Seats["Ticket"] = apptest.Decode[apptest.Seat](s.Post(r.Links["unused"], "", obj{"name": "Ticket"}))
		start := apptest.Decode[struct{ StartingTime time.Time }](s.Get(r.api(""), "")).StartingTime
		s.Advance(start.Sub(s.Options.Now()))
		r.winDucks(s, "Early", "Ticket")
		s.Post(r.api("/claim"), r.Seats["Early"].Token, nil).OK("HAMPER-1")
	})
}

func TestAnImportThatWasCutShortIsWhole(t *testing.T) {
	playRooms(t, func(s *apptest.Server, k roomKeys) {
		r := k.Rooms["import"]
		s.Get(r.api("/guests?limit=1"), r.Token).OK(`"listed":1100`)
		for _, number := range []string{"1", "513", "1100"} {
			name := "Delegate " + number
			s.Post(r.JoinAll, "", obj{"reference": "B" + number, "name": name}).OK(name)
		}
	})
}

// withSignIn sets up the providers that sealed the folder's cookies. Using a cookie calls none of them.
func withSignIn(o *app.Options) {
	o.SignIn.Issuer = "https://id.example.org"
	o.SignIn.OIDC.ID = "parlor-client"
	o.SignIn.OIDC.Secret = "the-clients-secret"
	o.SignIn.Twitch = o.SignIn.OIDC
	o.SignIn.Discord = o.SignIn.OIDC
	o.SignIn.Transport = http.NewFileTransportFS(fstest.MapFS{})
}

func TestIdentitiesKeepTheirSeats(t *testing.T) {
	playRooms(t, func(s *apptest.Server, k roomKeys) {
		r := k.Rooms["members"]
		s.Post(r.JoinAll, "", obj{"name": "Eve"}).Is(http.StatusUnauthorized)
		s.Post(r.JoinAll, "", obj{}, "Cookie", r.Cookies["Mistaken"]).Is(http.StatusForbidden)
		for _, name := range []string{"Olga", "Twyla", "Dirk"} {
			reply := s.Post(r.JoinAll, "", obj{}, "Cookie", r.Cookies[name]).OK(r.Seats[name].PlayerID)
			r.Seats[name] = apptest.Decode[apptest.Seat](reply)
		}
		s.Post(r.api("/start"), r.Token, nil).OK()
		r.winDucks(s, "Twyla", "Olga", "Dirk")
	})
}

func TestErasedTextsStayGone(t *testing.T) {
	playRooms(t, func(s *apptest.Server, k roomKeys) {
		const kept = "Alder Stayer"
		found := apptest.TextsOnDisk(t, s.Options.Data, slices.Concat(k.Erased, k.LeftBehind, []string{kept})...)
		if !slices.Equal(found, []string{kept}) {
			t.Errorf("the folder has %q, and should have only %q", found, kept)
		}
	})
}

func TestAnErasureReachesBothOldSeatsOfAPerson(t *testing.T) {
	playRooms(t, func(s *apptest.Server, k roomKeys) {
		for _, twins := range []struct{ room, seat, name string }{{"raffle", "Tess again", "Tess"}, {"members", "Twyla", "Twyla"}} {
			r := k.Rooms[twins.room]
			if len(apptest.TextsOnDisk(t, s.Options.Data, twins.name)) == 0 {
				t.Fatalf("the folder does not have %s", twins.name)
			}
			s.Post(r.api("/erase"), r.Token, obj{"playerId": r.Seats[twins.seat].PlayerID}).OK()
			apptest.Eventually(t, twins.name+" to go", func() bool { return len(apptest.TextsOnDisk(t, s.Options.Data, twins.name)) == 0 })
		}
	})
}
