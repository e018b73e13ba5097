package browser_test

import (
	"encoding/base64"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

// pickLogo chooses a file in the control page's logo field.
func pickLogo(host *browser.Tab, file []byte) *browser.Tab {
	host.Wait(browser.Shown("#logo input")).Eval(`(input => {
		const picked = new DataTransfer();
		picked.items.add(new File([Uint8Array.from(atob("` + base64.StdEncoding.EncodeToString(file) + `"), c => c.charCodeAt(0))], "logo.png"));
		input.files = picked.files;
		input.dispatchEvent(new Event("change", {bubbles: true}));
	})(document.querySelector("#logo input"))`)
	return host
}

// branded waits until a page shows the logo, the sponsor and the colour.
func branded(page *browser.Tab) *browser.Tab {
	return page.See("#look a", "Prizes by Example").Wait(`document.querySelector("#look img")?.naturalWidth === 300`).
		Wait(`getComputedStyle(document.querySelector("#look")).backgroundColor === "rgb(0, 51, 153)"`)
}

func TestACrewRunsABrandedShowOnCueToTheDrawAndATextPrize(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Keynote draw", "cueRounds": true, "prizes": obj{"1": obj{"name": "A game", "secret": "KEY-1234"}}})
	host := browser.NewPhone(t).Size(1280, 800).Open(m.Control)
	ada := browser.NewPhone(t).JoinAs(m.JoinAll, "Ada")
	screen := browser.NewPhone(t).Size(1280, 720).Open(m.Screen)

	pickLogo(host.Click("#branding summary"), []byte("not a picture")).See("#logo .error", "PNG, JPEG or WebP")
	pickLogo(host, apptest.Logo()).Wait(browser.Shown("#remove-logo"))
	host.Fill("#pick-accent", "#003399").Fill("[name=sponsor]", "Prizes by Example").Fill("[name=sponsorLink]", "example.com").Click("#set-look button")
	host.Click("#crew summary").Click("#add-crew [value=moderator]").See("#crew-links", "moderator").Click("#add-crew [value=stage]")
	branded(host.See("#crew-links", "stage hand")).Inspect("control-look")
	branded(ada)
	branded(screen).Inspect("look-screen")
	bo := branded(browser.NewPhone(t).Open(m.JoinAll)).Inspect("look-join").JoinAs(m.JoinAll, "Bo")
	rude := "#seat-" + s.Join(m, "Rude")[0].PlayerID

	moderator := browser.NewPhone(t).Open(host.Text("#crew-links li:first-child code"))
	moderator.Click(rude+" summary").Inspect("crew-moderator").Click(rude+" .danger").See(rude, "removed")
	stage := browser.NewPhone(t).Open(host.Text("#crew-links li:last-child code")).Click("#start button")
	ada.Choose("rock")
	bo.Choose("rock")
	stage.Wait(browser.Shown("#cue :enabled")).Inspect("crew-stage")
	stage.Click("#cue button").See("#round", "Round 2")
	screen.Fits("look-screen-round", "#look")
	branded(ada).Inspect("look-phone").Fits("look-phone", ".option")
	stage.Click("#finish button").See("#run-finished", "over")

	winner := map[string]*browser.Tab{"Ada": ada, "Bo": bo}[host.Text("#standings h2 bdi")]
	code := winner.Click("#claim").See("#prize-secret", "KEY-1234").Text("#claim-code")
	moderator.Fill("#check-claim input", code).Click("#check-claim button").See("#check-claim", "rank 1: A game")
	host.See("#standings", "✓ claimed").Inspect("control-awarding")

	host.Click("#again button").See("#run-lobby", "2 players")
	stage.See("#run-lobby", "2 players")
	host.Click("#crew summary").Click("#crew-links li:last-child .danger")
	stage.See("main", "ask the host")
	moderator.See("#previous", "Previous game").See("#roster", "Ada")
}
