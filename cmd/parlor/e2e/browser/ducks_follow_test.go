package browser_test

import (
	"fmt"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

// noteRequests marks the document, and has "asked" list what it fetches apart from views by polling.
const noteRequests = `window.asked = [], window.fetch = (fetch => (url, init) => (String(url).endsWith("/poll") || asked.push(url), fetch(url, init)))(fetch), 0`

func ownID(phone *browser.Tab) string {
	return phone.Eval("JSON.parse(game.dataset.state).view.you.playerId")
}

func TestADucksPageFollowsARematchWithoutAsking(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "prizes": obj{"1": obj{"name": "Laptop"}}})
	s.Post(m.API("/branding"), m.Token, obj{"accent": "#0044cc", "sponsor": "Prizes by Example"}).OK()
	gone := browser.NewPhone(t).JoinAs(m.JoinAll, "Gone")
	ada := browser.NewPhone(t).JoinAs(m.JoinAll, "Ada")
	bob := browser.NewPhone(t).JoinAs(m.JoinAll, "Bob")
	s.Post(m.API("/remove"), m.Token, obj{"playerId": ownID(gone)}).OK()
	s.Post(m.API("/start"), m.Token, nil).OK()
	ada.Choose("paper")
	bob.Reload().Choose("rock").See("#headline", "You came 2nd")
	ada.See("#prize-name", "Laptop").Eval(noteRequests)
	bob.Eval(noteRequests)

	s.Post(m.API("/rematch"), m.Token, nil).OK()
	next := apptest.Match{ID: bob.See("#headline", "You’re in!").See("#my-name", "Bob").See("#look", "Example").MatchID()}
	gone.See("#headline", "Starting soon").See("#my-name", "Watching")
	if got := bob.Wait(browser.Shown("#last-game")).Eval("asked.join()"); got != "" || next.ID == m.ID {
		t.Errorf("the page is at %s, and has asked for %s", next.ID, got)
	}

	// The seat is whole in the next game: its forms work, and it hears of its own changes.
	bob.Click("#seat-tools summary").Fill("#rename-self input", "Rob").Click("#rename-self button").See("#my-name", "Rob")
	bob.Wait(`asked.includes(location.href) && !document.querySelector("[aria-busy]")`).See("#headline", "You’re in!").Inspect("ducks-followed")
	s.Post(next.API("/rename"), m.Token, obj{"playerId": ownID(ada), "name": "Adele"}).OK()
	ada.Wait(browser.Shown("#next")).See("#prize-name", "Laptop")

	s.Post(next.API("/start"), m.Token, nil).OK()
	ada.See("#headline", "Round 1").See("#my-name", "Adele").Choose("rock")
	bob.Choose("paper").See("#headline", "You win!")
	ada.See("#headline", "You came 2nd").Wait(fmt.Sprintf(`asked && location.pathname === "/play/%s"`, next.ID))
	ada.Click("#last-game").See("#prize-name", "Laptop")
}

func TestPrivateResultsLeaveAPlayersOpenPageAlone(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "prizes": obj{"2": obj{"name": "Mug"}}})
	ada := browser.NewPhone(t).JoinAs(m.JoinAll, "Ada")
	bob := s.Join(m, "Bob")
	s.Post(m.API("/start"), m.Token, nil).OK()
	ada.Choose("rock").See("#move", "confirmed")
	s.PlayRound(m, 1, bob, "paper")
	ada.See("#prize-name", "Mug").Eval(`document.addEventListener("live:view", ({detail}) => window.framed = detail.name)`)
	stranger := browser.NewPhone(t).Open(s.URL+"/play/"+m.ID).See("#title", "Draw")

	s.Advance(time.Hour)
	s.Get(m.API("/poll"), "").OK().Lacks("Bob")
	stranger.See("#title", "Erased game")
	ada.Wait(`window.framed === "Erased game"`).Click("#claim").Wait(browser.Shown("#claim-code"))
	ada.See("#title", "Draw").See("#detail", "Bob").See("#prize-list", "Mug")
	s.Post(m.API("/erase"), m.Token, obj{}).OK()
	ada.See("#title", "Erased game").See("#my-name", "Player 1")
}
