package browser_test

import (
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestATakedownAndAnErasureAcrossTwoRooms(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, func(o *app.Options) {
		o.Contact = "games@example.org"
		o.Version = "v1.2.3"
	})
	keynote := s.NewMatch(apptest.Obj{"name": "The opening keynote of a conference with a long name"})
	s.Join(keynote, "Ada Lovelace", "Adam", "Bob")
	s.Post(keynote.API("/start"), keynote.Token, nil).OK()
	tomorrow := s.NewMatch(apptest.Obj{"name": "Day 2", "startingTime": "2027-01-09T12:00:00Z"})
	s.Post(tomorrow.API("/guests?name=name"), tomorrow.Token, "name,email\nAda Lovelace,ada.lovelace@engines.example.org").OK()
	scam := s.NewMatch(apptest.Obj{"name": "Free money", "intro": "Send us your card"})
	s.Post(scam.API("/branding"), scam.Token, apptest.Obj{"sponsor": "Your bank"}).OK()
	s.Join(scam, "Eve")

	visitor := browser.NewPhone(t).Open(s.URL+"/play/"+scam.ID).See("main", "Your bank").See(".abuse", "Report this game").Inspect("play-report")
	operator := browser.NewPhone(t).BeforeEachPage(recordPrompts).Open(s.URL + "/signin?token=" + apptest.AdminToken)
	operator.See("#verdict", "would interrupt 3 players").See("#upcoming", "Day 2").See("#waiting", "1 player").Inspect("desk")
	operator.Size(1280, 800).Inspect("desk-wide").Size(320, 640).Wait(fitsWidth)
	operator.Fill("[name=search]", s.URL+"/play/"+scam.ID).Click(".admin-search button").Wait(`document.querySelectorAll("#all li").length === 1`)
	operator.Click("#all .danger").See("main > .done", "taken down").Wait(asked("“Free money”, whose latest game has 1 player?")).See("#all", "Erased game")
	visitor.See("main", "cancelled").Wait(`!/Your bank|Free money|your card/.test(document.title + document.body.innerText)`).Inspect("taken-down")

	operator.Fill("[name=q]", "ada").Click("#find-person button").See("#found", "Adam").See("#found", "Invited to Day 2").Wait(fitsWidth)
	operator.Click("#tick-all").Click("#found li:last-child input").Inspect("people").Click("#erase-ticked")
	operator.See("main > .done", "erased").Wait(asked("(2)")).See("#found", "Adam").Wait(`!document.body.innerText.includes("Lovelace")`)
	s.Get(keynote.API("/players"), keynote.Token).OK("Adam").Lacks("Lovelace")
	s.Get(tomorrow.API("/guests"), tomorrow.Token).OK().Lacks("ovelace")
}

func TestATakedownOfARoomThatIsOverCountsItsPlayersAndEndsTheClaims(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	first := s.NewMatch(apptest.Obj{"name": "Draw"})
	s.Post(first.API("/bots"), first.Token, apptest.Obj{"count": 2}).OK()
	s.Post(first.API("/start"), first.Token, nil).OK()
	s.Post(first.API("/cancel"), first.Token, nil).OK()
	m := s.Rematch(first)
	s.Post(m.API("/prizes"), first.Token, apptest.Obj{"prizes": apptest.Obj{"1": apptest.Obj{"name": "Laptop"}}}).OK()
	winner := browser.NewPhone(t).JoinAs(first.JoinAll, "Ada")
	others := s.Join(first, "Bo", "Cy")
	s.Post(m.API("/start"), first.Token, nil).OK()
	winner.Choose("paper")
	s.PlayRound(m, 1, others, "rock", "rock")
	winner.Wait(browser.Shown("#claim"))

	host := browser.NewPhone(t).BeforeEachPage(recordPrompts).Open(first.Control).Open(s.URL + "/admin")
	host.See("#own li:last-child", "Rehearsal").Wait(`document.querySelectorAll("#own .rehearsal").length === 1`).Inspect("admin-rehearsal")
	host.Open(s.URL + "/signin?token=" + apptest.AdminToken).Click("#all li:nth-child(2) .danger")
	host.See("main > .done", "taken down").Wait(asked("“Draw”, whose latest game has 3 players?"))
	winner.See("#prize-name", "Erased prize").Wait("!" + browser.Shown("#claim"))
	host.Open(s.URL+"/control/"+m.ID).See("#run-cancelled", "taken this game down").Inspect("control-taken-down")
}
