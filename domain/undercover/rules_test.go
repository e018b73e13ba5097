package undercover

import (
	"fmt"
	"strings"
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
	"parlor/domain/undercover/words"
)

func TestNumberOfUndercovers(t *testing.T) {
	for players, want := range map[int]int{3: 1, 5: 1, 7: 1, 8: 2, 9: 2, 10: 3, 13: 3, 14: 4, 30: 4} {
		r := started(t, players, Choices{})
		equal(r, fmt.Sprint("undercovers among ", players), len(r.living(Undercover)), want)
	}
	r := newParty(t, 1, 2, Choices{Settings: Settings{Undercovers: 2}})
	r.refuses(host, match.Start{}, domain.Conflict, "at least 3 players, and this game has 2")
	r.join(public)
	r.join(public)
	equal(r, "players needed", r.view(public).NeedsPlayers, 1)
	r.refuses(host, match.Start{}, domain.Conflict, "2 undercovers need at least 5 players")
	r.join(public)
	r.do(host, match.Start{})
	r.repeats(host, match.Start{})
	equal(r, "undercovers", len(r.living(Undercover)), 2)
}

func TestEndings(t *testing.T) {
	// Each letter puts out one player: n and u by a vote, N and U by removal.
	for _, c := range []struct {
		players, undercovers int
		outs                 string
		winner               Role
		outcome              Outcome
	}{
		{3, 1, "u", Normal, NoUndercoverLeft},
		{3, 1, "n", Undercover, FinalThree},
		{3, 1, "N", Undercover, FinalThree},
		{4, 1, "u", Normal, NoUndercoverLeft},
		{4, 1, "U", Normal, NoUndercoverLeft},
		{5, 1, "nu", Normal, NoUndercoverLeft},
		{5, 1, "nN", Undercover, FinalThree},
		{5, 2, "uu", Normal, NoUndercoverLeft},
		{5, 2, "un", Undercover, FinalThree},
		{7, 3, "nnnn", Undercover, FinalThree},
		{9, 4, "nnnnn", Undercover, NoNormalLeft},
	} {
		t.Run(fmt.Sprint(c.players, c.outs), func(t *testing.T) {
			r := started(t, c.players, Choices{Settings: Settings{Undercovers: Count(c.undercovers)}, Words: coffee})
			for _, letter := range c.outs {
				equal(r, "phase", r.view(public).Phase, PhaseDescribing)
				role := map[rune]Role{'n': Normal, 'N': Normal, 'u': Undercover, 'U': Undercover}[letter]
				target := r.living(role)[0]
				if letter >= 'a' {
					r.voteOut(target)
				} else {
					r.do(host, room.Remove{Player: target})
				}
				equal(r, "revealed role", r.seat(target).Role, role)
			}
			v := r.view(public)
			equal(r, "end", []any{v.Phase, v.Winner, v.Outcome, v.Words}, []any{match.PhaseFinished, c.winner, c.outcome, coffee})
			for _, s := range v.Seats {
				want := map[Role]int{Normal: 1, Undercover: 3}[s.Role]
				if s.Role != c.winner || s.Removed {
					want = 0
				}
				equal(r, "score", s.Score, want)
			}
		})
	}
}

func TestTiesAndEmptyRounds(t *testing.T) {
	r := started(t, 6, Choices{})
	normals := r.living(Normal)
	a := normals[0]
	b := normals[1]
	c := normals[2]
	r.tie(b, a)
	equal(r, "candidates", r.view(public).Candidates, []string{a, b})
	equal(r, "tie-break speakers", r.describe(), []string{a, b})
	r.refuses(r.tokens[a], Vote{Round: 1, Target: c}, domain.Invalid, "candidates")
	r.tie(a, b)
	v := r.view(public)
	equal(r, "after a second tie", []any{v.Round, len(v.Candidates), v.Rounds[0].Out, len(v.Rounds[0].Ballots)}, []any{2, 6, "", 2})

	r.tie(a, b)
	r.voteOut(a)
	for round := 3; round <= 5; round++ {
		equal(r, "round", r.view(public).Round, round)
		r.describe()
		r.do(host, CloseVote{})
	}
	v = r.view(public)
	equal(r, "end", []any{v.Phase, v.Winner, v.Outcome}, []any{match.PhaseFinished, Role(""), Stalemate})
}

