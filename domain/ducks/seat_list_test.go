package ducks_test

import (
	"encoding/json"
	"strconv"
	"testing"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
)

// crowded has 100,000 players, who are folded in without the driver's checks of each.
func crowded(t *testing.T, trusted bool) *table {
	t.Helper()
	tb := newTable(t, 1, ducks.Create{Setup: match.Setup{Room: room.Setup{Trusted: trusted}}})
	for i := range 100_000 {
		joined := &room.PlayerJoined{Player: "crowd " + strconv.Itoa(i)}
		tb.Room.Apply(joined, tb.Now)
		tb.game.Apply(joined, tb.Now)
	}
	return tb
}

func TestARoomThatIsNotTrustedIsFullAt100000(t *testing.T) {
	t.Parallel()
	tb := crowded(t, false)
	tb.refused(domain.Conflict, "100", domain.Viewer{}, tb.joining("Ada"))
}

func TestATrustedRoomPlaysWithMoreAndListsThemBySeat(t *testing.T) {
	t.Parallel()
	tb := crowded(t, true)
	equal(t, "a place for the millionth", tb.game.CheckPlaces(900_000), nil)
	equal(t, "the refusal of one more", domain.CodeOf(tb.game.CheckPlaces(900_001)), domain.Conflict)
	tb.join(3)
	tb.must(host, match.Start{})
	tb.play("ppr")
	tb.Now = tb.Now.Add(10 * second)

	closed := stored(t, tb.game.Expire(tb.Env(domain.Viewer{})).Events[0].(*ducks.RoundClosed))
	equal(t, "losers by id", len(closed.Eliminated), 0)
	equal(t, "losers", closed.LoserCount(), 100_001)
	forged := stored(t, closed)
	forged.EliminatedSeats[0] = 100_000
	equal(t, "a forged close passes", tb.game.Audit(forged, tb.Now) == nil, false)
	equal(t, "the close's audit", tb.game.Audit(closed, tb.Now), nil)
	tb.game.Apply(closed, tb.Now)
	tb.expect("results", 1, 2)
	equal(t, "the rock's status", tb.you(2).Status, ducks.Ghost)

	decision, err := tb.game.Decide(ducks.FinishNow{}, tb.Env(host))
	equal(t, "the finish's refusal", err, nil)
	finished := stored(t, decision.Events[0].(*ducks.MatchFinished))
	equal(t, "ranks by id", len(finished.Ranking), 0)
	equal(t, "the finish's audit", tb.game.Audit(finished, tb.Now), nil)
	tb.game.Apply(finished, tb.Now)
	equal(t, "the papers' ranks", *tb.you(0).Rank+*tb.you(1).Rank, 1+2)
	equal(t, "the rock's rank", *tb.you(2).Rank, 3)
	equal(t, "the winner", finished.Winner(&tb.game.Match), tb.view(host).Winner.PlayerID)
	tie, _ := tb.game.TieOf(tb.game.Seat("crowd 7"))
	equal(t, "the tied", tie.Tied, 100_000)
	equal(t, "the place among them", tie.Place, tie.Rank-3)
}

// stored returns an event as it comes back from the log.
func stored[E any](t *testing.T, event *E) *E {
	t.Helper()
	data, err := json.Marshal(event)
	equal(t, "the error of encoding", err, nil)
	read := new(E)
	equal(t, "the error of decoding", json.Unmarshal(data, read), nil)
	return read
}
