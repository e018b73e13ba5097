package browser_test

import (
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func loggedInPhone(t *testing.T, s *apptest.Server, username string) *browser.Tab {
	t.Helper()
	return browser.NewPhone(t).Open(s.URL+"/democracy/login").SubmitLogin(username, apptest.VoterPassword).See("header", "Profile")
}

const noTableScrollsSideways = `[...document.querySelectorAll("table")]
	.every(t => t.parentElement.scrollWidth <= t.parentElement.clientWidth)`

func TestOneVisitGoesFromYesterdayToShare(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	voters := s.RegisterVoters("Ann", "Bob", "Cat", "Dan", "Eve")
	s.PlayDay(voters, "scissors", "rock", "rock", "rock", "paper")
	s.PlayDay(voters, "rock", "rock", "rock", "paper", "paper")
	s.Post("/api/democracy/spend", voters[1], obj{"points": 3, "action": "boost"}).OK()
	ann := loggedInPhone(t, s, "Ann").Size(390, 664).See("#earned", "earned you 5 points").Fits("the ballot", ".candidate, #cast")
	ann.Eval(`(window.samePage = true, navigator.share = async (data) => { window.shared = data.text })`)
	ann.See("#fight-2", "Rock blunted scissors").See("#called-it", "Cat").Inspect("democracy-today")
	ann.Click("[value=paper]").Click("#cast").See("#voted", "3 days in a row")

	ann.Fill("[name=points]", "2").Run(chromedp.KeyEvent("\r")).Click("#all-points").Click("#boost").See("#points", "0 points")
	if moves := s.DemocracyView(voters[0]).You.Today; len(moves) != 1 || moves[0].Points != 7 {
		t.Errorf("Enter spent points: %v", moves)
	}
	ann.See(".spenders", "Boosted 7").Click("#share-week").Wait("window.shared && window.samePage")
	if got, want := ann.Eval("window.shared"), "Democracy, days 1 to 2: 7 points\n✌️✊\n🟨🟩\n"+s.URL+"/democracy"; got != want {
		t.Errorf("shared %q, want %q", got, want)
	}
	ann.Eval("navigator.share = undefined")
	ann.Click("#share-week").See("#share .done", "into your chat").Size(320, 568).Inspect("democracy-today-small")
}

func TestASeasonsEndOnAPhone(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	voters := s.RegisterVoters("Ann", "Bob")
	for range 12 {
		s.PlayDay(voters, "rock", "rock")
	}
	s.Advance(5 * time.Hour)
	s.Post("/api/democracy/spend", voters[0], obj{"points": 6, "action": "boost"}).OK()
	s.Advance(24 * time.Hour)
	bob := loggedInPhone(t, s, "Bob").See(".victory", "You lost 12 unspent points").Fits("the ballot", ".candidate, #cast").Inspect("democracy-season-end")
	bob.Click("#got-it").Wait(`!document.querySelector(".victory")`).Reload().Wait(`!document.querySelector(".victory")`)
	bob.Size(320, 568).Open(s.URL+"/democracy/history").See("#diary-13", "You lost 12 unspent points").Inspect("democracy-season-days")
	bob.Open(s.URL + "/signin?token=" + apptest.AdminToken)
	for _, path := range []string{"/democracy/data", "/democracy/statistics", "/democracy/faq", "/replay/democracy-1"} {
		bob.Open(s.URL + path).Eval(`document.querySelectorAll("details").forEach(d => d.open = true)`)
		if bob.Inspect("narrow"+strings.ReplaceAll(path, "/", "-")).Eval(noTableScrollsSideways) != "true" {
			t.Errorf("a table of %s is too wide for 320 px", path)
		}
	}
}

func TestAProfileOnTwoDevices(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	me := s.RegisterVoters("Ann")[0]
	phone := loggedInPhone(t, s, "Ann").Open(s.URL + "/democracy/profile")
	s.Post("/api/account/profile", me, obj{"firstName": "Annabel", "colour": "green"}).OK()
	phone.Fill("[name=spicy]", "yes").Click("#answers button").See("#answers .done", "Saved")
	s.Get("/api/account", me).OK(`"firstName":"Annabel"`, `"colour":"green"`, `"spicy":"yes"`)

	s.Post("/api/account/password", me, obj{"password": apptest.VoterPassword, "newPassword": "battery staple"}).OK()
	phone.Click("#download").See("h1", "Log in").SubmitLogin("Ann", "battery staple").See("#account", "Download my data")
}

func TestTwoResetLinksInOneBrowser(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	s.RegisterVoters("Ann", "Bob")
	admin := browser.NewPhone(t).Open(s.URL + "/signin?token=" + apptest.AdminToken).Open(s.URL + "/democracy/admin")
	var tabs []*browser.Tab
	for _, name := range []string{"Ann", "Bob"} {
		link := admin.Fill("[name=username]", name).Click("#reset-link button").Text("#link code")
		admin.Reload().Wait(`!document.querySelector("#link")`)
		tabs = append(tabs, admin.Another().Open(link).See("h1", name))
	}
	tabs[0].Fill("[name=password]", "battery staple").Click("#reset button").See("header", "Profile")
	s.LogInAs("Ann", "battery staple").OK()
	s.LogInAs("Bob", apptest.VoterPassword).OK()
}

func TestSigningUpWaitsItsTurn(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	s.RegisterVoters("Ann")
	phone := browser.NewPhone(t).Open(s.URL + "/democracy/signup")
	phone.SubmitLogin("ann", "battery staple").See(".error", "taken")
	phone.Eval(`(send => { window.busy = true; window.fetch = (...request) => busy ? new Response("", {status: 503}) : send(...request) })(fetch)`)
	phone.Fill("[name=username]", "Annabel").Click("#login button").See("#waiting", "when it is your turn").Inspect("democracy-waiting")
	phone.Eval("window.busy = false")
	phone.See("header", "Profile")
	s.LogInAs("Annabel", "battery staple").OK()
}
