package golden_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
)

const (
	prizeLink   = "https://example.org/cup"
	prizeSecret = "KEY-1234"
	joinKey     = "the-key-of-a-join-that-is-repeated"
)

// gameKeys is what the people in a folder of TestMakeGoldenFolder still hold.
type gameKeys struct {
	StoppedAt time.Time
	// Won, Erased, Running and Lobby are matches of Ducks.
	Won, Erased, Running, Lobby apptest.Match
	WonSeats, RunningSeats      []apptest.Seat
	LobbySeat                   apptest.Seat
	// Judged is a finished match of Undercover, and Rematch the one that follows it.
	Judged  apptest.Match
	Rematch string
	Friends map[string]string
	Voters  []string
	Analyst string
	Options *optionKeys
}

// optionKeys is what people hold of the games' options. Folders of format 1 have none.
type optionKeys struct {
	// Show is a match of Ducks that waits for a cue, and White one of Undercover that waits for a guess.
	Show, White      apptest.Match
	Guests           []apptest.Seat
	Stage, Invite    string
	MrWhite, TheWord string
	// PrizesHeld is set by builds that hold a prize back from a guest who typed their reference.
	PrizesHeld bool
	// LongList is set if the lobby has longList(2), which is stored in a group.
	LongList bool
}

const byBadge = "?reference=Badge&name=Name"

// longList has the guests from one number up to 120.
func longList(from int) string {
	list := "Badge,Name\n"
	for n := from; n <= 120; n++ {
		list += fmt.Sprintf("B%03d,Guest %03[1]d\n", n)
	}
	return list
}

func joinAsGuest(s *apptest.Server, m apptest.Match, reference string) apptest.Response {
	names := map[string]string{"1": "Ida", "2": "Jo", "3": "Kim"}
	link, _ := url.Parse(m.JoinAll)
	return s.Post(link.RequestURI(), "", obj{"reference": reference, "name": names[reference]})
}

func TestGamesPlayOn(t *testing.T) {
	t.Parallel()
	eachFolder(t, func(t *testing.T, f folder) {
		if f == roomsFolder {
			t.Skip("it has tests of its own")
		}
		k := readKeys[gameKeys](t, f)
		s := f.serve(t)
		verifyServed(t, s)
		const count = "SELECT (SELECT count(*) FROM matches) || ' matches, ' || count(*) || ' days' FROM days"
		s.Post("/api/stats/sql", k.Analyst, obj{"sql": count}).OK("3 matches, 7 days")
		k.goOnWithDucks(s)
		k.goOnWithUndercover(s)
		k.goOnWithOptions(s)
		k.goOnWithDemocracy(s)
		verifyServed(t, s)
	})
}

func (k *gameKeys) goOnWithDucks(s *apptest.Server) {
	s.Get(k.Won.API(""), k.WonSeats[1].Token).OK(`"name":"Café final"`, `"phase":"finished"`, `"name":"Zoë"`, `"name":"小明"`, `"rank":2`)
	s.Get(k.Won.API("/standings"), k.Won.Token).OK(`"name":"Kind"`, `"claimed":true`).Lacks("Rude", "Spam")
	s.Get(k.Won.API("/events"), k.Won.Token).OK("RoundClosed")
	s.Post(k.Won.API("/claim"), k.WonSeats[0].Token, nil).OK(prizeLink)
	s.Get(k.Erased.API(""), k.Erased.Token).OK(`"phase":"finished"`, `"erased":true`).Lacks("Forget me", "Ada")

	s.Get(k.Running.API(""), k.RunningSeats[1].Token).OK(`"phase":"choosing"`, `"round":2`, `"alive":2`, `"name":"Alex 2"`, `"choice":"paper"`)
	s.Get(k.Running.API(""), k.RunningSeats[2].Token).OK(`"status":"ghost"`, `"choice":"duck"`)
	s.PlayRound(k.Running, 2, k.RunningSeats, "rock")
	s.Get(k.Running.API(""), k.RunningSeats[1].Token).OK(`"status":"winner"`)

	link, _ := url.Parse(k.Lobby.JoinAll)
	s.Post(link.RequestURI(), "", obj{"name": "Early"}, "Idempotency-Key", joinKey).OK(k.LobbySeat.Token)
	s.Post(link.RequestURI(), "", obj{"name": "Later"}).OK()
	s.Post(k.Lobby.API("/recover"), "", obj{"code": k.LobbySeat.RecoveryCode}).OK(k.LobbySeat.PlayerID)
	s.Get(k.Lobby.API(""), k.Lobby.Token).OK(`"phase":"lobby"`, `"players":2`, "Bring a phone", k.Lobby.Code)
}

