package browser_test

import (
	"slices"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
)

func TestUndercoverPagesFollowAPlayersRematchOnceItIsDealt(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	phone := browser.NewPhone(t).SkipMoments()
	for _, settings := range []obj{{"judge": true}, {"turnSeconds": 15}} {
		r := s.NewUndercover(4, settings).AsHost("/start", nil)
		normal, hidden := r.Sides()
		asHolder(phone, r, "seat", r.Tokens[normal[0]], "/play/").See("#banner", "ROUND 1")
		r.AsHost("/remove", obj{"playerId": hidden[0]})
		phone.See("#detail", "left or was removed: Friend").See("#detail", "No undercover is left")
		r.ID = apptest.Decode[struct{ Next string }](r.Post(r.API("/rematch"), r.Tokens[normal[1]], obj{"awaitJudge": true})).Next
		if settings["judge"] == true {
			phone.See("#moved", "moved on").Inspect("undercover-moved-on")
			r.AsHost("/start", nil)
		}
		phone.See("#banner", "GAME 2 · ROUND 1")
	}
}

func TestUndercoverKeepsAVotersControlsStillAndInSight(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	r := s.NewUndercover(8, obj{}).AsHost("/start", nil)
	normal, _ := r.Sides()
	r.VoteOut(normal[0])
	r.Describe()
	host := asHolder(browser.NewPhone(t).SkipMoments(), r, "host", r.Token, "/play/")
	asHolder(host, r, "seat", r.Tokens[normal[1]], "/play/").See("#detail", "7 have yet").Fits("the ballot", ".uc-cast")
	if host.Eval(`document.getElementById("close-vote").getBoundingClientRect().top < innerHeight`) == "true" {
		t.Error("Close the vote is pinned over the host's own ballot")
	}
	const places = `[...document.querySelectorAll(".uc-choice, .uc-cast")].map(e => e.getBoundingClientRect().top)`
	before := host.Eval(places)
	for _, voter := range normal[2:] {
		r.Vote(voter, normal[1])
	}
	if after := host.See("#detail", "3 have yet").Eval(places); after != before {
		t.Errorf("others' votes moved the choices from %s to %s", before, after)
	}
	host.Inspect("undercover-host-voting").VoteFor(normal[2]).Fits("the host's bar", "#close-vote")
	host.Wait(uncovered).Click("#more > summary").Click("#removals summary").Wait(browser.Shown("#remove-" + normal[0]))
}

func TestOnePhoneCountsOnlyRealLooksAndSpeaksEachHoldersLanguage(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	r := s.NewUndercover(0, obj{"onePhone": true, "deck": words.World, "names": []string{"Ada", "Yui", "Cy"}})
	phone := asHolder(browser.NewPhone(t), r, "host", r.Token, "/play/").See("#headline", "Ada")
	phone.Click("#word").Reload().Wait(`document.querySelector("#pass button").disabled`)
	if r.View("").Looking {
		t.Error("a tap that showed no word counts as a look")
	}
	isEnglish := func(card string) bool {
		deck, _ := words.BuiltIn(words.World)
		return slices.ContainsFunc(deck.Pairs, func(p words.Pair) bool { return p.A == card || p.B == card })
	}
	const inEnglish = `document.documentElement.lang === "en"`
	const inJapanese = `document.documentElement.lang === "ja"`
	phone.PeekAtWord()
	phone.Click("#pass button").See("#headline", "Yui").Wait(uncovered).Click("#languages summary").Click("#languages [lang=ja]")
	yuis := phone.Wait(inJapanese).PeekAtWord()
	cys := phone.Click("#pass button").Wait(inEnglish).See("#headline", "Cy").PeekAtWord()
	if isEnglish(yuis) || !isEnglish(cys) {
		t.Errorf("Yui read %q, and then Cy read %q", yuis, cys)
	}
	phone.Click("#pass button").Click("[id^=forgot] summary").Click("#look button").Click("#no-look").See("#headline", "speaks first")
	if r.View("").Seats[0].LookedAgain != 0 {
		t.Error("a tap on a name counts as a second look")
	}
	phone.Click("[id^=forgot] summary").Click("#look [value='" + r.View("").Seats[1].PlayerID + "']")
	if again := phone.Wait(inJapanese).PeekAtWord(); again != yuis {
		t.Errorf("Yui's second look gives %q, want %q", again, yuis)
	}
}

func TestTheCategoriesOfEveryBuiltInDeckAreTranslated(t *testing.T) {
	t.Parallel()
	page := apptest.NewServer(t).Get("/undercover?lang=ru", "").Body
	for _, deck := range words.Decks() {
		for _, category := range undercover.CategoriesIn(deck.Pairs) {
			if strings.Contains(page, ">"+category+"<") || strings.Contains(page, "undercover.category.") {
				t.Errorf("the %s deck's %q is not in Russian", deck.ID, category)
			}
		}
	}
}

func TestUndercoverExplainsARestartedVoteAndItsReplayFitsAPhone(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	phone := browser.NewPhone(t).SkipMoments()
	r := s.NewUndercover(7, obj{}).AsHost("/start", nil)
	normal, hidden := r.Sides()
	r.Describe()
	r.Vote(normal[0], hidden[0])
	r.AsHost("/remove", obj{"playerId": normal[1]})
	asHolder(phone, r, "seat", r.Tokens[normal[0]], "/play/").See("#detail", "the vote has started over")
	r.AsHost("/remove", obj{"playerId": hidden[0]})
	phone.See("#scores", "Score after game 1").See("#record", "Points").Wait("!" + browser.Shown("#record-prizes"))
	const badgesAreWhole = `[...document.querySelectorAll(".uc-seat .badge.good")].every(e => e.offsetWidth > 2 * e.offsetHeight)`
	asHolder(phone, r, "host", r.Token, "/replay/").See(".uc-seats", "majority").Wait(badgesAreWhole).Inspect("undercover-replay-phone")
}
