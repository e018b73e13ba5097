package browser

import (
	"fmt"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"parlor/cmd/parlor/internal/apptest"
)

// AtStep waits until a replay shows an event.
func (b *Tab) AtStep(line apptest.ReplayLine) *Tab {
	b.t.Helper()
	return b.Wait(fmt.Sprintf(`[["step", "Step %d of"], ["sentence", %s], ["event", %q], ["screen", ""]].every(
		([id, text]) => (e => e.textContent.trim() && e.textContent.includes(text))(document.getElementById("replay-" + id)))`,
		line.Version, Quoted(line.Sentence), line.Type))
}

// StepThrough goes from the first event to the last by keyboard.
func (b *Tab) StepThrough(lines []apptest.ReplayLine) *Tab {
	b.t.Helper()
	b.Eval(`document.querySelector("#replay-slider").focus()`)
	b.Run(chromedp.KeyEvent(kb.Home)).AtStep(lines[0])
	for _, line := range lines[1:] {
		b.Run(chromedp.KeyEvent(kb.ArrowRight)).AtStep(line)
	}
	return b
}
