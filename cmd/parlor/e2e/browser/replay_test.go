package browser_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestReplayOfDucksSettlesADispute(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m, _ := s.PlayDisputedDucks()
	lines := s.ReplayLines(m.API("/events"), m.Token)
	host := browser.NewPhone(t).Open(m.Control).Open(s.URL+"/admin").See("#own", "Friday draw").Inspect("admin-host")
	host.Click(`#own a[href^="/replay/"]`).See("#replay-screen", "Adam wins!").See("#replay-chart", "Survival")

	host.Fill("#replay-find input", " ada").Click("#replay-find button")
	host.See("#story-fate", "They chose paper, but changed to rock 4.2 s into the round").See("#story-draw", "2 players went out alike")
	host.See("#replay-screen", "Rock: out!").Inspect("replay-ducks").Size(1200, 900)
	host.Click(".story-rounds .out .story-choices li:last-child a").See("#replay-sentence", "Ada chooses rock")
	host.Wait("!"+browser.Shown("#replay-raw")).Click("#replay-event summary").See("#replay-raw", `"choice": "rock"`)
	host.See("#replay-screen", "3 of 5 have chosen").See("#replay-screen [role=timer]", "6")

	link := host.Text("#replay-link code")
	host.Wait(`location.search.includes("version=")`).Reload().See("#replay-sentence", "Ada chooses rock")
	host.Open(link).See("#replay-sentence", "Ada chooses rock")
	host.Click("[data-move=later]").See("#replay-sentence", "Round 2 closes").Click("[data-move=earlier]").See("#replay-sentence", "Round 2 opens")
	host.Click("[data-move=back]").See("#replay-sentence", "The host starts").Click("[data-move=forward]").See("#replay-sentence", "Round 2 opens")
	host.Fill("#replay-jump", "1").AtStep(lines[0]).Fill("#replay-slider", "7").AtStep(lines[6])
	host.Fill("#replay-pace", "fast").Fill("#replay-slider", fmt.Sprint(len(lines)-3)).Click("#replay-play").AtStep(lines[len(lines)-1]).See("#replay-play", "Play")
	host.StepThrough(lines)

	s.Stop()
	host.Click("[data-move=back]").See("#replay-timeline .error", "cannot be reached")
	s.Start()
	host.Click("[data-move=back]").AtStep(lines[len(lines)-2])

	host.Click("#replay-erase summary").Inspect("replay-erase").Click("#erase-match button").See("h1", "Erased game").See("#replay-screen", "Player 2 wins!")
	browser.NewPhone(t).Open(link).See("main", "for the game's host and the operator")
}

func TestReplayOfAMatchWhoseFirstStepIsAboveOne(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.PlayDuel("Draw")
	s.RewriteFirstEvent(m.ID, "json_set(data, '$.skippedVersions', 40)")
	lines := s.ReplayLines(m.API("/events"), m.Token)
	host := browser.NewPhone(t).Open(m.Control).Open(s.URL + "/replay/" + m.ID + "?version=3").AtStep(lines[0])
	host.StepThrough(lines).Click("#replay-play").AtStep(lines[0]).Click("#replay-play")
	host.Click("[data-move=earlier]").Click("[data-move=back]").AtStep(lines[0])
	host.Wait(`document.querySelector("#replay-around a").dataset.seek === "41" && document.getElementById("replay-slider").min === "41"`)
}

func TestAReplaysTimesAreInThePagesLanguage(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.PlayDuel("Draw")
	// Chromium's own override of the locale would reach the other tests' tabs.
	const japaneseByDefault = `{
		const format = Date.prototype.toLocaleString;
		Date.prototype.toLocaleString = function (tags, options) { return format.call(this, tags?.length ? tags : "ja", options); };
	}`
	host := browser.NewPhone(t).Speak("ja").BeforeEachPage(japaneseByDefault).Open(m.Control).Open(s.URL + "/replay/" + m.ID)
	host.Wait(`document.querySelector("time[data-exact]").textContent.startsWith("Jan ")`)
}

func TestReplayOfUndercover(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewJudgedUndercover()
	seats := s.Join(m, "Ada", "Bob", "Cy")
	s.PlayUndercoverWithNamedClues(m, seats)
	host := browser.NewPhone(t).Open(m.Control).Click(`a[href^="/replay/"]`).See("#replay-rounds", "hint-of-Bob").See(".replay-votes tbody tr", "Cy")
	host.StepThrough(s.ReplayLines(m.API("/events"), m.Token)).See("#replay-screen", "lighthouse").Inspect("replay-undercover")
	host.Size(1200, 900).Click(".replay-votes tr:last-child a").See("#replay-sentence", "Cy votes for Ada.")
	host.Click("#replay-erase summary").Fill("#erase-player select", seats[1].PlayerID).Click("#erase-player button").See("#replay-rounds", "Player 2")
}

func TestReplayOfASeason(t *testing.T) {
	t.Parallel()
	s := apptest.NewDemoServer(t, 21, 3)
	admin := browser.NewPhone(t).Open(s.URL+"/signin?token="+apptest.AdminToken).See("#all", "Democracy, season 2").Inspect("admin").Size(1200, 900)
	admin.Fill("#all [name=game]", "democracy").Fill("#all [name=state]", "finished").Fill("#all [name=search]", "season 1").Click("#all button")
	admin.Wait(`location.search`).Click(`#all a[href="/replay/democracy-1"]`).See("#replay-sentence", "win season 1")
	admin.StepThrough(s.ReplayLines("/api/matches/democracy-1/events", apptest.AdminToken))
	admin.Click("#replay-days tbody tr:nth-child(2) a").See("#replay-sentence", "Day 2 closes").See("#replay-screen", "Day 2 paid")
	admin.Run(chromedp.KeyEvent(kb.ArrowRight, chromedp.KeyModifiers(8))).See("#replay-sentence", "Day 3 closes")
	admin.Size(390, 760).Inspect("replay-season").Click("#replay-next").See("h1", "season 2")
}
