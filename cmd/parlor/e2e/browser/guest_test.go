package browser_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/xuri/excelize/v2"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestAGuestIsSeatedByBadgeNumberFromAnExport(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Keynote draw"})
	export := filepath.Join(t.TempDir(), "attendees.csv")
	err := os.WriteFile(export, []byte("Attendee report\r\nFirst Name,Last Name,Email,Badge,Notes\r\n"+
		"Ada,Lovelace,ada@example.org,B-017,\"vegan,\r\nlate\"\r\nBo,Chen,bo@example.org,B-018,\r\nBo,Chen,bo@example.org,B-018,\r\n"), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	host := browser.NewPhone(t).Open(m.Control).Click("#who-joins > summary").Click("#guest-import summary")
	host.Run(chromedp.SetUploadFiles("#add-guests [type=file]", []string{export})).See("#guest-preview", "ada@example.org")
	host.Eval(`(p => { p.value = "4"; p.dispatchEvent(new Event("change", {bubbles: true})); return ""; })` +
		`(document.querySelector("#add-guests [name=reference]"))`)
	host.See("#guest-preview", "B-017").See("#guest-preview", "Ada Lovelace").See("#guest-preview", "already on line 5").Inspect("guests-preview")
	host.Click("#add-guests-use").See("#add-guests", "2 new guests").See("#reference-risk", "until you release it")

	ada := browser.NewPhone(t).Open(m.JoinAll).Fill("[name=reference]", "B-099").Fill("[name=name]", "Ada Lovelace").Click("button.primary")
	ada.See("main", "not on the guest list").Inspect("guests-join")
	ada.Fill("[name=reference]", "b-017").Click("button.primary").Wait(`location.pathname.startsWith("/play/")`).See("main", "Ada Lovelace")
	host.See("#guests", "1 of 2").Click("#guest-list summary").Inspect("guests-list")

	ticket := apptest.Decode[struct{ Guests []struct{ URL string } }](s.Get(m.API("/guests"), m.Token)).Guests[0].URL
	browser.NewPhone(t).Open(ticket).See("#moves", "Ada Lovelace").Click("button.primary").Wait(`location.pathname.startsWith("/play/")`)
	s.Get(m.API(""), "").OK(`"players":1`)

	host.Click("#links summary").Click("#tickets summary").Fill("[name=references]", "Name,Email\nCy,cy@example.org").Click("#make-tickets button")
	host.See("#ticket-preview", "1 reference found").Click("#make-tickets-use").See("#make-tickets", "Done")
	s.Get(m.API("/links"), m.Token).OK(`"reference":"cy@example.org"`).Lacks("Email")
	host.Fill("[name=references]", "a@example.org; b@example.org").Click("#make-tickets button").See("#links .list", "b@example.org")
}

func TestTheHostReleasesAPrizeOnThePage(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "resultSeconds": 0, "prizes": obj{"1": obj{"name": "Game", "secret": "KEY-ONE"}}})
	bo := s.Join(m, "Bo")[0]
	s.Post(m.API("/guests?reference=Badge&name=Name"), m.Token, "Badge,Name\nONE,Ada\n").OK()
	s.Post(m.API("/entry"), m.Token, obj{"mode": "guests"}).OK()
	seat := apptest.Decode[apptest.Seat](s.Post(m.JoinAll, "", obj{"reference": "ONE", "name": "Ada"}))
	s.PlayOneRound(m, seat, bo)

	ada := browser.NewPhone(t).Open(s.URL+"/recover/"+m.ID).Fill("[name=code]", seat.RecoveryCode).Click("button.primary")
	host := browser.NewPhone(t).Open(m.Control)
	ada.Click("#claim").Wait(browser.Shown("#prize-held")).Inspect("guests-prize-held")
	host.See("#rank-1", "ONE").See("#rank-1", "waits for your release").Fill("#check-claim [name=code]", ada.Eval(`document.getElementById("claim-code").textContent`))
	host.Inspect("guests-release").Click("#release").See("#rank-1", "✓ claimed")
	ada.See("#secret", "KEY-ONE")
}

func TestTheHostPicksASheetAndStatusesAndReplacesTheList(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Keynote draw"})
	s.Post(m.API("/guests"), m.Token, "Badge\n1\n2\n").OK()
	book := excelize.NewFile()
	_, err := book.NewSheet("Attendees")
	export := filepath.Join(t.TempDir(), "attendees.xlsx")
	err = errors.Join(err,
		book.SetCellStr("Sheet1", "A1", "Spring meetup"),
		book.SetSheetRow("Attendees", "A1", &[]string{"Name", "Email", "Status"}),
		book.SetSheetRow("Attendees", "A2", &[]string{"Ada", "ada@example.org", "approved"}),
		book.SetSheetRow("Attendees", "A3", &[]string{"Bo", "bo@example.org", "declined"}),
		book.SetSheetRow("Attendees", "A4", &[]string{"Cy", "cy@example.org", "waitlist"}),
		book.SaveAs(export))
	if err != nil {
		t.Fatal(err)
	}
	host := browser.NewPhone(t).Open(m.Control)
	host.Eval(`(() => { for (let e = document.getElementById("add-guests"); e; e = e.parentElement) e.open = true; return ""; })()`)
	host.Run(chromedp.SetUploadFiles("#add-guests [type=file]", []string{export})).See("#guest-preview", "“Sheet1” was read")
	host.Eval(`(p => { p.value = "Attendees"; p.dispatchEvent(new Event("change", {bubbles: true})); return ""; })` +
		`(document.querySelector("#add-guests [name=sheet]"))`)
	host.See("#guest-preview", "2 lines left out").Click("[data-tick][value=waitlist]").See("#guest-preview", "1 line left out")
	host.See("#guest-preview", "ticket links: 2").Wait(`!document.querySelector("[data-format]").open`).Inspect("guests-statuses")
	host.Click("#replace-guests").See("#add-guests", "replaced")
	s.Get(m.API("/guests"), m.Token).OK(`"listed":2`, "ada@example.org", "cy@example.org")
}
