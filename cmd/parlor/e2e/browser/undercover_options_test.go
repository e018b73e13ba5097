package browser_test

import (
	"slices"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
	"parlor/domain/undercover"
)

const (
	moment = "body > .uc-moment"
	// uncovered is true once a press would count again.
	uncovered = `!document.getElementById("press-cover") && !document.querySelector("[aria-busy]")`
)

// holdMoments makes each beat of a moment wait for nextBeat, and not for the clock.
const holdMoments = `(wait => {
	window.beats = [];
	window.setTimeout = (call, ms, ...rest) => new Error().stack.includes("moment.js") ? beats.push(call) : wait(call, ms, ...rest);
})(window.setTimeout.bind(window))`

// holdReveal does the same with the 12 seconds that a page gives to read the reveal. None of them has passed yet.
const holdReveal = `(wait => {
	window.beats ??= [];
	if (location.pathname.startsWith("/screen/")) performance.now = () => 0;
	window.setTimeout = (call, ms, ...rest) => ms === 12000 ? beats.push(call) : wait(call, ms, ...rest);
})(window.setTimeout.bind(window))`

// beatsUntil plays a held moment until it shows a text.
func beatsUntil(tab *browser.Tab, text string) *browser.Tab {
	shows := `document.querySelector("` + moment + `")?.innerText.includes(` + browser.Quoted(text) + `)`
	return tab.Wait(shows + ` || (beats.shift()?.(), false)`)
}

// beatsUntilGame2 lets a projector with held moments follow the rematch.
func beatsUntilGame2(screen *browser.Tab) {
	screen.Wait(`document.querySelector(".kicker")?.innerText.includes("GAME 2") || (window.beats?.shift()?.(), false)`)
}

// asHolder opens a page with a token's cookie, as if the browser had been given it.
func asHolder(tab *browser.Tab, r *apptest.UndercoverRoom, kind, token, path string) *browser.Tab {
	cookie := "parlor_" + kind + "_" + r.ID + "=" + token
	tab.Open(r.URL + "/rules").Eval(`document.cookie = "` + cookie + `; path=/"`)
	// Chromium stores a cookie in the background, so a request that follows at once can go without it.
	tab.Wait(`document.cookie.includes("` + cookie + `")`)
	return tab.Open(r.URL + path + r.ID)
}

func TestSixFriendsPlayWithMrWhite(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	host := browser.NewPhone(t).SkipMoments().Open(s.URL+"/undercover").Fill("[name=yourName]", "Ada")
	host.Click("[name=spoken][value=true]").Click("[name=mrWhite]")
	host.Click("#options summary").Click("[name=categories][value=Animals]").Inspect("undercover-setup-more").Click("#host button.primary")
	link := host.Text("#join-all code")
	room := &apptest.UndercoverRoom{Client: s.Client, Match: apptest.Match{ID: host.MatchID()}}
	screen := host.Another().BeforeEachPage(holdMoments).Size(1280, 720).Open(s.URL + "/screen/" + room.ID)
	watcher := browser.NewPhone(t).BeforeEachPage(holdMoments).Open(s.URL + "/play/" + room.ID)
	phones := []*browser.Tab{host}
	for _, name := range []string{"Bob", "Cy", "Dee", "Eve", "Flo"} {
		phones = append(phones, browser.NewPhone(t).SkipMoments().JoinAs(link, name))
	}
	host.See("#table", "Flo").Click("#start button")

	// unmaskWhite reads the cards, and plays a round that puts Mr. White out.
	unmaskWhite := func(game string) (white *browser.Tab, name, majority string) {
		holders := map[string]int{}
		var whiteID string
		for i, phone := range phones {
			card := phone.See("#banner", game).PeekAtWord()
			holders[card]++
			if holders[card] > 1 {
				majority = card
			}
			if strings.Contains(card, "You are Mr. White") {
				room.ID = phone.MatchID()
				seat := room.View("").Seats[i]
				white = phone
				name = seat.Name
				whiteID = seat.PlayerID
			}
		}
		host.See("#headline", "speaks first")
		phones[3].Click("#open-vote button")
		for _, phone := range phones {
			if phone != white {
				phone.VoteFor(whiteID)
			}
		}
		white.VoteFor(room.View("").Order[0])
		return white, name, majority
	}

	white, name, _ := unmaskWhite("ROUND 1")
	if got := room.View("").Settings.Categories; len(got) != 1 || got[0] != "Animals" {
		t.Errorf("the categories are %q", got)
	}
	for kind, tab := range map[string]*browser.Tab{"phone": watcher, "screen": screen} {
		for _, beat := range [][2]string{{"VOTES ARE IN", "is out"}, {name + " is out", "Mr. White!"}, {"?", "Mr. White!"}} {
			if shown := beatsUntil(tab, beat[0]).Text(moment); strings.Contains(shown, beat[1]) {
				t.Errorf("the %s shows %q too soon: %s", kind, beat[1], shown)
			}
		}
		beatsUntil(tab, "Mr. White!").Fits("the vote", moment+" .uc-act").Inspect("undercover-moment-vote-" + kind)
	}
	white.See("#headline", "Your last chance").Inspect("undercover-guess").Fill("[name=text]", "qqq").Click(".uc-move button")
	beatsUntil(screen, "Wrong!")
	phones[1].See("#banner", "ROUND 2").See("#guessed", "guessed wrong").Wait(`!document.documentElement.outerHTML.includes("qqq")`)

	// The host's Play again takes everyone along.
	host.Click("#more > summary").Inspect("undercover-host-more").Click("#cancel button").Click("#rematch")
	beatsUntilGame2(screen)
	white, _, majority := unmaskWhite("GAME 2")
	white.Fill("[name=text]", strings.ToUpper(majority)+" ").Click(".uc-move button")
	white.See("#headline", "Mr. White wins").See("#detail", "You win 3 points! The majority’s word was guessed.").Inspect("undercover-white-wins")
	beatsUntil(beatsUntil(screen, "Right!"), "was Mr. White").See(moment, majority).Inspect("undercover-moment-end-screen")
}

