package api_test

import (
	"net/http"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain/ducks"
)

func newDraw(s *apptest.Server) apptest.Match {
	s.T.Helper()
	prizes := obj{"1": obj{"name": "Laptop"}, "2": obj{"name": "Mug"}, "3": obj{"name": "Pen"}}
	return s.NewMatch(obj{"name": "Draw", "resultSeconds": 0, "prizes": prizes})
}

// joinBy takes a seat by a link, from a browser that may hold a token.
func joinBy(s *apptest.Server, link, token string, body obj) apptest.Seat {
	s.T.Helper()
	return apptest.Decode[apptest.Seat](s.Post(link, token, body))
}

func ticketFor(s *apptest.Server, m apptest.Match, body obj) string {
	s.T.Helper()
	return apptest.Decode[madeLinks](s.Post(m.API("/links"), m.Token, body)).Links[0].URL
}

func standingsOf(s *apptest.Server, m apptest.Match) []ducks.Standing {
	s.T.Helper()
	return apptest.Decode[ducks.Standings](s.Get(m.API("/standings"), m.Token)).Standings
}

func requireSamePerson(t *testing.T, before, after apptest.Seat) {
	t.Helper()
	if after.PlayerID != before.PlayerID || after.Name != before.Name {
		t.Fatalf("%s (%s) has become %s (%s)", before.Name, before.PlayerID, after.Name, after.PlayerID)
	}
}

func TestErasingAGuestWhoWentReachesTheMatchThatTheyWon(t *testing.T) {
	t.Parallel()
	ada := obj{"reference": "BADGE-ONE", "name": "Ada Quillfeather"}
	for name, goAndReturn := range map[string]func(*apptest.Server, apptest.Match, apptest.Seat){
		"left": func(s *apptest.Server, m apptest.Match, seat apptest.Seat) {
			s.Post(m.API("/leave"), seat.Token, nil).OK()
		},
		"freed": func(s *apptest.Server, m apptest.Match, _ apptest.Seat) {
			s.Post(m.API("/guests/free"), m.Token, obj{"reference": "BADGE-ONE"}).OK()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := apptest.NewServer(t)
			m := guestMatch(s)
			winner := joinBy(s, m.JoinAll, "", ada)
			s.PlayOneRound(m, winner, joinBy(s, m.JoinAll, "", obj{"reference": "BADGE-TWO", "name": "Bo Marblewick"}))
			next := s.Rematch(m)
			goAndReturn(s, next, winner)
			again := joinBy(s, m.JoinAll, "", ada)

			s.RequireErasure(func() { s.Post(next.API("/erase"), m.Token, obj{"playerId": again.PlayerID}).OK(next.ID) }, "Quillfeather", "BADGE-ONE")
			s.Get(m.API(""), "").OK(`"name":"Player 1"`).Lacks("Ada")
			s.Get(m.API("/guests"), m.Token).OK(`"listed":2`).Lacks("BADGE-ONE")
			s.Verify()
		})
	}
}

func TestARestoredPlayerIsListedOnce(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := newDraw(s)
	seats := s.Join(m, "Rita", "Bo")
	rita := obj{"playerId": seats[0].PlayerID}
	s.Post(m.API("/remove"), m.Token, rita).OK()
	s.Post(m.API("/restore"), m.Token, rita).OK()
	s.Get(m.API("/players"), m.Token).OK(`"total":2`).Lacks("removed")
	page := s.Get("/replay/"+m.ID, m.Token).OK(">Rita</option>").Lacks("Player 3").Body
	if listed := strings.Count(page, `<option value="`+seats[0].PlayerID); listed != 1 {
		t.Errorf("the erase list has Rita %d times", listed)
	}
}

func TestSomeoneWhoLeftAndCameBackHasOneNameAndOneStory(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := newDraw(s)
	s.Post(m.API("/guests?reference=Badge&name=Name"), m.Token, "Badge,Name\nONE,Ada\nTWO,Ada\n").OK()
	s.Post(m.API("/entry"), m.Token, obj{"mode": "guests"}).OK()
	first := joinBy(s, m.JoinAll, "", obj{"reference": "ONE", "name": "Ada"})
	second := joinBy(s, m.JoinAll, "", obj{"reference": "TWO", "name": "Ada"})
	s.Post(m.API("/leave"), second.Token, nil).OK()
	again := joinBy(s, m.JoinAll, "", obj{"reference": "TWO", "name": "Ada"})
	requireSamePerson(t, apptest.Seat{PlayerID: second.PlayerID, Name: "Ada 2"}, again)

	s.PlayOneRound(m, again, first)
	s.Get("/replay/"+m.ID+"?search=Ada+2", m.Token).OK("Ada 2 was the last one standing, and won.")
	s.Get(m.API("/story?playerId="+second.PlayerID), m.Token).OK(`"fate":"Ada 2 was the last one standing`, `"rank":1`).Lacks(`"removed"`)
	s.Verify()
}

