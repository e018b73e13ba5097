package scripts_test

import (
	"fmt"
	"testing"
)

func TestASeatHearsOfItsOwnChanges(t *testing.T) {
	t.Parallel()
	p := newPage(t, "lobby/seat.js", `<div id="seat" hidden data-index="7" data-changes="2"></div>`)
	p.do(`window.told = 0, Math.random = () => 0.5, document.addEventListener("seat:changed", () => told++)`)
	view := func(count int, latest string) {
		p.do(fmt.Sprintf(`document.dispatchEvent(new CustomEvent("live:view", {detail: {players: 10000, seatChanges: {count: %d, latest: %q}}}))`, count, latest))
	}
	view(3, "1 7 7") // Its own changes were on the page already.
	p.advance(30_000)
	p.is("told", "0")
	view(5, "2 7 1 7 7")
	p.is("told", "1")
	view(20, "1 2 3 4 5 6 8 9")
	p.advance(9000)
	p.is("told", "1")
	p.advance(2000)
	p.is("told", "2")
}

func TestACountdownInASentenceHasItsMinutes(t *testing.T) {
	t.Parallel()
	p := newPage(t, "countdown.js", `<b id="text" data-countdown></b><b id="bare" data-countdown="seconds"></b>`)
	p.do("setCountdown(59000)")
	p.is(`[$("#text").textContent, $("#bare").textContent]`, "0:59,59")
}