func TestUndercoverOnOnePhone(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	phone := browser.NewPhone(t).BeforeEachPage(holdMoments).Open(s.URL).Click("#game-undercover .moves > a").Click("[name=onePhone][value=true]")
	phone.Fill("[name=names]", "Ada\nBob, Cy\n\nDee\nEve\n").Click("[name=mrWhite]").Inspect("undercover-phone-setup").Click("#host button.primary")
	phone.See("#headline", "Ada").Inspect("undercover-phone-pass")
	room := &apptest.UndercoverRoom{Client: s.Client, Match: apptest.Match{ID: phone.MatchID()}}

	holders := map[string][]string{}
	onward := []string{"pass to Bob", "pass to Cy", "pass to Dee", "pass to Eve", "put the phone down"}
	for i, seat := range room.View("").Seats {
		card := phone.See("#headline", seat.Name).See("#pass", onward[i]).PeekAtWord()
		holders[card] = append(holders[card], seat.PlayerID)
		if seat.Name == "Bob" {
			phone.Wait(`document.getElementById("secret").textContent === ""`).Reload().See("#headline", "Bob")
			if phone.Text("#word") != "Hold to see your word" || phone.PeekAtWord() != card {
				t.Error("a reload shows the word, or loses it")
			}
		}
		phone.Click("#pass button")
	}
	var white, hidden, word string
	for card, ids := range holders {
		if strings.Contains(card, "Mr. White") {
			white = ids[0]
		} else if len(ids) == 1 {
			hidden = ids[0]
			word = card
		}
	}

	phone.See("#headline", "speaks first").Click("[id^=forgot] summary").Click("#look [value='"+hidden+"']").See(".uc-pass", "second look")
	if again := phone.PeekAtWord(); again != word {
		t.Errorf("a second look gives %q, want %q", again, word)
	}
	phone.Wait(uncovered).Click("#pass button").See("#choice-"+hidden, "looked again").Click("#choice-" + white + " label").Inspect("undercover-phone-vote").Click(".uc-cast")
	beatsUntil(phone, "Mr. White!").Wait(uncovered).Click(moment+" button").Fill("[name=text]", word).Click(".uc-move button")
	beatsUntil(phone, "Wrong!").Wait(uncovered).Click(moment + " button").Click("#choice-" + hidden + " label").Click(".uc-cast")
	beatsUntil(phone, "was Mr. White").Inspect("undercover-moment-end-phone").Wait(uncovered).Click(moment + " button")
	phone.See("#headline", "The majority wins").See("#undercover-word", word).See("#scores", "+1").Inspect("undercover-phone-reveal")
	if next := phone.Click("#rematch").See(".uc-pass", "GAME 2").See("#headline", "Ada").PeekAtWord(); next == "" {
		t.Error("the rematch shows no word")
	}

	// The deal takes along a name that is typed but not yet added.
	phone.Wait(uncovered).Click("#more > summary").Click("#cancel button").Click("#again-later")
	phone.Fill("#add-player input", "bob").Click("#add-player button").See("#add-player", "has a seat already")
	phone.Fill("#add-player input", "Flo").Click("#start button").See(".uc-pass", "GAME 3")
	room.ID = phone.MatchID()
	if len(room.View("").Seats) != 6 {
		t.Error("the deal lost a typed name")
	}
}

