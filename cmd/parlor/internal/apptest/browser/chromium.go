// Package browser drives Chromium for the whole-program tests.
package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"parlor/cmd/parlor/internal/apptest"
)

// InsecureHost is a name for loopback that Chromium does not count as a secure context.
const InsecureHost = "parlor.test"

// chromium is the one browser that all tests share, started by the first that needs it.
var chromium struct {
	once sync.Once
	ctx  context.Context //nolint:containedctx // It is the browser's handle.
	stop func()
	err  error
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

func startChromium(t testing.TB) context.Context {
	t.Helper()
	apptest.SkipIfShort(t, "it needs a browser")
	path := findChromium()
	if path == "" {
		skipUnlessCI(t, "no Chromium on PATH or in PARLOR_CHROMIUM")
	}
	chromium.once.Do(func() {
		flags := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(apptest.Patience),
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
			chromedp.Flag("host-resolver-rules", "MAP "+InsecureHost+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"))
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

// Stop ends the shared browser, if a test started it. A package hands it to apptest.Main.
func Stop() {
	if chromium.stop != nil {
		chromium.stop()
	}
}
