package browser

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"parlor/cmd/parlor/internal/apptest"
)

// Tab is a page in Chromium. A script error or a breach of the content
// security policy fails the test, and every confirm() is answered with yes.
type Tab struct {
	t     testing.TB
	ctx   context.Context //nolint:containedctx // It is the tab's handle.
	close func()
}

// NewPhone opens a phone-sized tab with cookies of its own.
func NewPhone(t testing.TB) *Tab {
	t.Helper()
	return openTab(t, startChromium(t), chromedp.WithNewBrowserContext())
}

// Another opens a tab in the same browser, with the same cookies.
func (b *Tab) Another() *Tab {
	b.t.Helper()
	return openTab(b.t, b.ctx)
}

func openTab(t testing.TB, parent context.Context, options ...chromedp.ContextOption) *Tab { //nolint:revive // t comes first in tests.
	t.Helper()
	ctx, cancel := chromedp.NewContext(parent, options...)
	b := &Tab{t: t, ctx: ctx, close: cancel}
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	b.mute()
	var watching sync.WaitGroup
	messages := chromedp.Console(ctx)
	watching.Go(func() {
		for message, err := range messages {
			if err == nil && (message.IsException() || strings.Contains(message.Text, "Content Security Policy")) {
				t.Errorf("in the browser: %s", message)
			}
		}
	})
	t.Cleanup(func() {
		cancel()
		watching.Wait()
	})
	b.BeforeEachPage("window.confirm = () => true").BeforeEachPage(skipSuspense)
	// Only the tab in front would otherwise be painted and take input.
	call(b, func(ctx context.Context) error {
		_, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
		return err
	})
	b.theme("light")
	return b.Size(390, 760)
}

// mute stops the reports of every request and stylesheet, which the driver asks for and no test reads.
func (b *Tab) mute() {
	b.t.Helper()
	call(b, func(ctx context.Context) error {
		_, cssErr := chromedp.Call(ctx, css.Disable, cdp.Empty{})
		_, networkErr := chromedp.Call(ctx, network.Disable, cdp.Empty{})
		return errors.Join(cssErr, networkErr)
	})
}

func call(b *Tab, action func(context.Context) error) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, apptest.Patience)
	defer cancel()
	if err := action(ctx); err != nil {
		b.t.Fatal(err)
	}
}

// Run performs the driver's own actions.
func (b *Tab) Run(steps ...chromedp.Action[chromedp.Void]) *Tab {
	b.t.Helper()
	call(b, func(ctx context.Context) error { return chromedp.Do(ctx, steps...) })
	return b
}

// Size sets the size of the window.
func (b *Tab) Size(width, height int64) *Tab {
	b.t.Helper()
	return b.Run(chromedp.EmulateViewport(width, height))
}

// theme takes "light" or "dark". Motion is always reduced, so nothing moves under a click.
func (b *Tab) theme(scheme string) *Tab {
	b.t.Helper()
	call(b, func(ctx context.Context) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
			{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"},
		}})
		return err
	})
	return b
}

// BeforeEachPage runs a script before those of each later page.
func (b *Tab) BeforeEachPage(script string) *Tab {
	b.t.Helper()
	call(b, func(ctx context.Context) error {
		_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
		return err
	})
	return b
}

// Open goes to a URL.
func (b *Tab) Open(url string) *Tab {
	b.t.Helper()
	return b.Run(chromedp.Navigate(url))
}

// Reload loads the page again.
func (b *Tab) Reload() *Tab {
	b.t.Helper()
	return b.Run(chromedp.Reload())
}

// Quoted writes a text as a JavaScript string.
func Quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func evaluate[T any](b *Tab, expression string) (T, error) {
	ctx, cancel := context.WithTimeout(b.ctx, apptest.Patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Eval returns a script's value as a string.
func (b *Tab) Eval(expression string) string {
	b.t.Helper()
	value, err := evaluate[string](b, "Promise.resolve("+expression+").then(String)")
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// Wait returns once an expression is true on a loaded page, across any navigation.
func (b *Tab) Wait(expression string) *Tab {
	b.t.Helper()
	began := time.Now()
	for {
		met, err := evaluate[bool](b, `document.readyState === "complete" && !!(`+expression+")")
		if met {
			return b
		}
		waited := time.Since(began)
		if waited > apptest.Patience {
			b.t.Fatalf("never true: %s (%v)\nat %s\n%s", expression, err, b.Eval("location.href"), b.Eval("document.body.innerText"))
		}
		// Each look takes the processor from what it waits for, so a long wait looks less often.
		time.Sleep(min(30*time.Millisecond+waited/4, 150*time.Millisecond))
	}
}

// Shown is a script for the first visible element that a selector matches.
func Shown(selector string) string {
	return "[...document.querySelectorAll(" + Quoted(selector) + ")].find(e => e.checkVisibility())"
}

// See waits until a visible element has a text.
func (b *Tab) See(selector, text string) *Tab {
	b.t.Helper()
	return b.Wait("[...document.querySelectorAll(" + Quoted(selector) + ")].some(e => e.checkVisibility() && e.innerText.includes(" + Quoted(text) + "))")
}

// Text waits for a visible element, and returns its text.
func (b *Tab) Text(selector string) string {
	b.t.Helper()
	return b.Wait(Shown(selector)).Eval(Shown(selector) + ".innerText")
}

// aimScript finds the middle of an element. A live page can shift before the
// click lands, so a click that strays is swallowed and noted.
const aimScript = `(e => {
	if (!e || e.disabled) return false;
	e.scrollIntoView({block: "center"});
	const r = e.getBoundingClientRect();
	window.aim = [r.x + r.width / 2, r.y + r.height / 2];
	window.strayed = false;
	const cover = document.getElementById("press-cover")?.getBoundingClientRect();
	if (cover && cover.left < r.right && r.left < cover.right && cover.top < r.bottom && r.top < cover.bottom) return false;
	if (!e.contains(document.elementFromPoint(...aim))) return false;
	addEventListener("click", event => {
		if (e.contains(event.target)) return;
		window.strayed = true;
		event.preventDefault();
		event.stopImmediatePropagation();
	}, {capture: true, once: true});
	return true;
})`

// Click presses an element with the mouse, once it is there and enabled.
func (b *Tab) Click(selector string) *Tab {
	b.t.Helper()
	for range 10 {
		aim, err := evaluate[[2]float64](b.Wait(aimScript+"("+Shown(selector)+")"), "window.aim")
		if err != nil {
			continue // The page has just been replaced.
		}
		if strayed, _ := evaluate[bool](b.Run(chromedp.MouseClickXY(aim[0], aim[1])), "!!window.strayed"); !strayed {
			return b
		}
	}
	b.t.Fatalf("%s never stood still", selector)
	return b
}

// Fill replaces a field's value, as typing or picking would.
func (b *Tab) Fill(selector, value string) *Tab {
	b.t.Helper()
	b.Wait(Shown(selector)).Eval("(e => { e.focus(); e.value = " + Quoted(value) +
		"; for (const type of ['input', 'change']) e.dispatchEvent(new Event(type, {bubbles: true})) })(" + Shown(selector) + ")")
	return b
}
