package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// insecureHost is a name for loopback that Chromium does not count as a secure context.
const insecureHost = "parlor.test"

// chromium is the one browser that all tests share, started by the first that needs it.
var chromium struct {
	once sync.Once
	ctx  context.Context //nolint:containedctx // It is the browser's handle.
	stop func()
	err  error
}

// atExit is what to undo after the last test.
var atExit []func()

func TestMain(m *testing.M) {
	status := m.Run()
	if chromium.stop != nil {
		chromium.stop()
	}
	for _, undo := range atExit {
		undo()
	}
	os.Exit(status)
}

func findChromium() string {
	for _, name := range []string{os.Getenv("PARLOR_CHROMIUM"), "chromium-headless-shell", "chromium", "chromium-browser",
		"google-chrome", "chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// skipUnlessCI skips a test whose tool is missing. Under CI that is a failure.
func skipUnlessCI(t testing.TB, missing string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(missing)
	}
	fmt.Fprintf(os.Stderr, "skipping %s: %s\n", t.Name(), missing)
	t.Skip(missing)
}

func browser(t testing.TB) context.Context {
	t.Helper()
	path := findChromium()
	if path == "" {
		skipUnlessCI(t, "no Chromium on PATH or in PARLOR_CHROMIUM")
	}
	chromium.once.Do(func() {
		flags := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
			chromedp.Flag("host-resolver-rules", "MAP "+insecureHost+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"))
		if os.Geteuid() == 0 {
			flags = append(flags, chromedp.NoSandbox)
		}
		allocator, release := chromedp.NewExecAllocator(context.Background(), flags...)
		ctx, cancel := chromedp.NewContext(allocator)
		chromium.ctx, chromium.stop, chromium.err = ctx, func() { cancel(); release() }, chromedp.Do(ctx)
	})
	if chromium.err != nil {
		t.Fatal(chromium.err)
	}
	return chromium.ctx
}

// tab is a page in Chromium. A script error or a breach of the content
// security policy fails the test, and every confirm() is answered with yes.
type tab struct {
	t   testing.TB
	ctx context.Context //nolint:containedctx // It is the tab's handle.
}

// newPhone opens a phone-sized tab with cookies of its own.
func newPhone(t testing.TB) *tab {
	t.Helper()
	return openTab(t, browser(t), chromedp.WithNewBrowserContext())
}

// another opens a tab in the same browser, with the same cookies.
func (b *tab) another() *tab {
	b.t.Helper()
	return openTab(b.t, b.ctx)
}

func openTab(t testing.TB, parent context.Context, options ...chromedp.ContextOption) *tab { //nolint:revive // t comes first in tests.
	t.Helper()
	ctx, cancel := chromedp.NewContext(parent, options...)
	b := &tab{t: t, ctx: ctx}
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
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
	b.beforeEachPage("window.confirm = () => true")
	// Only the tab in front would otherwise be painted and take input.
	call(b, func(ctx context.Context) error {
		_, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
		return err
	})
	b.theme("light")
	return b.size(390, 760)
}

func call(b *tab, action func(context.Context) error) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := action(ctx); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) run(steps ...chromedp.Action[chromedp.Void]) *tab {
	b.t.Helper()
	call(b, func(ctx context.Context) error { return chromedp.Do(ctx, steps...) })
	return b
}

func (b *tab) size(width, height int64) *tab {
	b.t.Helper()
	return b.run(chromedp.EmulateViewport(width, height))
}

// theme takes "light" or "dark". Motion is always reduced, so nothing moves under a click.
func (b *tab) theme(scheme string) *tab {
	b.t.Helper()
	call(b, func(ctx context.Context) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
			{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"},
		}})
		return err
	})
	return b
}

func (b *tab) beforeEachPage(script string) *tab {
	b.t.Helper()
	call(b, func(ctx context.Context) error {
		_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
		return err
	})
	return b
}

func (b *tab) open(url string) *tab {
	b.t.Helper()
	return b.run(chromedp.Navigate(url))
}

func (b *tab) reload() *tab {
	b.t.Helper()
	return b.run(chromedp.Reload())
}

