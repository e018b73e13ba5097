package browser_test

import (
	"slices"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
	"parlor/domain/undercover"
)

// oddOneOut is the player whose card nobody else has.
func oddOneOut(cards map[string]string) string {
	holders := map[string][]string{}
	for id, card := range cards {
		holders[card] = append(holders[card], id)
	}
	for _, ids := range holders {
		if len(ids) == 1 {
			return ids[0]
		}
	}
	return ""
}

func TestAnEveningStartsOnOnePhoneAndEndsOnSix(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	host := browser.NewPhone(t).SkipMoments().Open(s.URL + "/undercover").Click("[name=onePhone][value=true]")
	host.Fill("[name=names]", "Ada, Bob, Cy, Dee, Eve").Click("[name=ownPairs]").Click("#host button.primary")
	host.Fill("#deck-text", "crêpe, gaufre\nsun, moon").Click("#start button").See("#headline", "Ada")
	room := &apptest.UndercoverRoom{Client: s.Client, Match: apptest.Match{ID: host.MatchID()}}
	screen := host.Another().SkipMoments().Size(1280, 720).Open(s.URL + "/screen/" + room.ID)

	seats := room.View("").Seats
	cards := map[string]string{}
	for _, seat := range seats {
		cards[seat.PlayerID] = host.See("#headline", seat.Name).PeekAtWord()
		host.Wait(uncovered).Click("#pass button")
	}
	caught := oddOneOut(cards)
	if !slices.Contains([]string{"crêpe", "gaufre", "sun", "moon"}, cards[caught]) {
		t.Errorf("the first game dealt %q, which is not on the host's list", cards[caught])
	}
	host.Click("#choice-"+caught+" label").Click(".uc-cast").See("#headline", "The majority wins")

	host.Wait(uncovered).Click("#again-later").Click("#move-phones button").See("#headline", "tap your name")
	link := host.Text("#join-all code")
	room.ID = host.MatchID()
	tap := func(tab *browser.Tab, seat undercover.SeatView) *browser.Tab {
		return tab.Open(link).Click("#names [value='"+seat.PlayerID+"']").See("#me", seat.Name)
	}
	host.Inspect("undercover-moving").Click("#sit [value='"+seats[0].PlayerID+"']").See("#summary", "You play as Ada")
	bob := tap(browser.NewPhone(t).SkipMoments().Open(link).Inspect("undercover-tap-name"), seats[2])
	host.Click("#wrong-tap summary").Click("#undo-" + seats[2].PlayerID)
	bob.See("#me", "Watching").Wait(browser.Shown("#to-door"))
	phones := map[string]*browser.Tab{seats[0].PlayerID: host, seats[1].PlayerID: tap(bob, seats[1])}
	flo := browser.NewPhone(t).SkipMoments().Open(link).Click("#not-listed summary").Fill("[name=name]", "Flo").Click("button.primary").See("#me", "Flo")
	flo.Inspect("undercover-lobby-pictures")
	phones[room.View("").Seats[5].PlayerID] = flo
	screen.See("#detail", "Still without a phone: Cy, Dee").Inspect("undercover-screen-moving")
	for _, seat := range seats[2:] {
		phones[seat.PlayerID] = tap(browser.NewPhone(t).SkipMoments(), seat)
	}

	host.See("#headline", "Ready to deal").Click("#start button")
	for id, phone := range phones {
		cards[id] = phone.See("#banner", "GAME 2 · ROUND 1").PeekAtWord()
	}
	hidden := oddOneOut(cards)
	innocents := slices.DeleteFunc(room.View("").Order, func(id string) bool { return id == hidden })
	scapegoat := innocents[0]
	voteOut := func(target, other string, voters []string) {
		phones[target].VoteFor(other)
		for _, id := range voters {
			phones[id].VoteFor(target)
		}
	}
	host.Click("#open-vote button")
	voteOut(scapegoat, hidden, append([]string{hidden}, innocents[1:]...))
	host.See("#banner", "ROUND 2").Wait(uncovered).Click("#open-vote button")
	phones[scapegoat].See(".uc-move", "Whom do you suspect").Inspect("undercover-suspect").VoteFor(hidden).See("#detail", "You suspect")
	screen.See("#headline", "Who is undercover").Inspect("undercover-screen-vote")
	voteOut(hidden, innocents[1], innocents[1:])
	flo.See("#suspicions", "was right about")
	screen.See("#sleuths", "Out, but right").Inspect("undercover-screen-sleuths")

	for _, seat := range room.View("").Seats {
		want := 2
		for _, missedAGame := range []bool{seat.PlayerID == caught, seat.PlayerID == hidden, seat.Name == "Flo"} {
			if missedAGame {
				want--
			}
		}
		if seat.Score != want {
			t.Errorf("%s has %d points after both games, want %d", seat.Name, seat.Score, want)
		}
	}
	host.Wait(uncovered).Click("#end-evening button")
	flo.See("#podium .place-1", "2 points").Wait(`!document.getElementById("rematch")`).Inspect("undercover-podium")
	screen.See("#podium .place-1", "2 points").Inspect("undercover-screen-podium")

	host.Wait(uncovered).Click("#again-later").Click("#move-phones button").Wait(browser.Shown("#add-player"))
	host.Wait(uncovered).Click("#start button").See(".uc-pass", "GAME 3").See("#headline", "Ada")
	flo.See("#status", "the host’s phone")
	if strings.Contains(host.Text("main"), "Recovery code") {
		t.Error("the phone that goes round shows the code of the host's own seat")
	}
}
