package undercover

import (
	"slices"
	"strings"
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

// whiteGuessedWrong is a game of six at the start of its second round.
func whiteGuessedWrong(t *testing.T) *party {
	t.Helper()
	r := started(t, 6, withWhite)
	white := r.living(White)[0]
	r.voteOut(white)
	r.do(r.tokens[white], Guess{Text: "nearly"})
	return r
}

func (r *party) tapping(player, token string) room.Join {
	keys := room.Keys{Token: domain.KeyOf(token), Recovery: domain.KeyOf("recover " + token)}
	return room.Join{Secret: r.view(host).Code, Player: player, Keys: keys}
}

func TestOnePhoneSpeaksInTheOrderOfSittingFromAnyStart(t *testing.T) {
	starts := map[string]bool{}
	for seed := range uint64(30) {
		r := onePhone(t, seed, 4, Settings{})
		var names string
		for _, id := range r.view(public).Order {
			names += r.seat(id).Name
		}
		twiceRound := strings.Repeat("P0P1P2P3", 2)
		equal(r, names+" goes round the table", strings.Contains(twiceRound, names), true)
		starts[names] = true
	}
	if len(starts) != 4 {
		t.Errorf("the orders are %v", starts)
	}
}

func TestARoomMovesToAPhoneEachAndBack(t *testing.T) {
	r := onePhone(t, 1, 3, Settings{})
	ids := r.view(public).Order
	r.refuses(public, r.tapping(ids[0], "early"), domain.Conflict, "only between games")
	r.passRound()
	winner := r.living(Normal)[0]
	r.do(host, CallVote{Player: r.living(Undercover)[0]})
	r.do(host, Rematch{Lobby: true})
	r.do(host, Configure{Patch: Patch(`{"onePhone": false}`)})
	r.refuses(host, match.Start{}, domain.Conflict, "has no phone in this room yet")

	wrong := domain.Holder("wrong")
	r.do(public, r.tapping(winner, "wrong"))
	r.refuses(public, r.tapping(winner, "second"), domain.Conflict, "cannot be taken")
	r.refuses(wrong, r.tapping(without(ids, winner)[0], "greedy"), domain.Conflict, "cannot be taken")
	r.refuses(wrong, room.UndoTap{Player: winner}, domain.Forbidden, "host")
	r.do(host, room.UndoTap{Player: winner})
	r.repeats(host, room.UndoTap{Player: winner})
	equal(r, "the wrong phone's seat", r.view(wrong).You, nil)
	r.refuses(public, room.Recover{Recovery: domain.KeyOf("recover wrong")}, domain.NotFound, "recovery code")

	r.do(host, r.tapping(ids[0], ids[0]))
	for _, id := range ids[1:] {
		r.do(public, r.tapping(id, id))
	}
	equal(r, "the host's seat and a score", []any{r.seat(ids[0]).Host, r.seat(winner).Score}, []any{true, 1})
	r.do(host, match.Start{})
	equal(r, "a word on their own phone", r.view(domain.Holder(winner)).You.Word != "", true)
	// Otherwise a host could take a name back, tap it, and read its word.
	r.refuses(host, room.UndoTap{Player: winner}, domain.Conflict, "only between games")

	r.do(host, match.Cancel{})
	r.do(host, room.UndoTap{Player: winner})
	r.do(host, Rematch{})
	equal(r, "a rematch waits for the tap", r.view(public).Phase, match.PhaseLobby)
	r.do(host, Configure{Patch: Patch(`{"onePhone": true}`)})
	r.do(host, match.Start{})
	equal(r, "cards and a score on one phone", []int{len(r.passRound()), r.seat(winner).Score}, []int{3, 1})
	r.replaysAlike()
}

func TestOnlyANameFromTheOnePhoneCanBeTappedOrTakenBack(t *testing.T) {
	r := newParty(t, 1, 3, Choices{})
	r.refuses(public, r.tapping(r.ids[0], "thief"), domain.Conflict, "cannot be taken")
	r.refuses(host, room.UndoTap{Player: r.ids[0]}, domain.Conflict, "tapped no name")
}

func TestASuspectCountsForNothingAndIsSecretUntilTheEnd(t *testing.T) {
	r := whiteGuessedWrong(t)
	white := r.game.guess.PlayerID
	out := r.tokens[white]
	hidden := r.living(Undercover)[0]
	innocent := r.living(Normal)[0]
	r.refuses(out, Suspect{Target: hidden}, domain.Conflict, "vote")
	r.describe()
	r.refuses(r.tokens[innocent], Suspect{Target: hidden}, domain.Forbidden, "voted out")
	r.refuses(out, Suspect{Target: white}, domain.Invalid, "")
	r.do(out, Suspect{Target: hidden})
	r.repeats(out, Suspect{Target: hidden})
	r.refuses(out, Suspect{Target: innocent}, domain.Conflict, "have named")
	equal(r, "their own suspect", r.view(out).You.Suspect, hidden)
	for _, viewer := range []domain.Viewer{public, host, admin, r.tokens[hidden]} {
		equal(r, "a suspect shows", strings.Contains(matchtest.Encode(r.view(viewer)), "suspect"), false)
	}
	equal(r, "the event is withheld", strings.HasSuffix(r.disclosed(), "\nSuspectNamed"), true)

	r.do(host, CloseVote{})
	equal(r, "who is out", r.view(public).Rounds[1].Out, "")
	r.describe()
	r.do(out, Suspect{Target: innocent})
	r.finish()
	equal(r, "the reveal", r.seat(white).Suspects, []string{hidden, innocent})
	r.replaysAlike()
}

func TestTheHostCanGiveMrWhiteHisPoints(t *testing.T) {
	r := whiteGuessedWrong(t)
	white := r.game.guess.PlayerID
	r.refuses(host, AcceptGuess{}, domain.Conflict, "once the game is finished")
	r.finish()
	r.refuses(r.tokens[white], AcceptGuess{}, domain.Forbidden, "host")
	r.do(host, AcceptGuess{})
	r.repeats(host, AcceptGuess{})
	equal(r, "points and winner", []any{r.seat(white).Won, r.seat(white).Score, r.view(public).Winner}, []any{3, 3, Normal})
	r.do(host, Rematch{})
	equal(r, "his score in the next game", r.seat(white).Score, 3)
	r.replaysAlike()

	shared := whiteGuessedWrong(t)
	for !shared.view(public).Over() {
		shared.voteOut(shared.living(Normal)[0])
	}
	shared.refuses(host, AcceptGuess{}, domain.Conflict, "who won nothing")
}

func TestOnlyTheHostPlaysOnAfterThePodium(t *testing.T) {
	r := started(t, 4, Choices{})
	r.refuses(host, EndEvening{}, domain.Conflict, "podium needs")
	r.finish()
	r.refuses(r.tokens[r.ids[0]], EndEvening{}, domain.Forbidden, "host")
	r.do(host, EndEvening{})
	r.repeats(host, EndEvening{})
	equal(r, "podium", r.view(public).Podium, true)
	r.refuses(r.tokens[r.ids[0]], Rematch{}, domain.Gone, "")
	r.do(host, Rematch{})
	v := r.view(public)
	equal(r, "podium and scores", []bool{v.Podium, slices.ContainsFunc(v.Seats, func(s SeatView) bool { return s.Score > 0 })}, []bool{false, true})
	r.replaysAlike()
}
