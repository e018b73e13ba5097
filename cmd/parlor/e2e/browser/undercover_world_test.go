package browser_test

import (
	"slices"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
	"parlor/templates/locale"
)

func TestUndercoverWithThreeLanguagesAtOneTable(t *testing.T) {
	t.Parallel()
	tags := []string{"de", "ja", "ar"}
	for _, tag := range tags {
		if locale.Named(tag).Tag != tag {
			t.Fatalf("there is no catalog for %s", tag)
		}
	}
	s := apptest.NewServer(t)
	host := browser.NewPhone(t).SkipMoments().Speak(tags[0]).Open(s.URL+"/undercover").Fill("[name=yourName]", "Ada").Click("#host button.primary")
	link := host.Text("#join-all code")
	room := &apptest.UndercoverRoom{Client: s.Client, Match: apptest.Match{ID: host.MatchID()}}
	screen := host.Another().SkipMoments().Size(1280, 720).Open(s.URL + "/screen/" + room.ID)
	tabs := []*browser.Tab{host, browser.NewPhone(t).SkipMoments().Speak(tags[1]).JoinAs(link, "Yui"), browser.NewPhone(t).SkipMoments().Speak(tags[2]).JoinAs(link, "Nur")}
	host.See("#table", "Nur").Click("#start button")

	var cards []string
	for i, tab := range tabs {
		cards = append(cards, tab.Wait("document.documentElement.lang === "+browser.Quoted(tags[i])).PeekAtWord())
	}
	// The cards are one row of the deck, each in its reader's language.
	deck, _ := words.BuiltIn(words.World)
	var row []words.Translation
	for place := range deck.Pairs {
		own := slices.DeleteFunc(words.Translations(words.World, place), func(in words.Translation) bool {
			i := slices.Index(tags, in.Language)
			return i < 0 || cards[i] != in.A && cards[i] != in.B
		})
		if len(own) == len(tags) {
			row = own
		}
	}
	if row == nil {
		t.Fatalf("no row of the deck has %q", cards)
	}

	ids := room.View("").Seats
	seatOf := func(id string) int {
		return slices.IndexFunc(ids, func(s undercover.SeatView) bool { return s.PlayerID == id })
	}
	for _, id := range room.View("").Order {
		i := seatOf(id)
		tabs[i].Fill("[name=text]", cards[i]).Click(".uc-move button").Wait(browser.Shown(".uc-move .error")).Inspect("undercover-turn-in-" + tags[i])
		tabs[i].Fill("[name=text]", "123").Click(".uc-move button").Wait(`!document.querySelector("[name=text]")`)
	}
	for i, target := range []int{1, 0, 0} {
		tabs[i].VoteFor(ids[target].PlayerID)
	}
	for i, tab := range tabs {
		tab.See("#reveal", row[i].A).See("#reveal", row[i].B).Inspect("undercover-reveal-in-" + tags[i])
	}
	screen.Wait(`document.documentElement.lang === "de"`).See("#reveal", row[0].A).See("#reveal", row[0].B)
}

func TestUndercoverShowsTheLook(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	r := s.NewUndercover(3, obj{}).AsHost("/branding", obj{"accent": "#006644", "sponsor": "Tea & Co"}).AsHost("/start", nil)
	phone := asHolder(browser.NewPhone(t), r, "seat", r.Tokens[r.View("").Speaker], "/play/")
	for name, tab := range map[string]*browser.Tab{"phone": phone, "screen": browser.NewPhone(t).Size(1280, 720).Open(r.Screen)} {
		tab.See("#look", "Tea & Co").Wait(`getComputedStyle(document.getElementById("look")).backgroundColor === "rgb(0, 102, 68)"`).Inspect("undercover-look-" + name)
	}
}
