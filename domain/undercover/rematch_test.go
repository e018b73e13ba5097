package undercover

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
	"parlor/domain/undercover/words"
)

func TestLatecomersWaitForTheRematch(t *testing.T) {
	r := started(t, 3, Choices{})
	late := r.join(public)
	unwanted := r.join(public)
	r.do(host, room.Remove{Player: unwanted})
	v := r.view(r.tokens[late])
	equal(r, "waiting", []any{v.Phase, len(v.Seats), len(v.Waiting), v.You.Status, v.You.Word}, []any{PhaseDescribing, 3, 1, Waiting, ""})
	r.refuses(r.tokens[late], Clue{Round: 1, Text: "hot"}, domain.Forbidden, "rematch")
	r.refuses(r.tokens[late], match.Rematch{}, domain.Conflict, "still on")
	winner := r.living(Normal)[0]
	r.finish()
	for r.game.Players < MaxPlayers {
		r.join(public)
	}
	r.refuses(public, r.joining(), domain.Conflict, "full")

	old := r.game
	r.refuses(public, match.Rematch{}, domain.Unauthorized, "token")
	r.do(r.tokens[late], match.Rematch{})
	v = r.view(r.tokens[late])
	equal(r, "rematch", []any{v.Phase, v.Number, len(v.Seats), v.You.Status, r.seat(winner).Score}, []any{PhaseDescribing, 2, MaxPlayers, Alive, 1})
	equal(r, "next", old.View(public, r.Now).(View).Next, v.ID)
	again, err := old.Decide(match.Rematch{}, r.Env(host))
	equal(r, "a second tap", []any{again, err}, []any{domain.Decision{}, nil})
}

func TestRematchRepeatsNoPair(t *testing.T) {
	const size = 6
	r := started(t, 3, Choices{Settings: Settings{Difficulty: words.Hard}, Deck: deckOf(t, size)})
	var dealt []int
	for range 4 * size {
		equal(r, "announced deck", r.view(public).HostDeck, size)
		r.finish()
		word := r.view(public).Words.Normal
		dealt = append(dealt, int(word[len(word)-1]-'0'))
		r.do(host, match.Rematch{})
		earlier := slices.DeleteFunc(slices.Clone(r.Log), func(s matchtest.Record) bool { return s.Stream == r.game.ID })
		if strings.Contains(matchtest.Encode(earlier), `left0\tright0`) {
			t.Fatal("the old match still stores the deck")
		}
	}
	r.replaysAlike()
	for pass := range slices.Chunk(dealt, size) {
		equal(r, "hard pairs first", []int{pass[0] % 2, pass[1] % 2}, []int{1, 1})
		equal(r, "one pass through the deck", slices.Sorted(slices.Values(pass)), []int{0, 1, 2, 3, 4, 5})
	}
	equal(r, "no pair twice running", len(slices.Compact(dealt)), 4*size)
}

func TestAPlayersRematchDoesNotSwallowTheHosts(t *testing.T) {
	cats := Rematch{Words: &Words{Normal: "cat", Undercover: "dog"}}
	r := started(t, 3, Choices{Words: coffee})
	r.finish()
	old := r.game
	r.do(r.tokens[r.ids[0]], match.Rematch{})
	r.game = old
	r.refuses(host, cats, domain.Conflict, "already opened")
	r.refuses(host, Rematch{Lobby: true}, domain.Conflict, "already opened")
	r.repeats(host, match.Rematch{})

	r = started(t, 3, Choices{Words: coffee})
	r.finish()
	old = r.game
	r.do(host, cats)
	r.game = old
	r.repeats(host, cats)
}

func TestARoomHasALastGame(t *testing.T) {
	r := newParty(t, 1, 0, Choices{})
	// Only the room counts its matches, so all but the last need not be played.
	for i := range room.MaxMatches - 2 {
		r.Room.Apply(&room.RematchMade{Next: fmt.Sprint("match ", i)}, r.Now)
	}
	r.do(host, match.Cancel{})
	equal(r, "a refusal of the last game", r.Room.CheckRematch(), nil)
	r.Room.Apply(&room.RematchMade{Next: "last"}, r.Now)
	r.refuses(host, match.Rematch{}, domain.Gone, fmt.Sprint(room.MaxMatches, " games"))
}
