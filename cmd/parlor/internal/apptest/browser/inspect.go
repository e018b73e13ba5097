package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// These options choose axe's rules.
const (
	// The themes differ in colour alone.
	colourRules = `runOnly: ["color-contrast", "link-in-text-block"]`
	// Only serious and critical findings fail a test, so the rules that have none need not run.
	seriousRules = `rules: Object.fromEntries(axe._audit.rules.filter(r => ["minor", "moderate"].includes(r.impact)).map(r => [r.id, {enabled: false}]))`
)

// Inspect runs axe-core on the page in both themes, and checks that it fits
// its window. If PARLOR_SCREENSHOTS names a folder it saves pictures there.
func (b *Tab) Inspect(name string) *Tab {
	b.t.Helper()
	if b.Wait("document.body").Eval("document.documentElement.scrollWidth > innerWidth") == "true" {
		b.t.Errorf("%s is wider than its window", name)
	}
	b.theme("dark").audit(name+", dark", colourRules)
	b.photograph(name + "-dark")
	b.theme("light").audit(name+", light", seriousRules)
	b.photograph(name + "-light")
	b.inspectLanguages(name)
	return b
}

// ForPrint lays the page out for paper, from a dark screen, and checks that it fits and can be read.
func (b *Tab) ForPrint(name string) *Tab {
	b.t.Helper()
	call(b, func(ctx context.Context) error {
		dark := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print", Features: dark})
		return err
	})
	if b.Eval("document.documentElement.scrollWidth > innerWidth") == "true" {
		b.t.Errorf("%s is wider than its paper", name)
	}
	b.audit(name, `runOnly: ["color-contrast"]`)
	b.photograph(name)
	return b.theme("light")
}

func screenshotFolder() string { return os.Getenv("PARLOR_SCREENSHOTS") }

func (b *Tab) photograph(name string) {
	b.t.Helper()
	if dir := screenshotFolder(); dir != "" {
		call(b, func(ctx context.Context) error {
			png, err := chromedp.Run(ctx, chromedp.FullScreenshot(100))
			if err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(dir, name+".png"), png, 0o600) //nolint:gosec // The folder is the tester's own.
		})
	}
}

var axe = sync.OnceValues(func() ([]byte, error) {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return nil, err
	}
	source, err := os.ReadFile(filepath.Join(filepath.Dir(string(goMod)), ".ci/node_modules/axe-core/axe.min.js"))
	if err != nil {
		fmt.Fprintln(os.Stderr, "skipping the accessibility checks: axe-core is not installed; run npm ci in .ci")
	}
	return source, err
})

func (b *Tab) audit(name, options string) {
	b.t.Helper()
	source, err := axe()
	if err != nil {
		if os.Getenv("CI") != "" {
			b.t.Fatal(err)
		}
		return
	}
	if b.Eval("typeof axe") == "undefined" {
		if _, err := evaluate[bool](b, string(source)+";true"); err != nil {
			b.t.Fatal(err)
		}
	}
	violations := b.Eval(`axe.run({resultTypes: ["violations"], preload: false, ` + options + `}).then(r => r.violations.filter(v => ["serious", "critical"].includes(v.impact))
		.map(v => v.id + ": " + v.nodes.slice(0, 3).map(n => n.html.slice(0, 160) + " " + n.failureSummary).join("\n")).join("\n"))`)
	if violations != "" {
		b.t.Errorf("%s is not accessible:\n%s", name, violations)
	}
}

// Fits checks that everything that a selector matches is inside the window.
func (b *Tab) Fits(name, selector string) *Tab {
	b.t.Helper()
	outside := b.Eval(`[...document.querySelectorAll(` + Quoted(selector) + `)].filter(e => {
		const r = e.getBoundingClientRect()
		return r.top < 0 || r.left < 0 || r.bottom > innerHeight || r.right > innerWidth
	}).map(e => e.outerHTML.slice(0, 60))`)
	if outside != "" {
		b.t.Errorf("%s runs off the screen: %s", name, outside)
	}
	return b
}
