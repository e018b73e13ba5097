package scripts_test

import (
	"fmt"
	"testing"

	"parlor/templates"
)

func TestCountdown(t *testing.T) {
	t.Parallel()
	p := newPage(t, "countdown.js", `<div id="ring" data-timer="10"><span id="text" data-countdown></span></div>`)
	const drawn = `[$("#text").textContent, $("#ring").style.getPropertyValue("--left"), $("#ring").className]`

	p.do(`window.seconds = [], document.addEventListener("live:second", e => seconds.push(e.detail))`)
	p.do("setCountdown(5000)")
	p.is(drawn, "5,0.5,")
	p.do("Date.now = () => 0") // The phone's clock is set wrong.
	p.advance(3000)
	p.is(drawn, "2,0.2,hurry")
	p.advance(9000)
	p.is(drawn, "0,0,")
	p.is("seconds", "5,4,3,2,1,0")

	for ms, want := range map[int]string{
		1:           "1,",
		99_000:      "99,",
		120_000:     "120,long",
		121_000:     "2:01,long",
		3_599_000:   "59:59,long",
		3_661_000:   "1:01:01,long",
		172_800_000: "2 days,long",
	} {
		p.do(fmt.Sprintf("setCountdown(%d)", ms))
		p.is(`[$("#text").textContent, $("#text").className]`, want)
	}

	p.do("holdCountdown(7000)")
	p.advance(3000)
	p.do("drawCountdown()")
	p.is(drawn, "7,0.7,")
}

func TestTimesHaveLatinDigitsWhateverTheReadersRegion(t *testing.T) {
	t.Parallel()
	p := newPage(t, "unrelated.js", `<time data-local datetime="2026-03-04T10:20:00Z"></time>`, "unrelated.js", "")
	p.do(`document.documentElement.lang = "ar", Object.defineProperty(navigator, "language", {value: "ar-EG"})`)
	p.do(fmt.Sprintf("import(%q)", templates.AssetURL("page.js")))
	p.is(`/2026/.test(document.querySelector("time").textContent)`, "true")
}
