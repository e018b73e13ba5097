package scripts_test

import (
	"fmt"
	"strconv"
	"testing"
)

func newForm(t *testing.T, form string) *page {
	t.Helper()
	p := newPage(t, "forms.js", form)
	p.do(`document.addEventListener("submit", submit)`)
	return p
}

func TestAFormIsSentOnceAsTypedJSON(t *testing.T) {
	t.Parallel()
	const form = `<form data-api action="/api/save" data-done="Saved {name}.">
		<input name="name" value="Ada">
		<input name="seconds" type="number" value="12"><input name="empty" type="number">
		<input name="on" type="checkbox" checked><input name="off" type="checkbox">
		<input name="shape" type="radio" value="rock" checked><input name="shape" type="radio" value="paper">
		<input name="disabled" value="x" disabled><input value="nameless">
		<textarea name="lines" data-type="lines">a&#10; &#10;b c&#10;</textarea>
		<input name="json" type="hidden" data-type="json" value='{"n": 1}'>
		<button id="yes" name="answer" value="yes">Yes</button><button name="answer" value="no">No</button>
	</form>`
	p := newForm(t, form)

	p.Click("#yes")
	p.advance(1000)
	p.Click("#yes")
	req := p.expect("POST /api/save").
		sent(`{"name":"Ada","seconds":12,"on":true,"off":false,"shape":"rock","lines":["a","b c"],"json":{"n":1},"answer":"yes"}`)
	p.quiet()
	p.is(`$("form").ariaBusy`, "true")

	req.answer(200, `{"name": "<b>Ada</b>"}`)
	p.expect("GET /page").answer(200, form)
	p.is(`[$("form").ariaBusy, $("[role=status]").textContent]`, ",Saved <b>Ada</b>.")
}

func TestARefusedFormKeepsItsTextAndMarksTheField(t *testing.T) {
	t.Parallel()
	p := newForm(t, `<form data-api action="/api/save">
		<input name="title" data-field="name"><input name="intro"><button>Save</button>
	</form>`)
	const marked = `[...document.querySelectorAll("[aria-invalid], [role=alert]")].map(e => e.name ?? e.textContent)`

	p.Fill("[name=title]", "Typed").Click("button")
	p.expect("POST /api/save").answer(400, `{"error": {"field": "name", "text": "Name is taken."}}`)
	p.is(marked, "title,Name is taken.")
	p.is(`$("input").value`, "Typed")

	p.Click("button")
	p.expect("POST /api/save").answer(400, `{"error": {"field": "intro", "text": "Intro is missing."}}`)
	p.is(marked, "intro,Intro is missing.")
	p.quiet()

	p.Click("button")
	p.expect("POST /api/save").answer(200, `{}`)
	p.is(marked, "")
}

func TestAFormAsksFirstAndThenGoesOn(t *testing.T) {
	t.Parallel()
	p := newForm(t, `<form data-api action="/api/again" data-confirm="Again?" data-go="/control/{next}"><button>Go</button></form>`)

	p.do(`window.confirm = question => (window.asked = question, false)`)
	p.Click("button")
	p.is("asked", "Again?")
	p.quiet()

	p.do(`window.confirm = () => true, document.addEventListener("api:send", e => e.detail.body = {lobby: true})`)
	p.Click("button")
	p.expect("POST /api/again").sent(`{"lobby":true}`).end(200, `{"next": "m2"}`)
	p.Wait(`location.pathname === "/control/m2"`)
}

func TestASecondPressOnAChangedButtonIsIgnored(t *testing.T) {
	t.Parallel()
	p := newForm(t, `<form data-api id="pause" action="/api/pause"><button>Pause</button></form>`)
	p.Click("button")
	p.expect("POST /api/pause").answer(200, `{}`)
	p.expect("GET /page").answer(200, `<form data-api id="resume" action="/api/resume"><button>Resume</button></form>`)

	p.advance(350)
	p.is(`document.elementFromPoint($("button").offsetLeft + 9, $("button").offsetTop + 9).id`, "press-cover")
	p.do(`$("button").click()`) // A key goes through the cover.
	p.quiet()

	p.advance(300)
	p.Click("button")
	p.expect("POST /api/resume")
}

const profileForm = `<form data-api data-changes id="profile" action="/api/profile">
	<input name="first" value="Ada"><input name="last" value="%s"><input name="spicy" type="checkbox">
	<input name="secret" type="password"><button>Save</button></form>`

func TestOnlyChangesAreSentAndDraftsOutliveTheirForm(t *testing.T) {
	t.Parallel()
	p := newForm(t, fmt.Sprintf(profileForm, "Byron"))
	p.Fill("[name=first]", "Augusta").Fill("[name=secret]", "hunter2")
	p.is(`JSON.stringify(sessionStorage).includes("hunter2")`, "false")

	p.do(`$("main").innerHTML = ` + strconv.Quote(fmt.Sprintf(profileForm, "King")) + `, document.dispatchEvent(new Event("page:updated"))`)
	p.is(`[$("[name=first]").value, $("[name=last]").value]`, "Augusta,King")

	p.Click("button")
	p.expect("POST /api/profile").sent(`{"first":"Augusta","secret":""}`)
}

func TestAnActionSavesOrAsksAboutADraft(t *testing.T) {
	t.Parallel()
	p := newForm(t, `<form data-api id="words" action="/api/words"><input name="word"></form>
		<form data-api action="/api/start" data-saves="words"><button id="start">Start</button></form>
		<form data-api action="/api/again" data-drops="words"><button id="again">Again</button></form>`)
	p.Fill("input", "tea")

	p.do(`window.confirm = () => false`)
	p.Click("#again")
	p.quiet()

	p.Click("#start")
	p.expect("POST /api/words").answer(400, `{"error": {"text": "No."}}`)
	p.quiet()

	p.Click("#start")
	p.expect("POST /api/words").sent(`{"word":"tea"}`).answer(200, `{}`)
	p.expect("POST /api/start")
}
