package undercover

import (
	"slices"
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// rejoin brings back someone who has left, with the token that they had.
func (r *party) rejoin(id string) {
	r.Helper()
	r.do(r.tokens[id], room.Join{Secret: r.code, Keys: room.Keys{Token: r.tokens[id].Keys[0], Recovery: domain.Key(id)}})
}

func TestARunningScoreSurvivesAnAbsence(t *testing.T) {
	for _, removed := range []bool{false, true} {
		r := started(t, 5, Choices{})
		winner := r.living(Normal)[0]
		r.finish()
		if removed {
			r.do(host, room.Remove{Player: winner})
		} else {
			r.do(r.tokens[winner], room.Leave{})
		}
		equal(r, "what was won", r.seat(winner).Won, 1)
		for range 2 {
			r.do(host, match.Rematch{})
			equal(r, "the players meanwhile", len(r.view(public).Order), 4)
			r.finish()
		}
		if removed {
			r.do(host, room.Restore{Player: winner})
		} else {
			r.rejoin(winner)
		}
		r.do(host, match.Rematch{})
		equal(r, "the score", r.seat(winner).Score, 1)
		r.replaysAlike()
	}
}

func TestAPlayerWhoWasDealtInComesBackAsALatecomer(t *testing.T) {
	r := started(t, 6, Choices{})
	back := r.living(Normal)[0]
	r.do(host, room.Remove{Player: back})
	r.do(host, room.Restore{Player: back})
	v := r.view(r.tokens[back])
	equal(r, "the places", []int{len(v.Seats), len(v.Waiting), len(v.Candidates)}, []int{6, 0, 5})
	equal(r, "their part", []any{v.You.Status, v.You.Word, r.seat(back).Alive}, []any{Waiting, "", false})
	r.refuses(r.tokens[back], Clue{Round: 1, Text: "hot"}, domain.Forbidden, "")

	r.do(host, room.Remove{Player: back})
	r.do(host, room.Restore{Player: back})
	r.do(host, Redeal{})
	equal(r, "being in the redeal", slices.Contains(r.view(public).Order, back), false)
	r.finish()
	r.do(host, match.Rematch{})
	equal(r, "the rematch", []any{len(r.view(public).Order), r.seat(back).Score}, []any{6, 0})
	r.replaysAlike()
}

func TestARestoredPlayerWinsNothingInTheMatchThatTheyLost(t *testing.T) {
	r := started(t, 6, Choices{})
	back := r.living(Normal)[0]
	r.do(host, room.Remove{Player: back})
	r.do(host, room.Restore{Player: back})
	r.finish()
	equal(r, "their score", r.seat(back).Score, 0)
}

func TestTheFinishedTableStaysAsItWas(t *testing.T) {
	r := started(t, 5, Choices{})
	r.finish()
	before := r.view(public).Seats
	r.do(r.tokens[r.ids[0]], room.Leave{})
	r.rejoin(r.ids[0])
	r.do(host, room.Remove{Player: r.ids[1]})
	r.do(host, room.Restore{Player: r.ids[1]})
	equal(r, "the seats", r.view(public).Seats, before)
	r.replaysAlike()
}

func TestErasingAPersonWipesTheirCluesInEveryMatch(t *testing.T) {
	r := started(t, 3, Choices{})
	first := r.game
	speaker := r.view(public).Speaker
	r.do(r.tokens[speaker], Clue{Round: 1, Text: "qq private"})
	r.finish()
	r.do(r.tokens[speaker], room.Leave{})
	r.do(host, match.Rematch{})
	r.do(host, room.ErasePerson{Player: speaker})
	equal(r, "their clue", first.View(host, r.Now).(View).Rounds[0].Clues[0].Text, Erased)
	equal(r, "what is stored", []bool{r.Stores("qq private"), r.Stores("clue 2")}, []bool{false, true})
	r.replaysAlike()
}

func TestANameThatIsAddedAgainOnOnePhoneIsTheSamePerson(t *testing.T) {
	r := onePhone(t, 1, 4, Settings{})
	r.passRound()
	winner := r.seat(r.living(Normal)[0])
	r.do(host, CallVote{Player: r.living(Undercover)[0]})
	r.do(host, room.Remove{Player: winner.PlayerID})
	r.do(host, Rematch{Lobby: true})
	r.do(host, AddPlayer{Name: winner.Name})
	equal(r, "their score", r.seat(winner.PlayerID).Score, 1)
	r.replaysAlike()
}
