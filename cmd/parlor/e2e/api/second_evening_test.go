package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
)

type tableRow struct {
	PlayerID, Name                      string
	Place, Played, Wins, Prizes, Points int
}

type roomTable struct {
	Matches, Total int
	People         []tableRow
}

func tableOf(s *apptest.Server, m apptest.Match, token, query string) roomTable {
	s.T.Helper()
	return apptest.Decode[roomTable](s.Get(m.API("/table"+query), token).OK())
}

func nextMatch(s *apptest.Server, m apptest.Match, body obj) apptest.Match {
	s.T.Helper()
	m.ID = apptest.Decode[struct{ Next string }](s.Post(m.API("/rematch"), m.Token, body).OK()).Next
	return m
}

// winRound lets the first player beat the others in the open round.
func winRound(s *apptest.Server, m apptest.Match, seats ...apptest.Seat) {
	s.T.Helper()
	round := apptest.Decode[struct{ Round int }](s.Get(m.API(""), "")).Round
	for i, seat := range seats {
		choice := "rock"
		if i == 0 {
			choice = "paper"
		}
		s.Post(m.API("/choice"), seat.Token, obj{"round": round, "choice": choice}).OK()
	}
}

func TestTheNextMatchHasItsOwnDetails(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	for _, game := range []apptest.Driver{apptest.Ducks, apptest.Undercover} {
		played := game.Open(s.Client, obj{"name": "Day 1", "intro": "Welcome"})
		first := played.Match
		s.Post(first.API("/details"), first.Token, obj{"name": " "}).Is(http.StatusBadRequest)
		s.Post(first.API("/details"), first.Token, obj{"name": "Opening day"}).OK()
		s.Get(first.API(""), "").OK(`"name":"Opening day"`, `"intro":"Welcome"`)
		played.Start()
		s.Post(first.API("/details"), first.Token, obj{"name": "Too late"}).Is(http.StatusConflict)
		played.PlayToEnd()

		s.Post(first.API("/rematch"), played.Seats[1].Token, obj{"name": "Mine"}).Is(http.StatusForbidden)
		s.Post(first.API("/rematch"), first.Token, obj{"startingTime": "2020-01-01T00:00:00Z"}).Is(http.StatusBadRequest)
		start := s.Clock.Now().Add(72 * time.Hour).Format(time.RFC3339)
		second := nextMatch(s, first, obj{"name": "Day 2", "startingTime": start})
		s.Post(second.API("/details"), first.Token, obj{"intro": "Welcome back"}).OK()
		s.Restart()
		s.Get(second.API(""), "").OK(`"name":"Day 2"`, `"intro":"Welcome back"`, `"phase":"lobby"`, start)
		s.Get("/api/matches?search=opening", apptest.AdminToken).OK(first.ID, `"name":"Opening day"`).Lacks(second.ID)

		// Nobody has come by the starting time, so it waits for them.
		s.Advance(73 * time.Hour)
		s.Get(second.API(""), "").OK(`"phase":"lobby"`, `"players":0`)
		for _, seat := range played.Seats {
			s.Post(first.API("/here"), seat.Token, nil).OK()
		}
		s.Advance(10 * time.Second)
		s.Get(second.API(""), "").OK(`"round":1`)
		s.Post(second.API("/cancel"), first.Token, nil).OK()
		s.RequireErasure(func() {
			s.Post(first.API("/erase"), first.Token, nil).OK()
			s.Post(second.API("/erase"), first.Token, nil).OK()
		}, "Opening day", "Welcome back")
	}
	s.Verify()
}

func TestAbsenteesAreNoDucksAndHaveNoRank(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "resultSeconds": 0})
	seats := s.Join(m, "Ada", "Bo", "Cy", "Di")
	s.Post(m.API("/roll-call"), s.NewCrew(m, "stage").Token, nil).OK()
	s.Get(m.API(""), "").OK(`"players":0`, `"alive":0`, `"needsPlayers":2`, `"absent":4`)
	s.Post(m.API("/here"), seats[0].Token, nil).OK()
	eve := s.Join(m, "Eve")[0]
	s.Restart()
	s.Get(m.API(""), "").OK(`"players":2`)

	s.Post(m.API("/practice"), m.Token, nil).OK()
	winRound(s, m, seats[0], eve)
	s.Get(m.API(""), "").OK(`"duck":0`, `"timedOut":0`)

	s.Post(m.API("/start"), m.Token, nil).OK()
	s.Post(m.API("/roll-call"), m.Token, nil).Is(http.StatusConflict)
	s.Post(m.API("/here"), seats[1].Token, nil).OK(`"late":true`)
	s.Get(m.API(""), seats[1].Token).OK(`"players":3`, `"alive":2`, `"status":"ghost"`)
	s.Post(m.API("/remove"), m.Token, obj{"playerId": seats[3].PlayerID}).OK()
	winRound(s, m, seats[0], eve)
	s.Get(m.API(""), seats[2].Token).OK(`"phase":"finished"`, `"players":3`, `"ranked":2`, `"duck":0`, `"rank":null`)
	s.Get(m.API("/events"), m.Token).OK("A stage hand calls the roll.", "Ada is here.")

	// The call was for that match alone.
	s.Get(nextMatch(s, m, nil).API(""), "").OK(`"players":4`)
	s.Verify()
}

