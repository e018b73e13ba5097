package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"parlor/domain/undercover"
)

// peekAtWord holds the card down, reads it, and lets go.
func (b *tab) peekAtWord() string {
	b.t.Helper()
	b.wait(shown("#word") + " && !" + shown("#secret"))
	b.eval(`document.getElementById("word").dispatchEvent(new PointerEvent("pointerdown", {bubbles: true}))`)
	word := b.text("#secret")
	b.eval(`dispatchEvent(new PointerEvent("pointerup"))`)
	b.wait("!" + shown("#secret"))
	return word
}

func (b *tab) voteFor(player string) *tab {
	b.t.Helper()
	return b.click("#choice-" + player + " label").click(".uc-cast").wait(`!document.querySelector(".uc-cast")`)
}

func (b *tab) matchID() string { return b.eval(`location.pathname.split("/")[2]`) }

func TestUndercoverFromTheFormToTheRematch(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	host := newPhone(t).open(s.url).click(".games a[href='/admin']").fill("[name=yourName]", "Ada").inspect("undercover-setup").click(".uc-setup button")
	link := host.see("#summary", "You play as Ada").text("#join-all code")
	room := &ucRoom{client: s.client, hosted: hosted{ID: host.matchID()}}
	screen := host.another().size(1280, 720).open(host.eval(`document.querySelector("a[href*='/screen/']").href`))
	phones := []*tab{host}
	for _, name := range []string{"Bob", "<i>Cy</i>", "Dee", "小明"} {
		phones = append(phones, newPhone(t).joinAs(link, name))
	}
	phones[1].see("#table", "小明").see("#table", "<i>Cy</i>").inspect("undercover-lobby")
	screen.see(".uc-seats", "小明").inspect("undercover-screen-lobby")
	host.see("#run-lobby", "5 players").inspect("undercover-control-lobby").click("#start button")

	phone, word, holders := map[string]*tab{}, map[string]string{}, map[string][]string{}
	for i, seat := range room.view("").Seats {
		id := seat.PlayerID
		phone[id], word[id] = phones[i], phones[i].peekAtWord()
		holders[word[id]] = append(holders[word[id]], id)
	}
	order := room.view("").Order
	hidden := order[slices.IndexFunc(order, func(id string) bool { return len(holders[word[id]]) == 1 })]
	scapegoat := order[slices.IndexFunc(order, func(id string) bool { return id != hidden && phone[id] != host })]
	describe := func(id, clue string) {
		t.Helper()
		phone[id].see("#headline", "Your turn").fill("[name=text]", clue).click(".uc-move button").wait(`!document.querySelector("[name=text]")`)
	}
	voteOut := func(target, other string, voters []string) {
		t.Helper()
		phone[target].voteFor(other).see("#detail", "You voted for")
		for _, id := range voters {
			if id != target {
				phone[id].voteFor(target)
			}
		}
	}

	phone[order[0]].fill("[name=text]", "A "+strings.ToUpper(word[order[0]])).click(".uc-move button").see(".error", "uses your own word")
	describe(order[0], "zzz")
	host.see("#table", "zzz").click("#strikes summary").click("#strike-1")
	for i, id := range order {
		if i == 3 {
			phone[id].see("#headline", "Your turn").inspect("undercover-turn")
			screen.see(".uc-seats", "no. 3")
		}
		describe(id, fmt.Sprintf("<b>Qq</b> no. %d", i+1))
	}
	phone[hidden].click("#choice-" + scapegoat + " label").inspect("undercover-voting")
	voteOut(scapegoat, hidden, order)
	phone[scapegoat].see("#status", "You are out").see(".uc-news", "is out majority").inspect("undercover-out")
	host.see(".uc-news", "is out").inspect("undercover-control-playing")
	screen.see(".uc-news", "is out").inspect("undercover-screen-tally")

	// The next speaker has wandered off for ten minutes, and so has the host.
	living := slices.DeleteFunc(slices.Clone(order), func(id string) bool { return id == scapegoat })
	waker := phone[living[1+slices.IndexFunc(living[1:], func(id string) bool { return phone[id] != host })]]
	s.advance(10 * time.Minute)
	waker.eval(`document.dispatchEvent(new Event("visibilitychange"))`)
	waker.click("[id^=stalled] button").see("#table", "skipped")
	for _, id := range living[1:] {
		describe(id, "zzz again")
	}
	innocent := living[slices.IndexFunc(living, func(id string) bool { return id != hidden })]
	voteOut(hidden, innocent, living)
	phone[scapegoat].see("#headline", "The majority wins").see("#detail", "You win 1 point").see("#undercover-word", word[hidden]).inspect("undercover-reveal")
	screen.see("#normal-word", word[innocent]).inspect("undercover-screen-reveal")

	phone[scapegoat].click("#rematch")
	for id, p := range phone {
		if again := p.see("#banner", "GAME 2").peekAtWord(); p.matchID() == room.ID {
			t.Errorf("%s still has %q from the first game", id, again)
		}
	}
	screen.see(".kicker", "GAME 2")
	phone[scapegoat].click("a[href$='?stay']").see("#scores", "+1").see("#moved", "moved on")
}