func TestAReissuedTicketMovesItsSeatAndWinsOnePrize(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := newDraw(s)
	lost := ticketFor(s, m, obj{"reference": "T-1"})
	ada := joinBy(s, lost, "", obj{"name": "Ada"})
	reissued := ticketFor(s, m, obj{"reference": "T-1", "reissue": true})
	s.Get(reissued, "").OK(`id="moves"`, "Ada")
	moved := joinBy(s, reissued, "", obj{"name": "Ada again"})
	requireSamePerson(t, ada, moved)
	s.Post(reissued, "", obj{"name": "Eve"}).Is(http.StatusGone)
	s.Get(m.API(""), ada.Token).OK(`"players":1`).Lacks(`"you"`)
	s.Get(m.API("/links.csv"), m.Token).OK("T-1,,1,1,true", "T-1,"+reissued).Lacks(lost)

	s.PlayOneRound(m, moved, s.Join(m, "Bo")[0])
	if ranked := standingsOf(s, m); len(ranked) != 2 || ranked[0].PlayerID != ada.PlayerID || ranked[1].Name != "Bo" {
		t.Errorf("the standings are %+v", ranked)
	}
	s.Verify()
}

func TestEmailAddressesAsReferencesIgnoreCase(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := newDraw(s)
	if ticketFor(s, m, obj{"reference": "Ada@Example.com"}) != ticketFor(s, m, obj{"reference": "ada@example.COM"}) {
		t.Error("one address has two tickets")
	}
	if ticketFor(s, m, obj{"reference": "aB3"}) == ticketFor(s, m, obj{"reference": "Ab3"}) {
		t.Error("two ticket numbers have one ticket")
	}
}

func TestARemovedPlayerStaysOutUntilRestored(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := newDraw(s)
	seats := s.Join(m, "Ada", "Bo", "Rude")
	rude := seats[2]
	s.Post(m.API("/remove"), m.Token, obj{"playerId": rude.PlayerID}).OK()
	s.Get(m.JoinAll, rude.Token).Is(http.StatusSeeOther)
	s.PlayOneRound(m, seats[:2]...)
	next := s.Rematch(m)

	s.Post("/join/"+m.Code, rude.Token, obj{"name": "Nice"}).Is(http.StatusForbidden, "removed")
	s.Get("/join/"+m.Code, rude.Token).Is(http.StatusForbidden, "The host has removed you").Lacks(`name="name"`)
	s.Post(next.API("/start"), m.Token, nil).OK()
	s.Get("/control/"+next.ID, m.Token).OK(`id="restore-` + rude.PlayerID)
	s.Post(m.API("/restore"), m.Token, obj{"playerId": rude.PlayerID}).OK()
	s.Get(next.API(""), rude.Token).OK(`"players":3`, `"status":"ghost"`)
	s.Get(m.API(""), rude.Token).OK(`"players":2`, `"status":"removed"`)
	s.Verify()
}

func TestARemovalAfterTheFinishLeavesTheStandingsAlone(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := newDraw(s)
	seats := s.Join(m, "Ada", "Bo", "Cy")
	s.PlayOneRound(m, seats...)
	before := s.Get(m.API("/standings"), m.Token).OK().Body
	s.Get("/control/"+m.ID, m.Token).OK(m.API("/remove"))
	s.Post(m.API("/remove"), m.Token, obj{"playerId": seats[0].PlayerID}).OK()
	s.Get(m.API("/standings"), m.Token).OK(before)

	next := s.Rematch(m)
	s.Get(next.API(""), seats[0].Token).OK(`"players":2`).Lacks(`"you"`)
	s.Post(m.JoinAll, seats[0].Token, obj{"name": "Ada"}).Is(http.StatusForbidden)
	s.Get(m.API("/standings"), m.Token).OK(before)
	s.Post(m.API("/claim"), seats[0].Token, nil).OK("Laptop")
	s.Verify()
}

func TestAModeratorAddedAfterARematchChecksTheLastClaims(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := newDraw(s)
	seats := s.Join(m, "Ada", "Bo")
	s.PlayOneRound(m, seats...)
	claim := apptest.Decode[ducks.Award](s.Post(m.API("/claim"), seats[0].Token, nil))
	next := s.Rematch(m)
	moderator := s.NewCrew(next, "moderator")
	s.Get("/moderator/"+next.ID, moderator.Token).OK("/moderator/" + m.ID + "?past=1")
	s.Get("/moderator/"+m.ID+"?past=1", moderator.Token).OK(m.API("/check-claim"))
	s.Post(m.API("/check-claim"), moderator.Token, obj{"code": claim.Code}).OK("Ada", "Laptop")
}

