package browser_test

import (
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

const (
	recordPrompts = `window.confirm = (question) => { sessionStorage.setItem("asked", question); return true; }`
	fitsWidth     = "document.documentElement.scrollWidth <= innerWidth"
)

func asked(text string) string {
	return `sessionStorage.getItem("asked").includes(` + browser.Quoted(text) + ")"
}

func TestErasureAsksByNameAndConfirms(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewJudgedUndercover()
	seats := s.Join(m, "Ada", "Bob", "Cy")
	s.PlayUndercoverWithNamedClues(m, seats)
	s.Post(m.API("/rematch"), m.Token, nil).OK()
	next := apptest.Decode[struct{ Next string }](s.Get(m.API(""), m.Token).OK()).Next
	admin := browser.NewPhone(t).BeforeEachPage(recordPrompts).Size(320, 640).Open(s.URL + "/signin?token=" + apptest.AdminToken).Wait(fitsWidth)
	admin.Open(s.URL + "/replay/" + m.ID).Wait(fitsWidth).Wait(`!document.querySelector("a[download]")`)
	if got := s.Get(m.API("/events"), m.Token).OK().Header.Get("Content-Disposition"); got != `attachment; filename="`+m.ID+`.ndjson"` {
		t.Errorf("the events are sent as %q", got)
	}
	browser.NewPhone(t).Open(s.URL+m.API("/events")).See("main", "needs the host's token")
	admin.Click("#replay-erase summary").Inspect("replay-erase-room").Fill("#erase-player select", seats[1].PlayerID).Click("#erase-player button")
	admin.See("main > .done", "are erased from every match").Wait(asked("of Bob from"))
	admin.Click("#replay-erase summary").Click("#erase-match button").See("main > .done", "This match’s names and texts are erased")
	s.Get("/api/matches/"+next, apptest.AdminToken).OK("Ada").Lacks("Bob")
	s.Post("/api/matches/"+next+"/cancel", apptest.AdminToken, nil).OK()
	admin.Click("#replay-erase summary").Click("#erase-room button").See("main > .done", "the room’s matches are erased")
	s.Get("/api/matches/"+next, apptest.AdminToken).OK().Lacks("Ada")
}

func TestAnAnalystsTokenIsShownOnce(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	admin := browser.NewPhone(t).BeforeEachPage(recordPrompts).Open(s.URL + "/signin?token=" + apptest.AdminToken).Open(s.URL + "/admin/analysts")
	admin.See("#issue", "no names or emails").Fill("[name=label]", "Ada").Click("#issue button").See("#issued", "For Ada")
	admin.Reload().Wait(`!document.querySelector("#issued") && document.querySelectorAll("#analysts li").length === 1`)
	admin.Click("#analysts button").See("main > .done", "revoked").Wait(asked("for Ada?"))
	admin.Reload().See("#analysts", "There are none").Wait(`!document.querySelector("#issued")`)
}

func TestAQueryKeepsItsDraftAndItsPickers(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	ada := browser.NewPhone(t).Size(320, 640).Open(s.NewAnalyst("Ada").URL)
	ada.Fill("textarea", "SELECT 'not run'").Click("#table-days summary").Click("#table-days a").See("#outcome", "0 rows")
	ada.Wait(`document.querySelector("textarea").value.includes("FROM days")`).Eval("setTimeout(() => history.back()), ''")
	ada.Wait(`document.querySelector("textarea")?.value === "SELECT 'not run'"`)

	ada.Fill("textarea", "WITH t(day, team, share) AS (VALUES (2, 'Owls', 0.004), (1, 'Owls', 0.001), (1, 'Foxes', 0.003), (2, 'Foxes', 0.002)) SELECT * FROM t")
	ada.Click("#run").See("#chart", "share by day").Fill("[name=series]", "team").See("#chart", "share by day and team").See("#chart", "0.004")
	ada.Wait(`document.querySelector("#chart tbody").textContent.replace(/\s/g, "") === "10.0030.00120.0020.004"`).Wait(fitsWidth).Inspect("analyst-series")
	ada.Fill("[name=series]", "day").See("#chart", "share by team and day").Fill("[name=x]", "day").See("#chart", "the same label and series")
	ada.Fill("textarea", "SELECT 'a' AS day UNION SELECT 'b'").Click("#run").See("#chart", "another with numbers").See("#picks", "Split by")
}