func TestClues(t *testing.T) {
	r := started(t, 5, Choices{Words: coffee})
	v := r.view(public)
	speaker := r.tokens[v.Speaker]
	other := r.tokens[v.Order[1]]
	own := r.view(speaker).You.Word
	theirs := map[string]string{"coffee": "tea", "tea": "coffee"}[own]
	r.refuses(public, Clue{Round: 1, Text: "hot"}, domain.Unauthorized, "token")
	r.refuses(host, Clue{Round: 1, Text: "hot"}, domain.Forbidden, "only a player")
	r.refuses(other, Clue{Round: 1, Text: "hot"}, domain.Conflict, "not your turn")
	r.refuses(speaker, Clue{Text: "hot"}, domain.Invalid, "round")
	r.refuses(speaker, Clue{Round: 2, Text: "hot"}, domain.Conflict, "round 2")
	r.refuses(speaker, Clue{Round: 1, Turn: 2, Text: "hot"}, domain.Conflict, "turn 2")
	r.refuses(speaker, Clue{Round: 1, Text: " "}, domain.Invalid, "empty")
	r.refuses(speaker, Clue{Round: 1, Text: strings.Repeat("x", MaxClueLength+1)}, domain.Invalid, "characters")
	r.refuses(speaker, Clue{Round: 1, Text: "Iced " + strings.ToUpper(own) + "!"}, domain.Invalid, "own word")
	r.refuses(speaker, Vote{Round: 1, Target: v.Order[1]}, domain.Conflict, "not open")

	clue := Clue{Round: 1, Text: "steam, like " + theirs}
	r.do(speaker, clue)
	r.repeats(speaker, clue)
	clue.Turn = 1
	r.repeats(speaker, clue)
	r.refuses(speaker, Clue{Round: 1, Turn: 1, Text: "another"}, domain.Conflict, "turn 1")
	equal(r, "speakers", r.describe(), v.Order[1:])

	r = started(t, 3, Choices{Settings: Settings{Spoken: true}})
	first := r.view(public).Speaker
	r.do(r.tokens[first], Clue{Round: 1})
	r.repeats(r.tokens[first], Clue{Round: 1})
	equal(r, "spoken clue", r.view(public).Rounds[0].Clues, []ClueView{{Turn: 1, PlayerID: first, Spoken: true}})
}

func TestVotes(t *testing.T) {
	r := started(t, 6, Choices{})
	normals := r.living(Normal)
	a := normals[0]
	b := normals[1]
	c := normals[2]
	r.describe()
	first := Vote{Round: 1, Turn: r.view(public).Turn, Target: b}
	r.refuses(r.tokens[a], Vote{Round: 1, Target: a}, domain.Invalid, "is you")
	r.refuses(r.tokens[a], Vote{Round: 1, Target: "nobody"}, domain.Invalid, "candidates")
	r.do(r.tokens[a], first)
	r.repeats(r.tokens[a], Vote{Round: 1, Target: b})
	r.refuses(r.tokens[a], Vote{Round: 1, Target: c}, domain.Conflict, "final")
	r.tie(a, b)
	r.repeats(r.tokens[a], Vote{Round: 1, Target: b})

	// In the revote, a retry of the first vote is no vote, and a late first vote is stale.
	r.describe()
	r.repeats(r.tokens[a], first)
	r.refuses(r.tokens[c], first, domain.Conflict, "turn")
	equal(r, "voted", r.seat(a).Voted, false)
	r.voteOut(b)
	r.describe()
	r.refuses(r.tokens[b], Vote{Round: 2, Target: a}, domain.Forbidden, "you are out")
	r.refuses(r.tokens[a], Vote{Round: 2, Target: b}, domain.Invalid, "candidates")

	hidden := r.living(Undercover)[0]
	r.voteOut(hidden)
	r.repeats(r.tokens[a], Vote{Round: 2, Target: hidden})
	r.refuses(r.tokens[a], Vote{Round: 3, Target: c}, domain.Gone, "finished")
}

