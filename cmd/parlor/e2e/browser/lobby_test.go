package browser_test

import (
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestAPlayerAndTheHostMendNames(t *testing.T) {
	s := apptest.NewServer(t)
	m := s.NewMatch(apptest.Obj{"name": "Friday"})
	goose := browser.NewPhone(t).JoinAs(m.JoinAll, "Mother Goose")
	goose.Eval(`document.addEventListener("seat:changed", () => (window.told = true))`)
	phone := browser.NewPhone(t).JoinAs(m.JoinAll, "Adda")
	phone.Click("#seat-tools summary").Fill("#rename-self [name=name]", "Ada").Click("#rename-self button")
	phone.See("main", "Your name is changed").See("#my-name", "Ada").Wait(`headline.innerText !== ""`).Inspect("seat-tools")

	host := browser.NewPhone(t).Open(m.Control).See("#roster", "Ada")
	host.Click("#name-rules summary").Fill("[name=denyList]", "goose").Click("#preview-names").See("#names-preview", "Mother Goose")
	host.Inspect("names-preview").Click("#name-rules button").See("#name-rules", "Players renamed: 1")

	goose.Wait("window.told")

	phone.Click("#leave button").Wait(`location.pathname === "/player"`).JoinAs(m.JoinAll, "Ada")
	s.Get(m.API("/players"), m.Token).OK(`"total":2`).Lacks(`"left":true`, "Ada 2")
}

func TestAStartingTimeIsSentWithTheBrowsersOffset(t *testing.T) {
	s := apptest.NewServer(t)
	// This browser's zone data puts its zone 90 minutes east of where the server's does.
	host := browser.NewPhone(t).BeforeEachPage(`{
		const { getTime } = Date.prototype, { parse } = Date;
		Date.prototype.getTimezoneOffset = () => -90;
		Date.prototype.getTime = function () { return this.getFullYear() === 2027 ? parse("2027-01-09T18:00Z") : getTime.call(this); };
	}`).Open(s.URL)
	host.Fill("#host [name=name]", "Friday").Eval(`document.querySelector("[name=startingTime]").value = "2027-01-09T19:30"`)
	host.Click("#host button.primary").See("#run-lobby", "Starts in")
	s.Get("/api/matches/"+host.MatchID(), "").OK(`"startingTime":"2027-01-09T18:00:00Z"`)
}