func TestOnlyThoseWhoPlayedAreOfferedTheLastGame(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := newDraw(s)
	ada := s.Join(m, "Ada")[0]
	next := rematchOf(s, m)
	s.Get(next.API(""), ada.Token).OK(`"playedBefore":true`)
	s.Get(next.API(""), s.Join(next, "Newcomer")[0].Token).OK(`"you"`).Lacks("playedBefore")

	m = s.NewJudgedUndercover()
	ada = s.Join(m, "Ada")[0]
	next = rematchOf(s, m)
	s.Get("/play/"+next.ID, ada.Token).OK(`id="last-game"`)
	s.Get("/play/"+next.ID, s.Join(next, "Newcomer")[0].Token).OK("Newcomer").Lacks(`id="last-game"`)
}

func TestSomeoneWhoComesBackToUndercoverWaitsAtTheTable(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	r := s.NewUndercover(6, obj{"spoken": true}).AsHost("/start", nil)
	normal, _ := r.Sides()
	back := normal[0]
	word := r.Words()[back]
	r.AsHost("/remove", obj{"playerId": back}).AsHost("/restore", obj{"playerId": back})
	s.Get(r.API(""), r.Tokens[back]).OK(`"status":"waiting"`)
	page := s.Get("/play/"+r.ID, r.Tokens[back]).OK("sit out until the next game").Lacks(`id="open-vote"`, `id="word"`, ">"+word+"<")
	if places := strings.Count(page.Body, `id="seat-`+back); places != 1 {
		t.Errorf("they have %d places at the table", places)
	}
	s.Get("/screen/"+r.ID, r.Token).OK()
	s.Get("/control/"+r.ID, r.Token).OK()
	s.ReplayEverything(r.ID, r.Token).OK()
	s.Verify()
}

func TestTheOnePhoneAddsPlayersWhateverTheDoorAsks(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, func(o *app.Options) {
		o.SignIn.Twitch.ID = "id"
		o.SignIn.Twitch.Secret = "secret"
	})
	r := s.NewUndercover(1, obj{"onePhone": true})
	r.AsHost("/entry", obj{"mode": "guests"}).AsHost("/add-player", obj{"name": "Ada"})
	r.AsHost("/entry", obj{"mode": "signIn"}).AsHost("/add-player", obj{"name": "Bo"})
	r.AsHost("/lock", nil).AsHost("/add-player", obj{"name": "Cy"})
	joinAll := apptest.Decode[madeLinks](s.Get(r.API("/links"), r.Token)).Links[0]
	r.AsHost("/revoke", obj{"linkId": joinAll.ID}).AsHost("/add-player", obj{"name": "Di"})
	s.Get(r.API(""), "").OK(`"players":5`, "Ada", "Bo", "Cy", "Di")
	s.Verify()
}

func TestTypingADepartedGuestsReferenceGivesNoEarlierPrize(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "resultSeconds": 0, "prizes": obj{"1": obj{"name": "Game", "secret": "KEY-ONE"}}})
	s.Post(m.API("/guests?reference=Badge&name=Name"), m.Token, "Badge,Name\nONE,Ada\nTWO,Bo\n").OK()
	s.Post(m.API("/entry"), m.Token, obj{"mode": "guests"}).OK()
	ticket := ticketFor(s, m, obj{"reference": "ONE", "reissue": true})
	ada := joinBy(s, ticket, "", obj{})
	s.PlayOneRound(m, ada, joinBy(s, m.JoinAll, "", obj{"reference": "TWO", "name": "Bo"}))
	s.Post(m.API("/claim"), ada.Token, nil).OK("KEY-ONE")
	next := s.Rematch(m)
	s.Post(next.API("/leave"), ada.Token, nil).OK()

	eve := joinBy(s, m.JoinAll, "", obj{"reference": "ONE", "name": "Ada"})
	s.Restart()
	s.Post(m.API("/claim"), eve.Token, nil).Is(http.StatusForbidden, "ticket link").Lacks("KEY-ONE")
	s.Get("/play/"+m.ID, eve.Token).OK().Lacks("KEY-ONE")

	ada = joinBy(s, ticket, "", obj{})
	s.Post(m.API("/claim"), ada.Token, nil).OK("KEY-ONE")
	s.Verify()
}
