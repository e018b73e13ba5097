package scripts_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"parlor/templates"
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

// becomes merges a body into the page, as a live update does.
func (p *page) becomes(body string) {
	p.t.Helper()
	p.do(fmt.Sprintf(`import(%q).then(({morph}) => {
		const body = document.createElement("template");
		body.innerHTML = %q;
		morph($("main"), body.content);
		document.dispatchEvent(new Event("page:updated"));
	})`, templates.AssetURL("refresh.js"), body))
}

func TestASavedFieldFollowsTheServerAgain(t *testing.T) {
	t.Parallel()
	form := func(secret, mode string) string {
		const blank = `<form data-api id="f" action="/api/save" data-done="Saved."><textarea name="secret">%s</textarea>
			<input type="radio" name="mode" value="open"><input type="radio" name="mode" value="guests">
			<input type="radio" name="mode" value="signIn"><button>Save</button></form>`
		return strings.Replace(fmt.Sprintf(blank, secret), `"`+mode+`"`, `"`+mode+`" checked`, 1)
	}
	const shown = `[$("textarea").value, $(":checked").value, !!$(".done")]`
	p := newForm(t, form("old", "open"))

	p.Fill("textarea", "mine").Click("[value=guests]")
	p.becomes(form("theirs", "signIn"))
	p.is(shown, "mine,guests,false")

	p.Click("button")
	p.expect("POST /api/save").answer(200, `{}`)
	p.expect("GET /page").answer(200, form("mine", "guests"))
	p.is(shown, "mine,guests,true")

	p.becomes(form("new", "open"))
	p.is(shown, "new,open,false")

	// An edit that was taken back is none.
	p.Fill("textarea", "newer").Fill("textarea", "new")
	p.becomes(form("newest", "open"))
	p.is(shown, "newest,open,false")
}

func TestAFormSendsWhatItShowedWhenTheEditingBegan(t *testing.T) {
	t.Parallel()
	const form = `<form data-api id="f" action="/api/save"><input type="hidden" data-was="version" data-type="json" value="%d">
		<textarea name="list" data-type="lines" data-was="listWas">%s</textarea><button>Save</button></form>`
	p := newForm(t, fmt.Sprintf(form, 3, "a"))
	p.becomes(fmt.Sprintf(form, 4, "b"))
	p.Fill("textarea", "b\nc")
	p.becomes(fmt.Sprintf(form, 5, "d"))

	p.Click("button")
	p.expect("POST /api/save").sent(`{"version":4,"list":["b","c"],"listWas":["b"]}`).
		answer(409, `{"error": {"code": "conflict", "text": "Changed."}}`)
	p.expect("GET /page").answer(200, fmt.Sprintf(form, 6, "d"))
	p.is(`[$("textarea").value, $(".error").textContent]`, "b\nc,Changed.")

	p.Click("button")
	p.expect("POST /api/save").sent(`{"version":6,"list":["b","c"],"listWas":["b"]}`)
}

func TestANoticeGoesWithItsCause(t *testing.T) {
	t.Parallel()
	const form = `<div data-cause="%s"><form data-api id="f" action="/api/spend"><input name="amount"></form></div>`
	p := newPage(t, "notices.js", fmt.Sprintf(form, "season 1"))
	p.do(fmt.Sprintf("import(%q)", templates.AssetURL("drafts.js")))
	const said = `!!$("[data-said]")`
	p.do(`hear({phase: "paused", version: 1})`)

	p.do(`void say($("form"), "error", "The game is paused.", "conflict"), hear({phase: "voting", version: 2})`)
	p.is(said, "false")

	p.do(`void say($("form"), "error", "It is not your turn.", "conflict"), hear({phase: "voting", version: 3})`)
	p.is(said, "true")
	p.advance(4000)
	p.is(said, "false")

	p.do(`void say($("form"), "error", "No answer.", "unreachable")`)
	p.advance(9000)
	p.is(said, "true")
	p.do("hear()")
	p.is(said, "false")

	p.Fill("input", "7")
	p.do(`void say($("form"), "error", "That is too much.", "invalid"), advance(9000), hear({phase: "voting", version: 4})`)
	p.is(said, "true")
	p.becomes(fmt.Sprintf(form, "season 2"))
	p.is(`[`+said+`, $("input").value]`, "false,")
}