func (k *gameKeys) goOnWithUndercover(s *apptest.Server) {
	s.Get(k.Judged.API(""), "").OK(`"winner":"normal"`, `"normal":"tea"`, `"undercover":"coffee"`, "hint-4", k.Rematch)
	r := &apptest.UndercoverRoom{Client: s.Client, Match: k.Judged, Tokens: k.Friends}
	r.ID = k.Rematch
	s.Get(r.API(""), "").OK(`"phase":"voting"`, `"number":2`, `"voted":true`, `"score":1`).Lacks("violin", "cello")
	s.Get(r.API(""), r.Token).OK(`"normal":"violin"`)
	out := r.View("").Order[1]
	want := map[string]string{"violin": "undercover", "cello": "normal"}[r.Words()[out]]
	r.VoteOut(out)
	s.Get(r.API(""), "").OK(`"phase":"finished"`, `"winner":"`+want+`"`)
}

func (k *gameKeys) goOnWithDemocracy(s *apptest.Server) {
	s.Get("/api/account", k.Voters[0]).OK(`"username":"Ann"`, "ann@example.org")
	s.Get("/api/account", k.Voters[3]).Is(http.StatusUnauthorized)
	s.Get("/api/democracy", k.Voters[0]).OK(`"season":2`, `"day":8`, `"points":5,"vote":"scissors"`, `"streak":8`)
	bob := apptest.Decode[struct{ Token string }](s.Post("/api/login", "", obj{"username": "bob", "password": apptest.VoterPassword})).Token
	s.PlayDay([]string{bob}, "scissors")
	s.Get("/api/democracy", bob).OK(`"day":9`, `"points":6,"vote":null`)
}

func (k *gameKeys) goOnWithOptions(s *apptest.Server) {
	o := k.Options
	if o == nil {
		return
	}
	s.Get("/screen/"+o.Show.ID, "").OK(`lang="es"`, "By Example")
	joinAsGuest(s, o.Show, "1").Is(http.StatusConflict)
	s.Get(o.Show.API("/guests"), o.Show.Token).OK(`"listed":4,"in":3`, "Lu")
	s.Post(o.Show.API("/next"), o.Stage, obj{"round": 2}).OK()
	s.Post(o.Show.API("/finish"), o.Stage, nil).OK()
	s.Get(o.Show.API(""), "").OK(`"decidedBy":"draw"`)
	if o.PrizesHeld {
		claim := s.Post(o.Show.API("/claim"), o.Guests[0].Token, nil).OK().Lacks(prizeSecret)
		code := apptest.Decode[struct{ Code string }](claim).Code
		s.Post(o.Show.API("/check-claim"), o.Show.Token, obj{"code": code, "release": true}).OK()
	}
	s.Post(o.Show.API("/claim"), o.Guests[0].Token, nil).OK(prizeSecret)

	s.Post(o.White.API("/guess"), o.MrWhite, obj{"text": o.TheWord}).OK()
	s.Get(o.White.API(""), "").OK(`"winner":"white"`)

	s.Get("/api/invites", apptest.AdminToken).OK(o.Invite)
	s.Get(k.Lobby.API("/webhooks"), k.Lobby.Token).OK(`"format":"slack"`)
	if o.LongList {
		guests := k.Lobby.API("/guests?limit=200")
		s.Get(guests, k.Lobby.Token).OK(`"listed":119`, "Guest 002", "Guest 120").Lacks("Guest 001")
		s.Post(k.Lobby.API("/guests"+byBadge+"&replace=true"), k.Lobby.Token, longList(3)).OK()
		s.Get(guests, k.Lobby.Token).OK(`"listed":118`, "Guest 003").Lacks("Guest 002")
	}
}