func TestUndercoverKeepsWhatTheJudgeHasEntered(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	r := s.NewUndercover(3, obj{"judge": true})
	r.Post(r.API("/deck"), r.Token, "crêpe,gaufre").OK()
	judge := asHolder(browser.NewPhone(t).SkipMoments(), r, "host", r.Token, "/control/")

	judge.Click("#change summary").Fill("[name=deck]", "english").Click("#settings button")
	judge.Wait(`!document.getElementById("summary").innerText.includes("your own")`).Fill("[name=deck]", "custom").Fill("[name=voteSeconds]", "60")
	judge.Fill("[name=normal]", "coffee").Fill("[name=undercover]", "tea").Click("#start button").See("#banner", "ROUND 1")
	if v := r.View(r.Token); v.Words.Normal != "coffee" || v.Settings.VoteSeconds != 60 || v.HostDeck != 1 {
		t.Fatalf("Start now dealt %+v with %+v", v.Words, v.Settings)
	}

	_, hidden := r.Sides()
	r.VoteOut(hidden[0])
	judge.Fill("[name=normal]", "comet")
	r.ID = apptest.Decode[struct{ Next string }](r.Post(r.API("/rematch"), r.Tokens[hidden[0]], nil)).Next
	judge.See("#moved", "moved on").Fill("[name=undercover]", "meteor").Click("#rematch").See("#supply", "Your words are ready")
	judge.Click("#own-deck summary").Fill("#deck-text", "cat, dog\nsun, moon").Click("#start button").See("#banner", "GAME 2")
	if v := r.View(r.Token); *v.Words != (undercover.Words{Normal: "comet", Undercover: "meteor"}) || v.HostDeck != 2 {
		t.Errorf("the rematch dealt %+v, with a deck of %d", v.Words, v.HostDeck)
	}
}

func TestUndercoverThroughAPauseASkipAndAnAbsence(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	const long = "The Lord of the Rings: The Two Towers"
	r := s.NewUndercover(5, obj{"words": obj{"normal": long, "undercover": strings.Repeat("W", 40)}}).AsHost("/start", nil)
	order := r.View("").Order
	player := asHolder(browser.NewPhone(t).SkipMoments().Size(320, 640), r, "seat", r.Tokens[order[0]], "/play/")
	player.Eval(`document.getElementById("word").dispatchEvent(new PointerEvent("pointerdown", {bubbles: true}))`)
	player.Wait(`(e => e.scrollHeight <= e.clientHeight && e.scrollWidth <= e.clientWidth)(document.getElementById("word"))`).Inspect("undercover-long-word")

	player.Fill("[name=text]", "half a cl")
	r.AsHost("/pause", nil)
	player.See("#headline", "Paused").Wait(`document.querySelector("[name=text]").value === "half a cl"`)
	r.AsHost("/resume", nil)
	player.See("#headline", "Your turn").Click(".uc-move button").See("#table", "half a cl").See("#idle", "you can skip this turn in")

	// The second tap comes as soon as the button names the next player.
	host := asHolder(browser.NewPhone(t).SkipMoments(), r, "host", r.Token, "/play/")
	host.Eval(`document.addEventListener("page:updated", () => {
		const {left, top, height} = document.querySelector("#skip button").getBoundingClientRect();
		window.second = document.elementFromPoint(left + 20, top + height / 2);
	}, {once: true})`)
	host.Click("#skip button").Wait(`window.second`).Eval(`second.click()`)
	host.Wait(`!document.querySelector("[aria-busy]")`)
	if r.View("").Speaker != order[2] {
		t.Fatal("two taps skipped two players")
	}

	s.Advance(undercover.IdleLimit)
	player.Reload().Click("[id^=stalled] button").See("#seat-"+order[2], "away")
	r.AsHost("/cancel", nil)
	host.See("#again", "Away, and left out").Click("#rematch").See("#table", "is away")
	host.Click("#start button").See("#waiting", "Friend")
	absent := asHolder(browser.NewPhone(t), r, "seat", r.Tokens[order[2]], "/play/").See("#away", "you sit out")
	absent.Click("#away button").See("#status", "You are back")
	host.Click("#more > summary").Click("#removals summary").Wait(browser.Shown("#remove-" + order[2]))
	r.ID = host.MatchID()
	if slices.Contains(r.View("").Order, order[2]) {
		t.Error("the absent player was dealt in")
	}
}
