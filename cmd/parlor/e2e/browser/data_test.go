package browser_test

import (
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestDataPagesInABrowser(t *testing.T) {
	t.Parallel()
	empty := apptest.NewServer(t)
	phone := browser.NewPhone(t).Open(empty.URL + "/democracy/data").Inspect("data-empty")
	phone.Open(empty.URL + "/democracy/statistics").Inspect("statistics-empty")

	s := apptest.NewDemoServer(t, 8, 40)
	phone.Open(s.URL+"/democracy/data").See("#day h2", "Day 8").Inspect("data")
	phone.Click("[rel=prev]").See("#day h2", "Day 7").Fill("[name=day]", "2").Click("#day button").See("#day h2", "Day 2")
	phone.Click("#race summary").See("#race table", "Target")
	phone.Open(s.URL+"/democracy/statistics").See("#no-signs summary", "no sign of a pattern").Inspect("statistics-folded")
	phone.Fits("the first leader", ".boards > :first-child tbody tr:first-child")
	phone.Wait(`!document.querySelector("[data-verdict=chance]").checkVisibility()`).Click("#no-signs > summary")
	phone.See("#no-signs .hint", "corrected p").Inspect("statistics")
}
