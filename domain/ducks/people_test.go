package ducks_test

import (
	"fmt"
	"testing"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

func standings(tb *table) string {
	tb.t.Helper()
	all, err := tb.game.Standings(host)
	if err != nil {
		tb.t.Fatal(err)
	}
	return matchtest.Encode(all)
}

func TestFinishedStandingsNeverChange(t *testing.T) {
	tb := ranked(t)
	before := standings(tb)
	winner := tb.you(0).PlayerID
	tb.must(host, room.Remove{Player: winner})
	equal(t, "the standings after a removal", standings(tb), before)
	tb.must(host, room.Restore{Player: winner})
	equal(t, "the standings after a restoral", standings(tb), before)
	next := tb.playAgain()
	next.must(player(1), room.Leave{})
	next.must(host, room.Remove{Player: winner})
	next.join(1)
	equal(t, "the standings after the rematch has changed", standings(tb), before)
	equal(t, "the prizes", prizesHeld(tb), `["Laptop" "Mug" "Mug" "" ""]`)
	tb.CheckRefold(player(0), player(1))
}

func TestFinishedStandingsKeepTheLabelOfTheLinkThatAPlayerCameBy(t *testing.T) {
	tb := newTable(t, 1, ducks.Create{})
	join := tb.joining("Ada")
	join.Secret = tb.must(host, room.MakeLinks{References: []string{"Sales"}}).Events[0].(*room.LinkMade).Secret
	tb.must(domain.Viewer{}, join)
	tb.joined++
	tb.join(1)
	tb.must(host, match.Start{})
	tb.play("pr")
	before := standings(tb)
	next := tb.playAgain()
	next.must(player(0), room.Leave{})
	next.must(player(0), next.joining("Ada"))
	equal(t, "the standings after a return by the code", standings(tb), before)
}

func TestARestoredPlayerIsALatecomer(t *testing.T) {
	tb := started(t, 3)
	ada := tb.you(0).PlayerID
	tb.play("s")
	tb.must(host, room.Remove{Player: ada})
	tb.twice(host, room.Restore{Player: ada})
	equal(t, "her status", tb.you(0).Status, ducks.Ghost)
	equal(t, "who was restored", [2]bool{tb.you(0).Restored, tb.you(1).Restored}, [2]bool{true, false})
	tb.play("spr")
	equal(t, "the counts", tb.view(host).LastRound.Counts, ducks.Counts{Rock: 1, Paper: 1})
	equal(t, "her rank", tb.you(0).Rank, nil)
	equal(t, "the ranked", tb.view(host).Ranked, 2)
	tb.playAgain().expect("lobby", 0, 3)
	tb.CheckRefold(player(0))
}

func TestWhoeverLeftTheLobbyAndCameBackIsFoundAsTheWinner(t *testing.T) {
	tb := newTable(t, 1, ducks.Create{})
	tb.join(2)
	tb.must(player(0), room.Leave{})
	tb.must(player(0), tb.joining("P0"))
	tb.must(host, match.Start{})
	tb.play("-rp")
	found := tb.game.FindSeats("P0")
	equal(t, "the seats found", len(found), 1)
	equal(t, "the seat being removed", found[0].Removed, false)
	equal(t, "the winner", tb.view(host).Winner.PlayerID, found[0].ID)
}

func TestALaterModeratorChecksAnEarlierClaim(t *testing.T) {
	tb := ranked(t)
	next := tb.playAgain()
	next.must(host, room.AddCrew{Role: room.ByModerator})
	tb.must(player(0), ducks.Claim{})
	holder, err := tb.game.CheckClaim(domain.Holder(tb.AsHost().Crew()[0].Token), tb.game.Award(player(0)).Code)
	equal(t, "the holder", fmt.Sprint(holder.Rank, err), "1 <nil>")
	tb.CheckRefold(player(0))
}
