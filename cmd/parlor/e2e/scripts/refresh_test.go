package scripts_test

import (
	"net/http"
	"testing"
)

// refreshTo refreshes the page, and answers with a body.
func (p *page) refreshTo(body string) {
	p.t.Helper()
	p.do("void refresh()")
	p.expect("GET /page").has("Parlor-Fragment", "1").answer(200, body)
}

func TestRefreshKeepsWhatTheReaderIsDoing(t *testing.T) {
	t.Parallel()
	p := newPage(t, "refresh.js", `<h1 class="old" title="Old">Round 1</h1><p id="gone">Waiting</p>`+
		`<form><input id="clue-1"></form><details><summary>Rules</summary>Old</details><p data-keep>Mine</p>`)
	p.Click("summary").Fill("input", "half a clu")
	p.do(`$("input").setSelectionRange(2, 4)`)

	const rest = `<details><summary>Rules</summary>New</details>`
	p.refreshTo(`<h1 class="new">Round 2</h1><p id="news">News</p><form><label>Clue</label><input id="clue-1"></form>` + rest)
	p.is(`$("main").innerHTML`, `<h1 class="new">Round 2</h1><p id="news">News</p><form><label>Clue</label><input id="clue-1"></form>`+
		`<details open=""><summary>Rules</summary>New</details><p data-keep="">Mine</p>`)
	p.is(`(e => [e.id, e.value, e.selectionStart, e.selectionEnd])(document.activeElement)`, "clue-1,half a clu,2,4")

	p.refreshTo(`<form><input id="clue-2"></form>` + rest)
	p.is(`[$("input").id, $("input").value]`, "clue-2,")
}

func TestASteadyListWaitsWhileItIsInUse(t *testing.T) {
	t.Parallel()
	const ada = `<li id="ada"><details><summary>Ada</summary><input></details></li>`
	const withBob = `<ul data-steady><li id="bob">Bob</li>` + ada + `</ul>`
	const rows = `[...document.querySelectorAll("li")].map(e => e.id)`
	p := newPage(t, "refresh.js", `<ul data-steady>`+ada+`</ul>`)

	p.Click("summary").Fill("input", "Ad")
	p.refreshTo(withBob)
	p.is(rows, "ada")

	p.do("document.activeElement.blur()")
	p.refreshTo(withBob)
	p.is(rows, "bob,ada")
	p.is(`$("input").value`, "Ad")
}

func TestRefreshAsksOnceAtATimeAndOutlastsFailures(t *testing.T) {
	t.Parallel()
	p := newPage(t, "refresh.js", "first")
	const shown = `[$("main").textContent, updates]`
	p.do(`window.updates = 0, document.addEventListener("page:updated", () => updates++)`)

	p.do("refresh(), refresh(), void refresh()")
	req := p.expect("GET /page")
	p.quiet()
	req.answer(200, "second")
	p.is(shown, "second,1")

	// The later calls may have been for a change that the first answer lacks.
	for _, status := range []int{502, 429} {
		p.expect("GET /page").answer(status, "Sorry")
		p.is(shown, "second,1")
		p.quiet()
		p.advance(4000)
	}
	p.expect("GET /page").answer(200, "third")
	p.is(shown, "third,2")
	p.advance(10_000)
	p.quiet()
}

func TestAPageLoadsItselfAnewAfterAnUpgrade(t *testing.T) {
	t.Parallel()
	p := newPage(t, "refresh.js", "Old")
	p.do("window.old = true, void refresh()")
	asked := p.expect("GET /page")
	asked.writes <- func(w http.ResponseWriter) { w.Header().Set("Parlor-Assets", "/static/another/") }
	close(asked.writes)
	p.Wait("!window.old")
}
