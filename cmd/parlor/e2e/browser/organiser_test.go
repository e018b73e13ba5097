package browser_test

import (
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

// inSight is a script that is true if an element needs no scrolling.
func inSight(selector string) string {
	return browser.Shown(selector) + "?.getBoundingClientRect().bottom < innerHeight"
}

func TestAFirstMatchTakesANameAndThreePresses(t *testing.T) {
	t.Parallel()
	apptest.KeepInShort(t)
	s := apptest.NewServer(t)
	host := browser.NewPhone(t).Size(1280, 800).Open(s.URL).Inspect("organiser-home")
	host.Wait(`document.querySelectorAll(".prize-rows > .stack > .prize-row").length === 1`)
	host.Fill("#host [name=name]", "Friday").Click("#host button.primary")
	host.Wait(inSight("#start")).Wait(inSight("#code")).Inspect("organiser-lobby").Click("#add-bots button").See("#roster", "bot")
	host.Click("#start button").See("#phase", "Choosing").Inspect("organiser-running")
	host.Open(s.URL+"/admin").See("#own", "Friday").Inspect("organiser-list")
	host.Size(320, 640).Open(s.URL + "/player?lang=ru").Wait(`document.querySelector("header").offsetHeight < 70`)
}

func TestStartSavesThePrizesAndTheTimingThatAreTyped(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Friday"})
	s.Join(m, "Ada", "Bo")
	host := browser.NewPhone(t).Open(m.Control).Click("#offer summary").Fill("#offer [name=prizeName]", "Laptop")
	host.Click("#pace summary").Fill("#set-pace [name=roundSeconds]", "47").Reload().Click("#start button").See("#phase", "Choosing")
	s.Post(m.API("/finish"), m.Token, nil).OK() // A running match's view has no prizes.
	s.Get(m.API(""), m.Token).OK("Laptop", `"roundSeconds":47`)
}

func TestTheDaysToAStartAreRounded(t *testing.T) {
	t.Parallel()
	m := apptest.NewServer(t).NewMatch(obj{"name": "Monday", "startingTime": "2027-01-11T10:00:00Z"})
	browser.NewPhone(t).Open(m.Control).See("#run-lobby", "Starts in 3 days")
}

func TestAJoinLeavesTheHostsCursorWhereItIs(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Friday"})
	host := browser.NewPhone(t).Open(m.Control).Click("#postpone summary").Fill("#at-time [name=startingTime]", "2027-01-09T19:30")
	s.Join(m, "Ada", "Bo")
	if host.See("#run-lobby", "2 players").Eval("String(document.activeElement.name)") != "startingTime" {
		t.Error("the field has lost the cursor")
	}
}

func TestAHostRemovesAndRestoresAGuestFromTwoDevices(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Friday"})
	laptop := browser.NewPhone(t).Size(1280, 800).Open(m.Control)
	phone := browser.NewPhone(t).Open(m.Control).Click("#who-joins > summary")
	laptop.Click("#who-joins > summary").Click("#guest-import summary").Fill("#add-guests textarea", "Name,Email\nAda {x},ada@example.org\nBo,bo@example.org")
	laptop.Click("#add-guests button").Click("#add-guests-use").See("#guests", "0 of 2")
	phone.Wait(`document.querySelector("#entry-mode [value=guests]").checked`)

	ada := browser.NewPhone(t).Open(m.JoinAll).Fill("[name=reference]", "ADA@example.org").Fill("[name=name]", "Ada {x}").Click("button.primary").See("#my-name", "Ada")
	phone.Eval(`String(window.confirm = question => (window.asked = question, true))`)
	phone.Click("#roster summary").Click("#roster .danger").See("#roster", "removed").Inspect("organiser-removed")
	if asked := phone.Eval("asked"); asked != "Remove Ada {x}?" {
		t.Errorf("the host was asked %q", asked)
	}
	ada.See("main", "removed").Wait(`document.querySelector("#seat-tools").hidden`).Inspect("organiser-removed-player")
	laptop.See("#guest-list", "removed").Click("#roster summary").Click("#roster [id^=restore] button").See("#guests", "1 of 2")
	ada.See("#headline", "You’re in").Wait(browser.Shown("#seat-tools"))
	laptop.Click("#links summary").Click("#make-links button").See("#links .list", "used 0 of 1").Click("#api summary").Inspect("organiser-options")
}