func TestStrike(t *testing.T) {
	r := started(t, 6, Choices{})
	order := r.view(public).Order
	r.refuses(host, Strike{}, domain.Conflict, "no clue")
	r.do(r.tokens[order[0]], Clue{Round: 1, Text: "rude"})
	r.refuses(r.tokens[order[1]], Strike{Turn: 1}, domain.Forbidden, "only the host")
	r.do(host, Strike{Turn: 1})
	r.repeats(host, Strike{})
	equal(r, "struck clue", r.view(public).Rounds[0].Clues, []ClueView{{Turn: 1, PlayerID: order[0], Struck: true}})
	equal(r, "speakers", r.describe(), order)

	r.vote(order[0], order[1])
	r.do(host, Strike{})
	equal(r, "speakers after a strike in the vote", r.describe(), order[5:])
	equal(r, "voted", r.seat(order[0]).Voted, false)

	r.voteOut(r.living(Normal)[0])
	turn := r.view(public).Turn
	r.do(host, Strike{Turn: 4})
	equal(r, "turn after striking an old clue", r.view(public).Turn, turn)
}

func TestRemoval(t *testing.T) {
	r := started(t, 12, Choices{Settings: Settings{Undercovers: 5}})
	v := r.view(public)
	r.do(host, room.Remove{Player: v.Order[1]})
	r.do(host, room.Remove{Player: v.Order[0]})
	r.repeats(host, room.Remove{Player: v.Order[0]})
	r.refuses(r.tokens[v.Order[0]], Clue{Round: 1, Text: "hot"}, domain.Forbidden, "removed")
	equal(r, "speakers", r.describe(), v.Order[2:])

	a := v.Order[2]
	b := v.Order[3]
	r.vote(a, b)
	r.do(host, room.Remove{Player: v.Order[4]})
	equal(r, "a fresh ballot", []any{r.view(public).Phase, r.seat(a).Voted}, []any{PhaseVoting, false})

	r.tie(a, b)
	r.do(host, match.Pause{})
	r.do(host, room.Remove{Player: a})
	r.do(host, match.Resume{})
	equal(r, "tie-break speakers", r.describe(), []string{b})
	equal(r, "candidates", len(r.view(public).Candidates), 8)

	r.do(host, room.Remove{Link: r.AsHost().Links()[0].ID})
	equal(r, "reason", r.view(public).Reason, match.NobodyLeft)
}

func TestChoices(t *testing.T) {
	r := newParty(t, 1, 3, Choices{})
	for part, c := range map[string]Configure{
		"undercovers":      {Patch: Patch(`{"undercovers": 15}`)},
		"turnSeconds":      {Patch: Patch(`{"turnSeconds": 1}`)},
		"voteSeconds":      {Patch: Patch(`{"voteSeconds": 601}`)},
		"deck must":        {Patch: Patch(`{"deck": "klingon"}`)},
		"no pairs":         {Patch: Patch(`{"deck": "custom"}`)},
		"difficulty":       {Patch: Patch(`{"difficulty": "brutal"}`)},
		"cannot be false":  {Patch: Patch(`{"judge": false}`), Words: coffee},
		"words.undercover": {Words: &Words{Normal: "tea"}},
		"the same":         {Words: &Words{Normal: "tea", Undercover: " TEA"}},
	} {
		r.refuses(host, c, domain.Invalid, part)
	}
	judged := Configure{Words: coffee}
	r.refuses(r.tokens[r.ids[0]], judged, domain.Forbidden, "only the host")
	r.do(host, judged)
	r.repeats(host, judged)
	r.refuses(admin, judged, domain.Forbidden, "only a judge")
	r.refuses(admin, room.RotateToken{HostKey: "stolen"}, domain.Forbidden, "judge")
	r.refuses(host, r.joining(), domain.Forbidden, "judge")

	r.do(host, Configure{Patch: Patch(`{"judge": false, "deck": " Chinese"}`)})
	equal(r, "words withdrawn", r.view(host).WordsReady, false)
	equal(r, "host's seat", r.seat(r.join(host)).Host, true)
	r.refuses(host, judged, domain.Conflict, "does not play")
	r.do(host, match.Start{})
	r.refuses(host, judged, domain.Conflict, "already started")
	r.refuses(host, Redeal{Words: coffee}, domain.Forbidden, "only a judge")
}

