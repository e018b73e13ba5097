package browser_test

import (
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
	"parlor/http/games"
)

func TestAnalystFromTheTokenToTheChart(t *testing.T) {
	t.Parallel()
	s := apptest.NewDemoServer(t, 10, 6)
	for _, example := range games.All.Schema().Examples {
		s.Get("/analyst?example="+example.ID, apptest.AdminToken).OK("<h2>"+example.Question, "<td", "simulated play")
	}

	admin := browser.NewPhone(t).Open(s.URL + "/signin?token=" + apptest.AdminToken).Open(s.URL + "/admin/analysts")
	admin.Fill("[name=label]", "Ada <b>Lovelace</b>").Click("#issue button").See("#analysts", "Ada <b>Lovelace</b>").Inspect("analyst-tokens")
	link := admin.Text("#issued-link code")

	ada := browser.NewPhone(t).Open(s.URL+"/analyst?example=safest").See("h1", "Analyst sign-in").Inspect("analyst-signin")
	ada.Fill("[name=token]", link).Click("button.primary").See("#answer h2", "Which choice is safest?").See("#outcome", "up to date")
	ada.See("#chart", "percent_survived by played").Inspect("analyst-bars")
	ada.Fill("[name=y]", "times").See("#chart", "times by played").Reload().See("#chart", "times by played")

	ada.Size(1200, 800).Click(`#examples a[href$=turnout]`).See("#chart", "voters by day").Click("#table-days summary").See("#table-days dd", "How many voted")
	ada.Inspect("analyst-line").Click("#table-days a").See("#outcome", "10 rows")

	ada.Fill("textarea", "SELECT day, shape, count(*) AS picks FROM votes GROUP BY 1, 2").Click("#run").See("#chart", "picks by day")
	ada.Fill("[name=series]", "shape").See("#chart", "picks by day and shape")
	ada.Fill("textarea", "SELECT shape, count(*) - 20 AS n FROM votes GROUP BY 1").Click("#run").See("#chart", "n by shape")
	ada.Wait(`document.querySelector("[name=series]").value === ""`).Inspect("analyst-negative")

	ada.Fill("textarea", "SELECT votrs FROM days").Click("#run").See("#outcome.error", "no such column: votrs").Size(390, 760).Inspect("analyst-mistake")
	ada.Fill("textarea", "SELECT '<b>' AS markup, NULL AS gap, a.* FROM days a, days b, days c, days d").
		Eval(`document.querySelector("textarea").dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", ctrlKey: true, bubbles: true}))`)
	ada.See("#outcome", "The first 1,000 rows").See("#rows td", "<b>").See("#rows i", "NULL").Wait("document.documentElement.scrollWidth <= innerWidth")
	if cookies := ada.Eval("document.cookie + location.href"); strings.Contains(cookies, link[strings.Index(link, "=")+1:]) {
		t.Error("a script can read the token")
	}

	admin.Click("#analysts button").See("#analysts", "There are none")
	ada.Fill("textarea", "SELECT 41 + 1").Click("#run").See("h1", "Analyst sign-in")
	ada.Fill("[name=token]", s.NewAnalyst("Ada again").Token).Click("button.primary").See("#rows td", "42")
	ada.Open(s.URL+"/analyst").See("#answer", "Write a query").Click("form[action$=signout] button").See("h1", "Analyst sign-in")
}
