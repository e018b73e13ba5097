package browser

import (
	_ "embed"
	"encoding/json"
	"fmt"

	"parlor/templates/locale"
)

//go:embed layout.js
var layoutScript string

// LaysOut checks the open projector's scene in every language, and each of its slides. No text may be cut,
// lie over another or under a box, spill out of its own, or reach the window's edge. The languages are
// fetched into the same page, which costs far less than loading it again.
//
// Excused is a selector for what is shortened or covered on purpose, or "". If PARLOR_SCREENSHOTS
// names a folder, it saves a picture of each slide in English.
func (b *Tab) LaysOut(name, excused string) *Tab {
	b.t.Helper()
	var tags []string
	for _, l := range locale.All() {
		tags = append(tags, l.Tag)
	}
	languages, _ := json.Marshal(tags) // Texts always encode.
	b.Wait("document.querySelector('.screen')").Eval("(() => {" + layoutScript + "})()")
	if faults := b.Eval(fmt.Sprintf("layout.check(%s, %s)", languages, Quoted(excused))); faults != "" {
		b.t.Errorf("%s is not laid out well:\n%s", name, faults)
	}
	for slide := 0; screenshotFolder() != "" && b.Eval(fmt.Sprintf("layout.showSlide(%d)", slide)) == "true"; slide++ {
		b.photograph(fmt.Sprintf("layout-%s-%d", name, slide))
	}
	b.Eval("layout.showSlide(0)")
	return b
}
