package browser_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
	"parlor/domain/undercover"
)

func TestUndercoverFromTheFormToTheRematch(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	host := browser.NewPhone(t).SkipMoments().BeforeEachPage(holdReveal).Open(s.URL)
	host.Click("#game-undercover .moves > a").Fill("[name=yourName]", "Ada").Inspect("undercover-setup").Click("#host button.primary")
	link := host.See("#summary", "You play as Ada").Text("#join-all code")
	room := &apptest.UndercoverRoom{Client: s.Client, Match: apptest.Match{ID: host.MatchID()}}
	screen := host.Another().SkipMoments().BeforeEachPage(holdMoments).BeforeEachPage(holdReveal)
	screen.Size(1280, 720).Open(host.Eval(`document.querySelector("a[href*='/screen/']").href`))
	phones := []*browser.Tab{host}
	for _, name := range []string{"Bob", "<i>Cy</i>", "Dee", "小明"} {
		phones = append(phones, browser.NewPhone(t).SkipMoments().BeforeEachPage(holdReveal).JoinAs(link, name))
	}
	phones[1].See("#table", "小明").See("#table", "<i>Cy</i>").Inspect("undercover-lobby")
	screen.See(".uc-seats", "小明").Inspect("undercover-screen-lobby")
	host.See("#table", "小明").Fits("the host's lobby", ".qr, #start").Inspect("undercover-host-lobby").Click("#start button")

	phone := map[string]*browser.Tab{}
	word := map[string]string{}
	holders := map[string][]string{}
	for i, seat := range room.View("").Seats {
		id := seat.PlayerID
		phone[id] = phones[i]
		word[id] = phones[i].PeekAtWord()
		holders[word[id]] = append(holders[word[id]], id)
	}
	order := room.View("").Order
	hidden := order[slices.IndexFunc(order, func(id string) bool { return len(holders[word[id]]) == 1 })]
	scapegoat := order[slices.IndexFunc(order, func(id string) bool { return id != hidden && phone[id] != host })]
	describe := func(id, clue string) {
		t.Helper()
		phone[id].See("#headline", "Your turn").Fill("[name=text]", clue).Click(".uc-move button").Wait(`!document.querySelector("[name=text]")`)
	}
	voteOut := func(target, other string, voters []string) {
		t.Helper()
		phone[target].VoteFor(other).See("#detail", "You voted for")
		for _, id := range voters {
			if id != target {
				phone[id].VoteFor(target)
			}
		}
	}

	phone[order[0]].Fill("[name=text]", "A "+strings.ToUpper(word[order[0]])).Click(".uc-move button").See(".error", "uses your own word")
	describe(order[0], "zzz")
	host.See("#table", "zzz").Click("#more > summary").Click("#strikes summary").Click("#strike-1").Click("#more > summary")
	for i, id := range order {
		if i == 3 {
			phone[id].See("#headline", "Your turn").Inspect("undercover-turn")
			screen.See(".uc-spotlight", "no. 3")
		}
		describe(id, fmt.Sprintf("<b>Qq</b> no. %d", i+1))
	}
	phone[hidden].Click("#choice-" + scapegoat + " label").Inspect("undercover-voting")
	voteOut(scapegoat, hidden, order)
	phone[scapegoat].See("#status", "You are out").See(".uc-news", "is out majority").Inspect("undercover-out")
	host.See(".uc-news", "is out").Inspect("undercover-host-playing")
	screen.See(".uc-news", "is out").Inspect("undercover-screen-tally")

	// The next speaker has wandered off for ten minutes, and so has the host.
	living := slices.DeleteFunc(slices.Clone(order), func(id string) bool { return id == scapegoat })
	waker := phone[living[1+slices.IndexFunc(living[1:], func(id string) bool { return phone[id] != host })]]
	s.Advance(10 * time.Minute)
	waker.Eval(`document.dispatchEvent(new Event("visibilitychange"))`)
	waker.Click("[id^=stalled] button").See("#table", "skipped")
	for _, id := range living[1:] {
		describe(id, "zzz again")
	}
	innocent := living[slices.IndexFunc(living, func(id string) bool { return id != hidden })]
	voteOut(hidden, innocent, living)
	phone[scapegoat].See("#headline", "The majority wins").See("#detail", "You win 1 point").See("#undercover-word", word[hidden]).Inspect("undercover-reveal")
	screen.See("#normal-word", word[innocent]).Inspect("undercover-screen-reveal")

	phone[scapegoat].Click("#rematch")
	for id, p := range phone {
		if id != scapegoat {
			// A player's press leaves the others time to read the reveal.
			p.See("#moved", "moved on").See("#undercover-word", word[hidden]).Click("#next")
		}
		if again := p.See("#banner", "GAME 2").PeekAtWord(); p.MatchID() == room.ID {
			t.Errorf("%s still has %q from the first game", id, again)
		}
	}
	// So it does the projector, for a while.
	screen.Wait(`document.querySelector("[data-rematch-by]")`).See("#normal-word", word[innocent])
	beatsUntilGame2(screen)
	phone[scapegoat].Click("a[href$='?stay']").See("#scores", "+1").See("#moved", "moved on")
}

