package ducks_test

import (
	"fmt"
	"testing"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
)

var prizes = []ducks.Prize{{Rank: 3, Name: "Mug", Link: "https://example.com/mug"}, {Rank: 1, Name: "Laptop", Link: "https://example.com/laptop"}}

// ranked finishes a match in which player i comes (i+1)th.
func ranked(t *testing.T) *table {
	t.Helper()
	tb := started(t, 5, prizes...)
	tb.refused(domain.Conflict, "not finished", player(0), ducks.Claim{})
	for _, letters := range []string{"ppppr", "pppr", "ppr", "pr"} {
		tb.play(letters)
		tb.Jump(3 * second)
	}
	return tb
}

func prizesHeld(tb *table) string {
	var held []string
	for i := range tb.joined {
		held = append(held, tb.you(i).Prize)
	}
	return fmt.Sprintf("%q", held)
}

func TestAPrizeCoversTheRanksUpToItsKey(t *testing.T) {
	tb := ranked(t)
	equal(t, "the prizes", prizesHeld(tb), `["Laptop" "Mug" "Mug" "" ""]`)
	equal(t, "the award before the claim", tb.game.Award(player(1)), nil)
	tb.twice(player(1), ducks.Claim{})
	award := tb.game.Award(player(1))
	equal(t, "the link", award.Link, "https://example.com/mug")
	holder, err := tb.game.CheckClaim(host, " "+award.Code[:3]+"-"+award.Code[3:])
	equal(t, "the holder", fmt.Sprint(holder.Rank, err), "2 <nil>")
	equal(t, "the host's award", tb.game.Award(host), nil)
	tb.refused(domain.Forbidden, "no prize", player(3), ducks.Claim{})
}

func TestAnUnclaimedPrizeCanBePassedOn(t *testing.T) {
	tb := ranked(t)
	tb.must(player(1), ducks.Claim{})
	tb.refused(domain.Conflict, "has been claimed", host, ducks.PassPrize{Player: tb.you(1).PlayerID})
	tb.twice(host, ducks.PassPrize{Player: tb.you(0).PlayerID})
	tb.refused(domain.Gone, "passed your prize on", player(0), ducks.Claim{})
	tb.must(host, ducks.PassPrize{Player: tb.you(3).PlayerID})
	equal(t, "the prizes", prizesHeld(tb), `["" "Mug" "Mug" "" "Laptop"]`)
	tb.refused(domain.Conflict, "every ranked player", host, ducks.PassPrize{Player: tb.you(2).PlayerID})
}

func TestPlayingAgainKeepsSeatsButNotPrizesOrTheDraw(t *testing.T) {
	tb := ranked(t)
	tb.refused(domain.Forbidden, "only the host", player(0), match.Rematch{})
	again := tb.playAgain()
	again.expect("lobby", 0, 5)
	equal(t, "the seat", again.you(4).PlayerID, tb.you(4).PlayerID)
	equal(t, "the prizes", len(again.view(host).Prizes), 0)
	if again.view(host).DrawCommitment == tb.view(host).DrawCommitment {
		t.Error("the revealed draw is used again")
	}
	tb.must(player(0), ducks.Claim{})
	equal(t, "a second rematch", tb.must(host, match.Rematch{}).Next, nil)
}
