package browser

import (
	"cmp"
	"context"
	"os"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"parlor/templates/locale"
)

// Speak makes the tab ask for a language, as a phone that is set to it does.
func (b *Tab) Speak(tag string) *Tab {
	b.t.Helper()
	call(b, func(ctx context.Context) error {
		_, err := chromedp.Call(ctx, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "Parlor's tests", AcceptLanguage: tag})
		return err
	})
	return b
}

// plainText lists the words of a page that came from no message. People's own
// text is in <bdi>, between isolating marks, or under translate="no".
const plainText = `(() => {
	const own = "bdi, code, pre, kbd, time, textarea, script, noscript, style, [translate=no], body [lang]";
	const plain = text => /[A-Za-z]{2}/.test(text.replace(/\u2068[^\u2069]*\u2069/g, ""));
	const found = new Set();
	for (const walk = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT); walk.nextNode(); ) {
		const {data, parentElement} = walk.currentNode;
		if (!parentElement.closest(own) && plain(data)) found.add(data.trim());
	}
	for (const element of document.body.querySelectorAll("*")) {
		for (const name of ["aria-label", "title", "alt", "placeholder", "data-confirm", "data-done"]) {
			const text = element.getAttribute(name) ?? "";
			if (!element.closest(own) && plain(text) && !/[À-ž]/.test(text)) found.add(text);
		}
	}
	return [...found].join("\n");
})()`

// cutText lists what is wider than the window, or than a box that hides its overflow.
const cutText = `[...document.body.querySelectorAll("*")].filter(e => {
	if (!e.checkVisibility() || e.closest("svg, .unseen") || ![...e.childNodes].some(n => n.nodeType === 3 && n.data.trim())) return false;
	for (let box = e; box !== document.body; box = box.parentElement) if (/auto|scroll/.test(getComputedStyle(box).overflowX)) return false;
	const {left, right} = e.getBoundingClientRect();
	return left < -1 || right > innerWidth + 1 || !e.matches("bdi") && e.clientWidth > 1 && e.scrollWidth > e.clientWidth + 2;
}).map(e => e.outerHTML.slice(0, 120)).join("\n")`

// inspectLanguages opens a translated page again in the pseudo-language, or in
// those that PARLOR_LANGUAGES lists, and looks for English and for cut text. A
// phone's page is 320 pixels wide for this.
func (b *Tab) inspectLanguages(name string) {
	b.t.Helper()
	if b.Eval(`!document.querySelector("#languages, .overlay") || !document.documentElement.matches("[lang=en]:not([data-connection=offline])")`) == "true" {
		return
	}
	width, _ := strconv.ParseInt(b.Eval("innerWidth < 500 ? 320 : innerWidth"), 10, 64)
	height, _ := strconv.ParseInt(b.Eval("innerHeight"), 10, 64)
	for tag := range strings.SplitSeq(cmp.Or(os.Getenv("PARLOR_LANGUAGES"), locale.Pseudo.Tag), ",") {
		other := b.Another().Size(width, height).Speak(tag)
		// A projector has the host's language, unless its address names another.
		other.Open(b.Eval(`(url => (url.pathname.startsWith("/screen/") && url.searchParams.set("lang", ` + Quoted(tag) + `), url))(new URL(location))`))
		other.Wait("document.documentElement.lang === " + Quoted(tag))
		if left := other.Eval(plainText); tag == locale.Pseudo.Tag && left != "" {
			b.t.Errorf("%s has text without a message:\n%s", name, left)
		}
		if cut := other.Eval(cutText); cut != "" || other.Eval("document.documentElement.scrollWidth > innerWidth") == "true" {
			b.t.Errorf("%s does not fit in %s:\n%s", name, tag, cut)
		}
		other.photograph(name + "-" + tag)
		other.close()
	}
}