func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func evaluate[T any](b *tab, expression string) (T, error) {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// eval returns a script's value as a string.
func (b *tab) eval(expression string) string {
	b.t.Helper()
	value, err := evaluate[string](b, "Promise.resolve("+expression+").then(String)")
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// wait returns once an expression is true on a loaded page, across any navigation.
func (b *tab) wait(expression string) *tab {
	b.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(30 * time.Millisecond) {
		met, err := evaluate[bool](b, `document.readyState === "complete" && !!(`+expression+")")
		if met {
			return b
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("never true: %s (%v)\nat %s\n%s", expression, err, b.eval("location.href"), b.eval("document.body.innerText"))
		}
	}
}

// shown is a script for the first visible element that a selector matches.
func shown(selector string) string {
	return "[...document.querySelectorAll(" + quoted(selector) + ")].find(e => e.checkVisibility())"
}

// see waits until a visible element has a text.
func (b *tab) see(selector, text string) *tab {
	b.t.Helper()
	return b.wait("[...document.querySelectorAll(" + quoted(selector) + ")].some(e => e.checkVisibility() && e.innerText.includes(" + quoted(text) + "))")
}

func (b *tab) text(selector string) string {
	b.t.Helper()
	return b.wait(shown(selector)).eval(shown(selector) + ".innerText")
}

// aimScript finds the middle of an element. A live page can shift before the
// click lands, so a click that strays is swallowed and noted.
const aimScript = `(e => {
	if (!e || e.disabled) return false;
	e.scrollIntoView({block: "center"});
	const r = e.getBoundingClientRect();
	window.aim = [r.x + r.width / 2, r.y + r.height / 2];
	window.strayed = false;
	if (!e.contains(document.elementFromPoint(...aim))) return false;
	addEventListener("click", event => {
		if (e.contains(event.target)) return;
		window.strayed = true;
		event.preventDefault();
		event.stopImmediatePropagation();
	}, {capture: true, once: true});
	return true;
})`

// click presses an element with the mouse, once it is there and enabled.
func (b *tab) click(selector string) *tab {
	b.t.Helper()
	for range 10 {
		aim, err := evaluate[[2]float64](b.wait(aimScript+"("+shown(selector)+")"), "window.aim")
		if err != nil {
			continue // The page has just been replaced.
		}
		if strayed, _ := evaluate[bool](b.run(chromedp.MouseClickXY(aim[0], aim[1])), "!!window.strayed"); !strayed {
			return b
		}
	}
	b.t.Fatalf("%s never stood still", selector)
	return b
}

// fill replaces a field's value, as typing or picking would.
func (b *tab) fill(selector, value string) *tab {
	b.t.Helper()
	b.wait(shown(selector)).eval("(e => { e.focus(); e.value = " + quoted(value) +
		"; for (const type of ['input', 'change']) e.dispatchEvent(new Event(type, {bubbles: true})) })(" + shown(selector) + ")")
	return b
}

// joinAs follows a link and takes a seat.
func (b *tab) joinAs(link, name string) *tab {
	b.t.Helper()
	return b.open(link).fill("[name=name]", name).click("button.primary").wait(`location.pathname.startsWith("/play/")`)
}

// inspect runs axe-core on the page in both themes, and checks that it fits
// its window. If PARLOR_SCREENSHOTS names a folder it saves pictures there.
func (b *tab) inspect(name string) *tab {
	b.t.Helper()
	if b.wait("document.body").eval("document.documentElement.scrollWidth > innerWidth") == "true" {
		b.t.Errorf("%s is wider than its window", name)
	}
	for _, scheme := range []string{"dark", "light"} {
		// The themes differ in colour alone.
		b.theme(scheme).audit(name+", "+scheme, map[string]string{"dark": `runOnly: ["color-contrast", "link-in-text-block"]`}[scheme])
		if dir := os.Getenv("PARLOR_SCREENSHOTS"); dir != "" {
			call(b, func(ctx context.Context) error {
				png, err := chromedp.Run(ctx, chromedp.FullScreenshot(100))
				if err != nil {
					return err
				}
				return os.WriteFile(filepath.Join(dir, name+"-"+scheme+".png"), png, 0o600)
			})
		}
	}
	return b
}

var axe = sync.OnceValues(func() ([]byte, error) {
	source, err := os.ReadFile("../../.ci/node_modules/axe-core/axe.min.js")
	if err != nil {
		fmt.Fprintln(os.Stderr, "skipping the accessibility checks: axe-core is not installed; run npm ci in .ci")
	}
	return source, err
})

func (b *tab) audit(name, options string) {
	b.t.Helper()
	source, err := axe()
	if err != nil {
		if os.Getenv("CI") != "" {
			b.t.Fatal(err)
		}
		return
	}
	if b.eval("typeof axe") == "undefined" {
		if _, err := evaluate[bool](b, string(source)+";true"); err != nil {
			b.t.Fatal(err)
		}
	}
	violations := b.eval(`axe.run({resultTypes: ["violations"], preload: false, ` + options + `}).then(r => r.violations.filter(v => ["serious", "critical"].includes(v.impact))
		.map(v => v.id + ": " + v.nodes.slice(0, 3).map(n => n.html.slice(0, 160) + " " + n.failureSummary).join("\n")).join("\n"))`)
	if violations != "" {
		b.t.Errorf("%s is not accessible:\n%s", name, violations)
	}
}
