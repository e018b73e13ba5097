package api_test

import (
	"net/http"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain/ducks"
)

// heldPrize is a prize that Ada has won and claimed from a seat that she took by typing.
type heldPrize struct {
	apptest.Match
	ada    apptest.Seat
	bo     apptest.Seat
	ticket string
	code   string
}

func winByTyping(s *apptest.Server) heldPrize {
	prize := obj{"name": "Game", "link": "https://example.org/KEY-LINK", "secret": "KEY-ONE"}
	m := s.NewMatch(obj{"name": "Draw", "resultSeconds": 0, "prizes": obj{"1": prize}})
	s.Post(m.API("/guests?reference=Badge&name=Name"), m.Token, "Badge,Name\nONE,Ada\nTWO,Bo\n").OK()
	s.Post(m.API("/entry"), m.Token, obj{"mode": "guests"}).OK()
	p := heldPrize{Match: m, ticket: ticketFor(s, m, obj{"reference": "ONE"})}
	p.ada = joinBy(s, m.JoinAll, "", obj{"reference": "ONE", "name": "Ada"})
	p.bo = joinBy(s, ticketFor(s, m, obj{"reference": "TWO"}), "", obj{})
	s.PlayOneRound(m, p.ada, p.bo)
	p.code = apptest.Decode[ducks.Award](s.Post(m.API("/claim"), p.ada.Token, nil).OK(`"held":true`).Lacks("KEY-")).Code
	return p
}

func TestTheHostReleasesThePrizeOfATypedSeat(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	p := winByTyping(s)
	release := obj{"code": p.code, "release": true}
	s.Post(p.API("/check-claim"), p.Token, obj{"code": p.code}).OK(`"held":true`)
	s.Post(p.API("/check-claim"), s.NewCrew(p.Match, "moderator").Token, release).Is(http.StatusForbidden)
	p.ada = apptest.Decode[apptest.Seat](s.Post(p.API("/recover"), "", obj{"code": p.ada.RecoveryCode}))
	s.Restart()
	s.Get("/play/"+p.ID, p.ada.Token).OK(p.code).Lacks("KEY-")

	for range 2 {
		s.Post(p.API("/check-claim"), p.Token, release).OK("Ada").Lacks("held")
	}
	s.Post(p.API("/claim"), p.ada.Token, nil).OK("KEY-ONE", "KEY-LINK", p.code)
	s.Post(p.API("/pass-prize"), p.Token, obj{"playerId": p.ada.PlayerID}).Is(http.StatusConflict)
	s.Get("/replay/"+p.ID, p.Token).OK("releases")

	next := s.Rematch(p.Match)
	s.Post(next.API("/leave"), p.ada.Token, nil).OK()
	eve := joinBy(s, p.JoinAll, "", obj{"reference": "ONE", "name": "Ada"})
	s.Post(p.API("/claim"), eve.Token, nil).Is(http.StatusForbidden)
	s.Get("/play/"+p.ID, eve.Token).OK().Lacks("KEY-")
	s.Verify()
}

func TestTheTicketLinkOpensThePrizeOfATypedSeat(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	p := winByTyping(s)
	s.Get(p.ticket, "").OK(`id="moves"`)
	s.Post(p.API("/claim"), p.ada.Token, nil).OK().Lacks("KEY-")
	ada := joinBy(s, p.ticket, "", obj{})
	s.Post(p.API("/claim"), ada.Token, nil).OK("KEY-ONE")
	s.Post(p.API("/claim"), p.ada.Token, nil).Is(http.StatusUnauthorized)
	s.Post(p.API("/pass-prize"), p.Token, obj{"playerId": ada.PlayerID}).Is(http.StatusConflict)
	s.Verify()
}

func TestAHeldPrizeCanBePassedOn(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	p := winByTyping(s)
	s.Post(p.API("/pass-prize"), p.Token, obj{"playerId": p.ada.PlayerID}).OK()
	s.Post(p.API("/check-claim"), p.Token, obj{"code": p.code, "release": true}).Is(http.StatusNotFound)
	ada := joinBy(s, p.ticket, "", obj{})
	s.Post(p.API("/claim"), ada.Token, nil).Is(http.StatusGone)
	s.Get("/play/"+p.ID, ada.Token).OK().Lacks("KEY-")
	s.Post(p.API("/claim"), p.bo.Token, nil).OK("KEY-ONE")
	s.Verify()
}

func TestAnotherTicketOpensNoPrizeOfAFreedSeat(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	p := winByTyping(s)
	s.Rematch(p.Match)
	s.Post(p.API("/guests/free"), p.Token, obj{"reference": "ONE"}).OK()
	s.Post(p.API("/guests?reference=Badge&name=Name"), p.Token, "Badge,Name\nTHREE,Eve\n").OK()
	own := ticketFor(s, p.Match, obj{"reference": "THREE"})
	eve := p.ada
	for range 2 {
		eve = joinBy(s, own, eve.Token, obj{})
		s.Post(p.API("/claim"), eve.Token, nil).OK(`"held":true`).Lacks("KEY-")
	}
	s.Verify()
}
