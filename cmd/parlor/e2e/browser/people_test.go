package browser_test

import (
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestARemovedPlayersPageComesBackInALaterMatch(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	seats := s.Join(m, "Ada", "Bo")
	rita := browser.NewPhone(t).JoinAs(m.JoinAll, "Rita")
	id := ownID(rita)
	s.Post(m.API("/remove"), m.Token, obj{"playerId": id}).OK()
	rita.See("#detail", "The host has taken you out")
	s.PlayOneRound(m, seats...)
	second := s.Rematch(m)
	rita.Wait(`location.pathname.endsWith("`+second.ID+`")`).See("#my-name", "Watching")
	rita.Another().Open(m.JoinAll).See("main", "The host has removed you").Inspect("join-removed")
	s.PlayOneRound(second, seats...)
	third := s.Rematch(second)
	rita.Wait(`location.pathname.endsWith("` + third.ID + `")`)

	s.Post(third.API("/start"), m.Token, nil).OK()
	host := browser.NewPhone(t).Open(m.Control).Click("#crew summary").Inspect("control-earlier")
	host.Open(s.URL + "/control/" + third.ID).Click("#seat-" + id + " summary").Inspect("control-restore").Click("#restore-" + id + " button")
	rita.See("#my-name", "Rita").Wait(`game.dataset.status === "ghost" && !` + browser.Shown("#last-game"))
}

func TestAPageThatWasRemovedAfterTheFinishHasNoSeatInTheRematch(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	ada := s.Join(m, "Ada")
	rude := browser.NewPhone(t).JoinAs(m.JoinAll, "Rude")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.PlayRound(m, 1, ada, "paper")
	rude.Choose("rock").See("#headline", "You came 2nd")
	s.Post(m.API("/remove"), m.Token, obj{"playerId": ownID(rude)}).OK()
	next := s.Rematch(m)
	rude.See("#headline", "Starting soon").See("#my-name", "Watching")

	s.Post(next.API("/restore"), m.Token, obj{"playerId": ownID(rude)}).OK()
	rude.See("#headline", "You’re in!").Wait(browser.Shown("#last-game"))
	browser.NewPhone(t).JoinAs(m.JoinAll, "Newcomer").See("#headline", "You’re in!").Wait("!" + browser.Shown("#last-game"))
}

func TestARemovedUndercoverPageComesBackInALaterMatch(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewJudgedUndercover()
	rita := browser.NewPhone(t).JoinAs(m.JoinAll, "Rita")
	id := apptest.Decode[struct{ Players []apptest.Seat }](s.Get(m.API("/players"), m.Token)).Players[0].PlayerID
	s.Post(m.API("/remove"), m.Token, obj{"playerId": id}).OK()
	rita.See("#status", "You have no seat here")
	s.Post(m.API("/cancel"), m.Token, nil).OK()
	next := s.Rematch(m)
	rita.Wait(`location.pathname.endsWith("` + next.ID + `") && !me.innerText.includes("Rita")`)
	s.Post(m.API("/restore"), m.Token, obj{"playerId": id}).OK()
	rita.See("#me", "Rita").Wait(browser.Shown("#seat-tools"))
}

func TestAGhostOnASecondDeviceCanRecoverTheirSeat(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	ada := s.Join(m, "Ada", "Bo")[0]
	s.Post(m.API("/start"), m.Token, nil).OK()
	laptop := browser.NewPhone(t).JoinAs(m.JoinAll, "Ada").See("#my-name", "Ada 2").Inspect("ducks-latecomer")
	laptop.Click("#recover a").Fill("[name=code]", ada.RecoveryCode).Click("button.primary")
	laptop.Wait(`window.game?.dataset.status === "alive" && !document.getElementById("recover")`)
	s.Get(m.API(""), "").OK(`"players":2`)
}

func TestSomeoneWhoCameByTheCodeTakesTheirTicket(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	ada := browser.NewPhone(t).JoinAs(m.JoinAll, "Ada")
	ticket := apptest.Decode[struct{ Links []struct{ URL string } }](s.Post(m.API("/links"), m.Token, obj{"reference": "T-1"})).Links[0]
	ada.Open(ticket.URL).See("#keeps", "Ada").Inspect("join-keeps").Click("button.primary").See("#my-name", "Ada")
	s.Get(m.API("/players"), m.Token).OK(`"total":1`, "T-1")
}