func TestUndercoverJudgeWithOwnWordsAndBots(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	judge := browser.NewPhone(t).SkipMoments().Open(s.URL + "/undercover").Click("[name=judge][value=true]").Click("[name=spoken][value=true]")
	judge.Fill("[name=normal]", "beautiful").Fill("[name=undercover]", "pretty").See(".uc-warnings", "Synonyms").Inspect("undercover-setup-judge")
	judge.Click("button.primary").Click("#doubts summary").See("[data-rule=synonyms]", "You may go ahead")
	judge.Click("#other-words summary").Fill("[name=normal]", "coffee").Fill("[name=undercover]", "tea").Click("#other-words button")
	// Friends are scanning this screen, so the words show only while they are held.
	judge.Wait(`!document.querySelector("[data-rule]") && !/coffee/.test(document.body.innerText)`).Inspect("undercover-judge-lobby")
	if words := judge.PeekAtWord(); !strings.Contains(words, "coffee") {
		t.Errorf("the judge's card has %q", words)
	}
	judge.Click("#change summary").Fill("[name=voteSeconds]", "60").Click("#settings button").See("#settings", "Saved")

	judge.Click("#own-deck summary").Fill("#deck-text", "cat, dog\nsame, Same\nfurniture, table").Click("#deck-check")
	judge.See("#deck-preview", "2 pairs found").See("#deck-preview", "1 line left out").See("#deck-preview", "1 pair with a warning").Inspect("undercover-deck")
	file := filepath.Join(t.TempDir(), "pairs.csv")
	if err := os.WriteFile(file, []byte("cr\xeape;gaufre\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	judge.Run(chromedp.SetUploadFiles("#deck-file", []string{file})).See("#deck-preview", "crêpe;gaufre").Click("[data-charset][value=windows-1252]")
	judge.See("#deck-preview", "1 pair found").Click("#deck-use").See("#summary", "your own 1 pair")

	room := &apptest.UndercoverRoom{Client: s.Client, Match: apptest.Match{ID: judge.MatchID()}}
	player := browser.NewPhone(t).SkipMoments().JoinAs(judge.Text("#join-all code"), "Ada")
	judge.Click("#add-bots button").See("#table", "Bot").Click("#start button").See("#judge-words", "coffee").See("#table", "undercover")
	me := room.View("").Seats[0].PlayerID
	for v := room.View(""); v.Phase == undercover.PhaseDescribing; v = room.View("") {
		if v.Speaker == me {
			player.Click(fmt.Sprintf("#clue-%d button", v.Turn)).See("#table, .uc-move", "said aloud")
		} else {
			s.Advance(undercover.BotDelay)
		}
	}
	s.Advance(undercover.BotDelay)
	judge.See("#table", "voted for").See("#detail", "Yet to vote: Ada").Inspect("undercover-judge")
	judge.Click("#more > summary").Click("#redeal-1 summary").Click("#redeal button").See("#judge-words", "crêpe")
	if word := player.See("#banner", "NEW WORDS").PeekAtWord(); word != "crêpe" && word != "gaufre" {
		t.Errorf("after the redeal the word is %q", word)
	}
}