func TestAfterABreakOnlyTheLastHoursAnswersCount(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	played := apptest.Undercover.Open(s.Client, nil, "Ada", "Bo", "Cy", "Di", "Eve").Start()
	played.PlayToEnd()
	seats := played.Seats
	s.Advance(2 * time.Hour)
	m := nextMatch(s, played.Match, nil)
	s.Post(m.API("/start"), m.Token, nil).Is(http.StatusConflict)
	s.Post(m.API("/here"), seats[0].Token, nil).OK()
	s.Post(m.API("/here"), seats[1].Token, nil).OK()
	s.Advance(50 * time.Minute)
	for _, seat := range seats[1:4] {
		s.Post(m.API("/here"), seat.Token, nil).OK()
	}
	s.Get(m.API(""), "").OK(`"phase":"lobby"`, `"players":4`)
	s.Advance(11 * time.Minute)
	s.Get(m.API(""), "").OK(`"players":3`)
	s.Post(m.API("/start"), m.Token, nil).OK()
	for i, status := range []string{"waiting", "alive", "alive", "alive", "waiting"} {
		s.Get(m.API(""), seats[i].Token).OK(`"status":"` + status + `"`)
	}
	if table := tableOf(s, m, m.Token, ""); table.Matches != 1 || table.People[0].Wins != 1 || table.People[4].Played != 1 {
		t.Errorf("the table is %+v", table)
	}
	s.Verify()
}

func TestOnePrizeEachHoldsThroughPassingAndErasure(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	prizes := obj{"1": obj{"name": "Mug"}}
	first := s.NewMatch(obj{"name": "Draw", "resultSeconds": 0, "onePrizeEach": true, "prizes": prizes})
	seats := s.Join(first, "Ada", "Bo")
	ada := seats[0]
	bo := seats[1]
	play := func(m apptest.Match, seats ...apptest.Seat) {
		s.Post(m.API("/prizes"), m.Token, obj{"prizes": prizes}).OK()
		s.Post(m.API("/start"), m.Token, nil).OK()
		winRound(s, m, seats...)
	}
	play(first, ada, bo)
	s.Post(first.API("/erase"), first.Token, obj{"playerId": ada.PlayerID}).OK()
	second := nextMatch(s, first, nil)
	s.Restart()
	play(second, ada, bo)
	s.Get(second.API(""), ada.Token).OK(`"rank":1`, `"record":{"played":2,"wins":2,"prizes":1,"points":2}`)
	s.Post(second.API("/claim"), ada.Token, nil).Is(http.StatusForbidden)
	s.Get(second.API(""), bo.Token).OK(`"rank":2`, `"prize":"Mug"`)
	s.Post(first.API("/pass-prize"), first.Token, obj{"playerId": ada.PlayerID}).Is(http.StatusConflict)
	s.Post(second.API("/pass-prize"), first.Token, obj{"playerId": bo.PlayerID}).Is(http.StatusConflict)

	third := nextMatch(s, second, obj{"onePrizeEach": false})
	cy := s.Join(third, "Cy")[0]
	play(third, ada, bo, cy)
	s.Get(third.API(""), ada.Token).OK(`"prize":"Mug"`, `"prizes":2`)
	s.Post(third.API("/remove"), first.Token, obj{"playerId": bo.PlayerID}).OK()
	s.Post(third.API("/pass-prize"), first.Token, obj{"playerId": ada.PlayerID}).OK()
	s.Restart()
	table := tableOf(s, first, first.Token, "")
	want := tableRow{PlayerID: ada.PlayerID, Name: "Player 1", Place: 1, Played: 3, Wins: 3, Prizes: 1, Points: 3}
	if table.Matches != 3 || table.People[0] != want || table.People[1].Prizes+table.People[2].Prizes != 2 {
		t.Errorf("the table is %+v", table)
	}
	s.Verify()
}

func TestOnlyTheHostSeesTheWholeTable(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "resultSeconds": 0})
	var seats []apptest.Seat
	for i := range 13 {
		seats = append(seats, s.Join(m, fmt.Sprintf("Guest %c", 'A'+i))...)
	}
	last := seats[12]
	s.Get(m.API("/table"), last.Token).OK("Guest M").Lacks("Guest A")

	s.Post(m.API("/bots"), m.Token, obj{"count": 2}).OK()
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.Post(m.API("/finish"), m.Token, nil).OK()
	s.Get(m.API("/table"), m.Token).OK(`"matches":0`, `"total":13`).Lacks(`"played":1`)

	m = nextMatch(s, m, nil)
	s.Post(m.API("/start"), m.Token, nil).OK()
	winRound(s, m, append([]apptest.Seat{seats[5]}, slices.Delete(slices.Clone(seats), 5, 6)...)...)
	if own := tableOf(s, m, last.Token, ""); len(own.People) != 11 || own.People[0].Name != "Guest F" || own.People[10].Place != 2 {
		t.Errorf("a player sees %+v", own)
	}
	s.Get(m.API("/table?offset=11"), last.Token).OK(`"people":[]`)
	for _, token := range []string{tokenIn(m.Screen), s.NewCrew(m, "moderator").Token, seats[0].Token} {
		s.Get(m.API("/table?limit=100"), token).OK(`"total":10`).Lacks("Guest K", "Guest L", "Guest M")
	}
	if page := tableOf(s, m, m.Token, "?offset=11&limit=1"); page.Total != 13 || len(page.People) != 1 || page.People[0].PlayerID != seats[11].PlayerID {
		t.Errorf("the host sees %+v", page)
	}
	s.Get(m.API(""), "").OK().Lacks("record")
	s.Verify()
}
