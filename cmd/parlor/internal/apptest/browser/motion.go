package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// AtMoment allows motion, and holds every animation still at some milliseconds from its start,
// until the next Inspect. If PARLOR_SCREENSHOTS names a folder it saves a picture there.
func (b *Tab) AtMoment(name string, ms int) *Tab {
	b.t.Helper()
	b.theme("light").Eval("document.getAnimations().forEach(a => a.cancel())")
	call(b, func(ctx context.Context) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "no-preference"}},
		})
		return err
	})
	b.Eval(fmt.Sprintf("document.getAnimations().forEach(a => { a.pause(); a.currentTime = %d })", ms))
	if dir := os.Getenv("PARLOR_SCREENSHOTS"); dir != "" {
		call(b, func(ctx context.Context) error {
			png, err := chromedp.Run(ctx, chromedp.FullScreenshot(100))
			if err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%d.png", name, ms)), png, 0o600) //nolint:gosec // Whoever runs the tests names the folder.
		})
	}
	return b
}