func deckOf(t *testing.T, size int) *Deck {
	t.Helper()
	var pairs []words.Pair
	for i := range size {
		pairs = append(pairs, words.Pair{A: fmt.Sprint("left", i), B: fmt.Sprint("right", i), Difficulty: []string{words.Easy, words.Hard}[i%2]})
	}
	deck, err := NewDeck(pairs)
	if err != nil {
		t.Fatal(err)
	}
	return deck
}

func TestRedeal(t *testing.T) {
	r := started(t, 6, Choices{Deck: deckOf(t, 2)})
	r.voteOut(r.living(Normal)[0])
	before := r.view(public)
	old := r.game.words()
	r.refuses(host, Redeal{Turn: 1}, domain.Conflict, "turn 1")
	r.do(host, Redeal{Turn: before.Turn})
	r.repeats(host, Redeal{Turn: before.Turn})
	v := r.view(host)
	equal(r, "afresh", []any{v.Deal, v.Round, v.Turn, len(v.Candidates), len(v.Rounds)}, []any{2, 1, before.Turn + 1, 6, 1})
	if now := r.game.words(); now.Normal == old.Normal || now.Normal == old.Undercover || strings.Contains(matchtest.Encode(v), old.Normal) {
		t.Fatalf("%v came again or shows after the redeal: %s", old, matchtest.Encode(v))
	}
	r.refuses(host, Redeal{}, domain.Conflict, "no other pair")

	r = started(t, 3, Choices{Words: coffee})
	r.refuses(host, Redeal{Words: &Words{Normal: "Tea", Undercover: "coffee"}}, domain.Invalid, "already")
	cats := Redeal{Words: &Words{Normal: "cat", Undercover: "dog"}}
	r.do(host, cats)
	r.repeats(host, cats)
	for r.view(public).Deal < MaxDeals {
		r.do(host, Redeal{})
	}
	r.refuses(host, Redeal{}, domain.Conflict, "20 times")
	r.finish()
	r.do(host, Rematch{Words: coffee})
	equal(r, "a judge's rematch", []any{r.view(host).Phase, r.view(host).Words}, []any{PhaseDescribing, coffee})
}

func TestErasure(t *testing.T) {
	r := started(t, 3, Choices{Deck: deckOf(t, 3)})
	first := r.describe()[0]
	r.do(host, room.ErasePerson{Player: first})
	clues := r.view(public).Rounds[0].Clues
	equal(r, "clues", []string{clues[0].Text, clues[1].Text}, []string{Erased, "clue 2"})
	r.replaysAlike()
	r.finish()
	r.do(host, room.EraseMatches{})
	r.replaysAlike()
	equal(r, "words", r.view(public).Words, &Words{Normal: Erased, Undercover: Erased})
	for _, text := range []string{"left", "right", "clue 2"} {
		if all := matchtest.Encode(r.view(r.tokens[first]).Rounds) + matchtest.Encode(r.view(r.tokens[first]).You) + matchtest.Encode(r.Log); strings.Contains(strings.ReplaceAll(all, string(NoUndercoverLeft), ""), text) {
			t.Errorf("%q survives erasure", text)
		}
	}
}

func TestPublicViewIsBounded(t *testing.T) {
	r := started(t, MaxPlayers, Choices{Settings: Settings{Undercovers: 1}})
	for !r.view(public).Over() {
		r.voteOut(r.living(Normal)[0])
		if size := len(matchtest.Encode(r.view(public))); size > 32<<10 {
			t.Fatalf("the public view has %d bytes", size)
		}
	}
	rounds := r.view(public).Rounds
	equal(r, "the last round is public", rounds[len(rounds)-1].Round, 27)
	equal(r, "a player's rounds", len(r.view(r.tokens[r.ids[0]]).Rounds), 27)
}
