package browser_test

import (
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestAPlayerAndTheHostMendNames(t *testing.T) {
	s := apptest.NewServer(t)
	m := s.NewMatch(apptest.Obj{"name": "Friday"})
	s.Join(m, "Mother Goose")
	phone := browser.NewPhone(t).JoinAs(m.JoinAll, "Adda")
	phone.Eval(`document.addEventListener("seat:changed", () => (window.told = true))`)
	phone.Click("#seat-tools summary").Fill("#rename-self [name=name]", "Ada").Click("#rename-self button").Wait("window.told").Inspect("seat-tools")

	host := browser.NewPhone(t).Open(m.Control).See("#roster", "Ada")
	host.Click("#name-rules summary").Fill("[name=denyList]", "goose").Click("#preview-names").See("#names-preview", "Mother Goose")
	host.Inspect("names-preview").Click("#name-rules button").See("#name-rules", "Players renamed: 1")

	phone.Click("#leave button").Wait(`location.pathname === "/player"`).JoinAs(m.JoinAll, "Ada")
	s.Get(m.API("/players"), m.Token).OK(`"left":true`, `"total":3`).Lacks("Ada 2")
}
