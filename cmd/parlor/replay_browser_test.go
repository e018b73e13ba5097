package main

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func (b *tab) atStep(line replayLine) *tab {
	b.t.Helper()
	return b.wait(fmt.Sprintf(`[["step", "Step %d of"], ["sentence", %s], ["event", %q], ["screen", ""]].every(
		([id, text]) => (e => e.textContent.trim() && e.textContent.includes(text))(document.getElementById("replay-" + id)))`,
		line.Version, quoted(line.Sentence), line.Type))
}

// stepThrough goes from the first event to the last by keyboard.
func (b *tab) stepThrough(lines []replayLine) *tab {
	b.t.Helper()
	b.eval(`document.querySelector("#replay-slider").focus()`)
	b.run(chromedp.KeyEvent(kb.Home)).atStep(lines[0])
	for _, line := range lines[1:] {
		b.run(chromedp.KeyEvent(kb.ArrowRight)).atStep(line)
	}
	return b
}

func TestReplayOfDucksSettlesADispute(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m, _ := s.replayedDucks()
	lines := s.replayLines(m.api("/events"), m.Token)
	host := newPhone(t).open(m.Control).open(s.url+"/admin").see("#own", "Friday draw").inspect("admin-host")
	host.click(`#own a[href^="/replay/"]`).see("#replay-screen", "Adam wins!").see("#replay-chart", "Survival")

	host.fill("#replay-find input", " ada").click("#replay-find button")
	host.see("#story-fate", "They chose paper, but changed to rock 4.2 s into the round").see("#story-draw", "2 players went out alike")
	host.see("#replay-screen", "Rock: out!").inspect("replay-ducks").size(1200, 900)
	host.click(".story-rounds .out .story-choices li:last-child a").see("#replay-sentence", "Ada chooses rock").see("#replay-raw", `"choice": "rock"`)
	host.see("#replay-screen", "3 of 5 have chosen").see("#replay-screen [role=timer]", "6")

	link := host.text("#replay-link code")
	host.wait(`location.search.includes("version=")`).reload().see("#replay-sentence", "Ada chooses rock")
	host.open(link).see("#replay-sentence", "Ada chooses rock")
	host.click("[data-move=later]").see("#replay-sentence", "Round 2 closes").click("[data-move=earlier]").see("#replay-sentence", "Round 2 opens")
	host.click("[data-move=back]").see("#replay-sentence", "The host starts").click("[data-move=forward]").see("#replay-sentence", "Round 2 opens")
	host.fill("#replay-jump", "1").atStep(lines[0]).fill("#replay-slider", "7").atStep(lines[6])
	host.fill("#replay-pace", "fast").fill("#replay-slider", fmt.Sprint(len(lines)-3)).click("#replay-play").atStep(lines[len(lines)-1]).see("#replay-play", "Play")
	host.stepThrough(lines)

	s.stop()
	host.click("[data-move=back]").see("#replay-timeline .error", "cannot be reached")
	s.start()
	host.click("[data-move=back]").atStep(lines[len(lines)-2])

	host.click("#replay-erase summary").inspect("replay-erase").click("#erase-match button").see("h1", "Erased game").see("#replay-screen", "Player 2 wins!")
	newPhone(t).open(link).see("main", "for the game's host and the operator")
}

func TestReplayOfUndercover(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.replayedRoom()
	seats := s.join(m, "Ada", "Bob", "Cy")
	s.replayedUndercover(m, seats)
	host := newPhone(t).open(m.Control).click(`a[href^="/replay/"]`).see("#replay-rounds", "hint-of-Bob").see(".replay-votes tbody tr", "Cy")
	host.stepThrough(s.replayLines(m.api("/events"), m.Token)).see("#replay-screen", "lighthouse").inspect("replay-undercover")
	host.size(1200, 900).click(".replay-votes tr:last-child a").see("#replay-sentence", "Cy votes for Ada.")
	host.click("#replay-erase summary").fill("#erase-player select", seats[1].PlayerID).click("#erase-player button").see("#replay-rounds", "Player 2")
}

func TestReplayOfASeason(t *testing.T) {
	t.Parallel()
	s := newDemoServer(t, 21, 3)
	admin := newPhone(t).open(s.url+"/signin?token="+adminToken).see("#all", "Democracy, season 2").inspect("admin").size(1200, 900)
	admin.fill("#all [name=game]", "democracy").fill("#all [name=state]", "finished").fill("#all [name=search]", "season 1").click("#all button")
	admin.wait(`location.search`).click(`#all a[href="/replay/democracy-1"]`).see("#replay-sentence", "win season 1")
	admin.stepThrough(s.replayLines("/api/matches/democracy-1/events", adminToken))
	admin.click("#replay-days tbody tr:nth-child(2) a").see("#replay-sentence", "Day 2 closes").see("#replay-screen", "Day 2 paid")
	admin.run(chromedp.KeyEvent(kb.ArrowRight, chromedp.KeyModifiers(8))).see("#replay-sentence", "Day 3 closes")
	admin.size(390, 760).inspect("replay-season").click("#replay-next").see("h1", "season 2")
}
