package browser_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
)

func TestFromTheMainPageToAFirstClueInOnePress(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	visitor := browser.NewPhone(t).SkipMoments().Open(s.URL).Click("form[action='/try/undercover'] button")
	word := visitor.See("#headline", "Your turn").Fits("the first move", ".uc-emoji").Inspect("undercover-trial").PeekAtWord()
	room := &apptest.UndercoverRoom{Client: s.Client, Match: apptest.Match{ID: visitor.MatchID()}}
	me := room.View("").Speaker

	for v := room.View(""); !v.Over(); v = room.View("") {
		seat := v.Seats[slices.IndexFunc(v.Seats, func(s undercover.SeatView) bool { return s.PlayerID == me })]
		switch {
		case v.Speaker == me:
			visitor.Wait(uncovered).Click(fmt.Sprintf("#pick-%d button", v.Turn)).Wait(browser.Shown(fmt.Sprint("#said-", v.Turn)))
		case v.Phase == undercover.PhaseVoting && seat.Alive && !seat.Voted:
			visitor.Wait(browser.Shown(fmt.Sprint("#vote-", v.Turn))).Wait(uncovered)
			visitor.VoteFor(slices.DeleteFunc(v.Candidates, func(id string) bool { return id == me })[0])
		default:
			s.Advance(time.Minute)
		}
	}
	if v := room.View(""); !v.Trial || !slices.Contains(words.EmojiClues(word), v.Rounds[0].Clues[0].Text) {
		t.Errorf("the trial of %q was %+v", word, v)
	}
	visitor.See("#reveal", word).See("#trial-offer", "Host a real game").Inspect("undercover-trial-end")
	visitor.Wait(uncovered).Click("#try-again").See("#headline", "Your turn")
	s.Get("/api/matches", apptest.AdminToken).OK().Lacks(room.ID, visitor.MatchID())
	s.Verify()
}
