package ducks_test

import (
	"testing"

	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
)

func TestWhoeverNeverChoseRanksLast(t *testing.T) {
	tb := newTable(t, 1, ducks.Create{})
	tb.join(4)
	tb.must(host, ducks.Practice{})
	tb.play("---r")
	tb.must(host, match.Start{})
	tb.play("ppr-")
	tb.Jump(10 * second)
	tb.expect("results", 2, 3)
	tb.must(host, ducks.FinishNow{})
	equal(t, "the rank of who went out", *tb.you(2).Rank, 3)
	equal(t, "the rank of who only practised", *tb.you(3).Rank, 4)
}

func TestTheWinnerIsAliveEvenIfTheyNeverChose(t *testing.T) {
	tb := started(t, 4)
	tb.play("ppr-")
	tb.Jump(10 * second)
	tb.Jump(3 * second)
	tb.must(host, room.Remove{Player: tb.you(0).PlayerID})
	tb.must(host, room.Remove{Player: tb.you(1).PlayerID})
	equal(t, "the rank of the last one alive", *tb.you(3).Rank, 1)
	equal(t, "the rank of who went out", *tb.you(2).Rank, 2)
}