func TestUndercoverJudgeWithOwnWordsAndBots(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	judge := newPhone(t).open(s.url + "/undercover").click("[name=judge][value=true]").click("[name=spoken][value=true]")
	judge.fill("[name=normal]", "beautiful").fill("[name=undercover]", "pretty").see(".uc-warnings", "Synonyms").inspect("undercover-setup-judge")
	judge.click("button.primary").see("[data-rule=synonyms]", "You may go ahead")
	judge.click("#other-words summary").fill("[name=normal]", "coffee").fill("[name=undercover]", "tea").click("#other-words button")
	judge.see("#normal-word", "coffee").wait(`!document.querySelector("[data-rule]")`)
	judge.click("#change summary").fill("[name=voteSeconds]", "60").click("#settings button").see("#settings", "Saved")

	judge.click("#own-deck summary").fill("#deck-text", "cat, dog\nsame, Same\nfurniture, table").click("#deck-check")
	judge.see("#deck-preview", "2 pairs found").see("#deck-preview", "1 line left out").see("#deck-preview", "1 pair with a warning").inspect("undercover-deck")
	file := filepath.Join(t.TempDir(), "pairs.csv")
	if err := os.WriteFile(file, []byte("cr\xeape;gaufre\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	judge.run(chromedp.SetUploadFiles("#deck-file", []string{file})).see("#deck-preview", "Windows-1252").click("#deck-use").see("#summary", "your own 1 pair")

	room := &ucRoom{client: s.client, hosted: hosted{ID: judge.matchID()}}
	player := newPhone(t).joinAs(judge.text("#join-all code"), "Ada")
	judge.click("#add-bots button").see("#run-lobby", "bots").click("#start button").see("#judge-words", "coffee").see("#table", "undercover")
	me := room.view("").Seats[0].PlayerID
	for v := room.view(""); v.Phase == undercover.PhaseDescribing; v = room.view("") {
		if v.Speaker == me {
			player.click(fmt.Sprintf("#clue-%d button", v.Turn)).see("#table, .uc-move", "said aloud")
		} else {
			s.advance(undercover.BotDelay)
		}
	}
	s.advance(undercover.BotDelay)
	judge.see("#table", "voted for").see("#detail", "Yet to vote: Ada").inspect("undercover-judge")
	judge.click("#redeal-1 summary").click("#redeal button").see("#judge-words", "crêpe")
	if word := player.see("#banner", "NEW WORDS").peekAtWord(); word != "crêpe" && word != "gaufre" {
		t.Errorf("after the redeal the word is %q", word)
	}
}

func TestUndercoverScreenFitsEveryRoom(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	screen := newPhone(t).size(1280, 720)
	for _, players := range []int{6, 12, undercover.MaxPlayers} {
		r := s.newUndercover(players, obj{"turnSeconds": 60})
		fits := func(phase string) {
			t.Helper()
			screen.open(r.Screen).see(".uc-seats", "Friend")
			if screen.eval(`[...document.querySelectorAll(".uc-seats li")].some(e => e.getBoundingClientRect().bottom > innerHeight)`) == "true" {
				t.Errorf("%d players do not fit on the screen %s", players, phase)
			}
		}
		fits("in the lobby")
		normal, hidden := r.asHost("/start", nil).sides()
		for v := r.view(""); v.Phase == undercover.PhaseDescribing; v = r.view("") {
			r.post(r.api("/clue"), r.tokens[v.Speaker], obj{"round": 1, "text": strings.Repeat("a lengthy ", undercover.MaxClueLength/10)}).ok()
		}
		r.voteOut(normal[0])
		fits("after a vote")
		if players == undercover.MaxPlayers {
			screen.inspect("undercover-screen-full")
		}
		for _, id := range hidden {
			r.asHost("/remove", obj{"playerId": id})
		}
		fits("at the end")
	}
}
