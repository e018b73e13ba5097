package browser_test

import (
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestTheCodeWaitsBetweenMatches(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.PlayDuel("Day 1")
	s.Advance(20 * time.Hour)
	s.Get("/join/"+m.Code, "").Is(410)
	phone := browser.NewPhone(t).Open(s.URL+"/join/"+m.Code).See("#waits", "Keep this page open").Inspect("join-waiting")
	s.Rematch(m)
	phone.Fill("[name=name]", "Cy").Click("button.primary").See("#my-name", "Cy")
}

func TestAHostsSaveKeepsWhatAModeratorDenied(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Friday"})
	host := browser.NewPhone(t).Open(m.Control).Click("#name-rules summary").Fill("[name=denyList]", "goose")
	s.Post(m.API("/names"), s.NewCrew(m, "moderator").Token, obj{"denyList": []string{"swan"}}).OK()
	s.Join(m, "Mother Goose")
	host.Eval(`String(window.confirm = question => (window.asked = question, true))`)
	host.See("#roster", "Goose").Click("#rule-names button").See("#rule-names", "Players renamed: 1")
	host.Wait(`document.querySelector("[name=denyList]").value === "swan\ngoose" && asked.includes("made-up name: 1.")`)
}

func TestKeysReadForwardsInArabic(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Friday", "prizes": obj{"1": obj{"name": "Card", "secret": "4111 2222 3333"}}})
	host := browser.NewPhone(t).Open(m.Control).Open(s.URL + "/control/" + m.ID + "?lang=ar").Click("#offer summary")
	host.Wait(`["[name=prizeSecret]", "#code", "#join-all code"].every(s => getComputedStyle(document.querySelector(s)).direction === "ltr")`)
	host.Click("#name-rules summary").Fill("[name=denyList]", "4111 2222 3333\nمرحبا 12").Inspect("control-arabic")
}

func TestAHostWhoPlaysStartsFromTheirPhone(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	host := browser.NewPhone(t).Open(s.URL+"/admin").Fill("[name=game]", "undercover").Wait(browser.Shown("[name=yourName]"))
	host.Wait("!"+browser.Shown("[name=prizeName]")).Inspect("host-form-undercover").Fill("[name=game]", "ducks")
	host.Fill("[name=name]", "Friday").Click("#host button.primary")
	host.JoinAs(host.Wait(browser.Shown("#play-too")).Eval(`document.querySelector("#play-too").href`), "Ada")
	m := apptest.Match{ID: host.MatchID()}
	m.JoinAll = s.URL + "/join/" + apptest.Decode[struct{ Code string }](s.Get(m.API(""), apptest.AdminToken)).Code
	s.Join(m, "Bo")
	host.See("#detail", "2 players").Wait(`!detail.innerText.includes("host")`).Inspect("host-plays")
	const asks = `!!document.querySelector("#host-bar").dataset.confirm`
	s.Post(m.API("/postpone"), apptest.AdminToken, obj{"startingTime": "2027-06-01T09:00:00Z"}).OK()
	host.Wait(asks)
	s.Post(m.API("/postpone"), apptest.AdminToken, obj{}).OK()
	host.Wait("!" + asks)
	host.Click("#host-bar button").Choose("rock").Wait("!" + browser.Shown("#host-bar"))

	s.Post(m.API("/finish"), apptest.AdminToken, nil).OK()
	s.Post(m.API("/rematch"), apptest.AdminToken, nil).OK()
	host.Open(s.URL).Fill("#host [name=name]", "Saturday").Click("#host button.primary").See("h1", "Saturday")
	host.Open(s.URL + "/admin").Inspect("host-rooms")
	host.Wait(`[...document.querySelectorAll(".admin-room")].map(room => room.querySelectorAll("li").length).sort().join() === "1,2"`)
}

func TestAHostSetsUpTheNextDay(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.PlayDuel("Day 1")
	host := browser.NewPhone(t).Open(m.Control).Click("#room-table summary").See("#room-table tbody tr", "1st")
	host.Click("#plan summary").Fill("#plan [name=name]", "Day 2").Fill("#plan [name=startingTime]", "2027-01-09T09:00")
	host.Fill("#plan [name=prizeName]", "Game").Fill("#plan [name=prizeRank]", "2").Fill("#plan [name=prizeSecret]", "KEY-1")
	host.Click("#plan [name=onePrizeEach]").Click("#plan .primary").See("#plan .error", "one for each of its 2 winners")
	host.Fill("#plan [name=prizeSecret]", "KEY-1\nKEY-2").Reload().Inspect("control-plan")
	host.Click("#plan .primary").See("h1", "Day 2").See("#run-lobby", "planned for").See("#round", "Game").See("#code", m.Code[:3])

	next := apptest.Match{ID: host.MatchID()}
	host.Click("#details summary").Fill("#details [name=intro]", "Welcome back")
	s.Post(next.API("/details"), m.Token, obj{"name": "Day two"}).OK()
	host.Click("#details button").See("#details", "Saved").Size(1280, 800).Inspect("control-next-day")
	s.Get(next.API(""), "").OK(`"name":"Day two"`, `"intro":"Welcome back"`, `"onePrizeEach":true`, `"startingTime":"2027-01-09T`)
}

func TestAPlanOutlastsAnotherDevicesPlayAgain(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.PlayDuel("Day 1")
	host := browser.NewPhone(t).Open(m.Control).Click("#plan summary").Fill("#plan [name=name]", "Day 2")
	host.Fill("#plan [name=startingTime]", "2027-01-09T09:00").Fill("#plan [name=prizeName]", "Mug")
	host.Click("#add-prize").Fill("#added-prizes [name=prizeName]", "Pen")
	s.Post(m.API("/rematch"), m.Token, nil).OK()
	host.Click("#next").Wait(browser.Shown("#set-details")).Inspect("control-plan-kept")
	host.Click("#set-details button").See("h1", "Day 2").Click("#at-time button").See("#run-lobby", "planned for")
	host.Click("#offer-prizes > button:last-child").See("#round .prizes", "Mug").See("#round .prizes", "Pen")
}

func TestTryItIsOnePressFromTheMainPage(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	const try = "#game-ducks .moves button"
	visitor := browser.NewPhone(t).Open(s.URL).Wait(inSight(try)).Click(try).Wait(`location.pathname.startsWith("/play/")`)
	visitor.Choose("rock").See("#move", "confirmed")
}
