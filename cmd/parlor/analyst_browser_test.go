package main

import (
	"strings"
	"testing"

	"parlor/projections/analyst"
)

func TestAnalystFromTheTokenToTheChart(t *testing.T) {
	t.Parallel()
	s := newDemoServer(t, 10, 6)
	for _, example := range analyst.Examples {
		s.get("/analyst?example="+example.ID, adminToken).ok("<h2>"+example.Question, "<td", "simulated play")
	}

	admin := newPhone(t).open(s.url + "/signin?token=" + adminToken).open(s.url + "/admin/analysts")
	admin.fill("[name=label]", "Ada <b>Lovelace</b>").click("#issue button").see("#analysts", "Ada <b>Lovelace</b>").inspect("analyst-tokens")
	link := admin.text("#issued-link code")

	ada := newPhone(t).open(s.url+"/analyst?example=safest").see("h1", "Analyst sign-in").inspect("analyst-signin")
	ada.fill("[name=token]", link).click("button.primary").see("#answer h2", "Which choice is safest?").see("#outcome", "up to date")
	ada.see("#chart", "percent_survived by played").inspect("analyst-bars")
	ada.fill("[name=y]", "times").see("#chart", "times by played").reload().see("#chart", "times by played")

	ada.size(1200, 800).click(`#examples a[href$=turnout]`).see("#chart", "voters by day").click("#table-days summary").see("#table-days dd", "How many voted")
	ada.inspect("analyst-line").click("#table-days a").see("#outcome", "10 rows")

	ada.fill("textarea", "SELECT votrs FROM days").click("#run").see("#outcome.error", "no such column: votrs").size(390, 760).inspect("analyst-mistake")
	ada.fill("textarea", "SELECT '<b>' AS markup, NULL AS gap, * FROM days a, days b, days c, days d").
		eval(`document.querySelector("textarea").dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", ctrlKey: true, bubbles: true}))`)
	ada.see("#outcome", "The first 1,000 rows").see("#rows td", "<b>").see("#rows i", "NULL").wait("document.documentElement.scrollWidth <= innerWidth")
	if cookies := ada.eval("document.cookie + location.href"); strings.Contains(cookies, link[strings.Index(link, "=")+1:]) {
		t.Error("a script can read the token")
	}

	admin.click("#analysts button").see("#analysts", "There are none")
	ada.fill("textarea", "SELECT 41 + 1").click("#run").see("h1", "Analyst sign-in")
	ada.fill("[name=token]", s.newAnalyst("Ada again").Token).click("button.primary").see("#rows td", "42")
	ada.open(s.url+"/analyst").see("#answer", "Write a query").click("form[action$=signout] button").see("h1", "Analyst sign-in")
}
