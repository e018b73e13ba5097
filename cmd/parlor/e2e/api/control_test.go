package api_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"rsc.io/qr"

	"parlor/cmd/parlor/internal/apptest"
)

func TestRemovingALinksPlayersSaysHowMany(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	seats := s.Join(m, "Ada", "Bo", "Cy", "Dee")
	s.Post(m.API("/leave"), seats[3].Token, nil).OK()
	const ends = "this ends the game"
	s.Get("/control/"+m.ID, m.Token).OK("Remove all from this link (3)", "People affected: 3.").Lacks(ends)
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.Get("/moderator/"+m.ID, s.NewCrew(m, "moderator").Token).OK("People affected: 3.", ends)
}

func TestTheControlPageOffersOnlyWhatWouldWork(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "resultSeconds": 0})
	seats := s.Join(m, "Bo", "Cy")
	s.Post(m.API("/guests?reference=Badge&name=Name"), m.Token, "Badge,Name\nONE,Ada\n").OK()
	s.Post(m.API("/entry"), m.Token, obj{"mode": "guests"}).OK()
	s.Post(m.JoinAll, "", obj{"reference": "ONE", "name": "Ada"}).OK()
	page := "/control/" + m.ID
	s.Get(page, m.Token).OK("Free the seat", ">Reissue<", "1 of 1")

	s.Post(m.API("/guests/free"), m.Token, obj{"reference": "ONE"}).OK()
	s.Post(m.API("/lock"), m.Token, nil).OK()
	s.Get(page, m.Token).OK("0 of 1").Lacks("Restore", "Play too")

	s.PlayOneRound(m, seats...)
	s.Get(page, m.Token).OK("/guests/erase", "/rename").Lacks("Free the seat", ">Reissue<", "/lock")
	s.Post(m.API("/erase"), m.Token, obj{"room": true}).OK()
	s.Get(page, m.Token).OK().Lacks("/rename", "/remove", "/restore")
}

func TestPlaceholdersAreInTheReadersLanguage(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "resultSeconds": 0})
	s.PlayOneRound(m, s.Join(m, "Player 7", "Bo")...)
	s.Get("/control/"+m.ID, m.Token, "Accept-Language", "de").OK("Player 7").Lacks("Spieler 7")

	s.Advance(2 * time.Hour)
	s.Get("/screen/"+m.ID+"?lang=de", "").OK("Spieler 1", "Gelöschtes Spiel").Lacks("Player 1", "Erased game")
	s.Get(m.API(""), "", "Accept-Language", "de").OK("Player 1")
}

func TestTheQRCodeDownloadsWithTheShortestLink(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	want, err := qr.Encode(s.URL+"/join/"+m.Code, qr.M)
	if err != nil {
		t.Fatal(err)
	}
	want.Scale = 40
	if got := s.Get(m.API("/qr.png"), m.Token).OK(); !bytes.Equal([]byte(got.Body), want.PNG()) {
		t.Error("the picture is not that of the short link")
	}
	const quietZones = 8
	for _, page := range []string{"/control/", "/screen/"} {
		s.Get(page+m.ID, m.Token).OK(fmt.Sprintf(`viewBox="0 0 %[1]d %[1]d"`, want.Size+quietZones))
	}
}

func TestABrandedJoinPageHasNoSiteMenu(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	s.Get(m.JoinAll, "").OK(`href="/admin"`)
	s.Post(m.API("/branding"), m.Token, obj{"sponsor": "Prizes by Example"}).OK()
	s.Get(m.JoinAll, "").OK("Prizes by Example", `href="/privacy"`).Lacks(`href="/admin"`)
}

func TestTheRosterIsPagedToItsEnd(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	s.Join(m, strings.Fields("First "+strings.Repeat("Alex ", 49))...)
	s.Get("/control/"+m.ID, m.Token).OK("offset=25#players").Lacks("First")
	s.Get("/control/"+m.ID+"?offset=25", m.Token).OK("First").Lacks("offset=50#players")
}

func TestARefusedPlanMakesNoMatch(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.PlayDuel("Day 1")
	s.Post(m.API("/rematch"), m.Token, obj{"name": "Day 2", "prizes": obj{"1": obj{"name": ""}}}).Is(400, "prizes.1.name")
	s.Get(m.API(""), m.Token).OK().Lacks(`"next"`)

	plan := obj{"prizes": obj{"1": obj{"name": "Game", "secret": "KEY-1"}}}
	next := apptest.Decode[struct{ Next string }](s.Post(m.API("/rematch"), m.Token, plan).OK()).Next
	s.Get("/api/matches/"+next, "").OK("Game").Lacks("KEY-1")
	s.Get("/control/"+next, m.Token).OK("KEY-1").Lacks("Set up the next game")
}
