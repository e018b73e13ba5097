package browser_test

import (
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
	"parlor/http/games"
)

func TestTheGamePageFindsItsFilesInTheCache(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	const fetched = `performance.getEntriesByType("resource").filter(e => /\.(js|css)$/.test(e.name) && e.transferSize > 0).map(e => e.name)`
	const allArrived = `[...document.querySelectorAll("link[rel=modulepreload], link[rel=stylesheet]")].every(l => performance.getEntriesByName(l.href).length)`
	for _, game := range games.All.MatchNames() {
		m := s.NewMatch(apptest.Obj{"name": "Friday", "game": game})
		phone := browser.NewPhone(t).Open(m.JoinAll).Wait(allArrived).Wait(fetched + ".length")
		phone.Fill("[name=name]", "Ada").Click("button.primary").WaitForConnection("stream")
		if files := phone.Eval(fetched); files != "" {
			t.Errorf("the page of %s waited for %s", game, files)
		}
	}
}
