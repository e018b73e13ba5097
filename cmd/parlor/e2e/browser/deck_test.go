package browser_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestAHostPicksAListsColumnsAndEncoding(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	host := browser.NewPhone(t).Open(s.URL + "/undercover").Click("[name=judge][value=true]").Click("button.primary")
	pick := func(name, value string) *browser.Tab {
		host.Wait(browser.Shown("#deck-pickers"))
		host.Eval(`(p => { p.value = "` + value + `"; p.dispatchEvent(new Event("change", {bubbles: true})); return ""; })` +
			`(document.querySelector("#deck [name=` + name + `]"))`)
		return host
	}
	host.Click("#own-deck summary").Fill("#deck-text", "pain,brioche,bagel").Click("#deck-check").See("#deck-preview", "column 3, so it was taken as the category")
	host.Fill("#deck-text", "word 1,word 2,word 3\npain,brioche,bagel").Click("#deck-check")
	host.See("#deck-preview", "exactly two columns")
	pick("a", "1").See("#deck-preview", "for each of the two words")
	pick("b", "3").See("#deck-preview", "pain / bagel").Inspect("undercover-deck-columns")

	file := filepath.Join(t.TempDir(), "pairs.csv")
	if err := os.WriteFile(file, []byte("r\xeaka,noga\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	host.Run(chromedp.SetUploadFiles("#deck-file", []string{file})).See("#deck-preview", "a guess could misspell")
	host.See("[data-charset][value=windows-1250]", "ręka,noga").Inspect("undercover-deck-encoding")
	host.Click("[data-charset][value=windows-1252]").See("#deck-preview", "rêka / noga")
	pick("charset", "windows-1250").See("#deck-preview", "ręka / noga")

	// The previewed list is a draft through a live update, and another form can save it.
	host.Click("#add-bots button").See("#table", "Bot").Wait(`document.querySelector("#deck").hasAttribute("data-unsaved")`)
	host.Eval(`String(document.querySelector("#deck").dispatchEvent(new CustomEvent("draft:save", {bubbles: true, detail: {}})))`)
	host.See("#deck", "The game deals from your 1 pair").See("#summary", "your own 1 pair")
	host.Wait(`!document.querySelector("#deck").hasAttribute("data-unsaved")`)
}
