package undercover

import (
	"slices"
	"testing"
	"time"

	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/domain/undercover/words"
)

func rehearsal(t *testing.T, seed uint64, people int, settings Settings) *party {
	t.Helper()
	r := newParty(t, seed, people, Choices{Settings: settings})
	r.do(host, room.FillWithBots{Count: 5 - people})
	r.do(host, match.Start{})
	return r
}

func TestBotsGiveTrueCluesAndMostlyFindTheUndercover(t *testing.T) {
	const games = 100
	won := 0
	for seed := range uint64(games) {
		r := rehearsal(t, seed, 0, Settings{Deck: words.World})
		r.Wait(time.Hour)
		v := r.view(public)
		for _, round := range v.Rounds {
			for _, clue := range round.Clues {
				word := v.Words.of(r.seat(clue.PlayerID).Role)
				equal(r, clue.Text+" fits "+word, slices.Contains(words.EmojiClues(word), clue.Text), true)
			}
		}
		if v.Winner == Normal {
			won++
		}
	}
	// Votes at random would win two games in five, and knowing the roles would win them all.
	if won < 65 || won == games {
		t.Errorf("the majority won %d of %d games", won, games)
	}
}

func TestABotSuspectsByCluesAlone(t *testing.T) {
	rounds := []RoundView{{Clues: []ClueView{
		{PlayerID: "fits", Text: "🐟"},
		{PlayerID: "vague", Text: "🐾"},
		{PlayerID: "typed", Text: "It barks"},
		{PlayerID: "odd", Text: "🦴"},
	}}}
	all := []string{"fits", "vague", "typed", "odd"}
	for _, c := range []struct {
		word             string
		candidates, want []string
	}{
		{"cat", all, []string{"odd"}},
		{"dog", all, []string{"fits"}},
		{"cat", all[:3], all[:3]},
		{"a word without clues", all, all},
	} {
		if got := oddest(c.candidates, words.EmojiClues(c.word), rounds); !slices.Equal(got, c.want) {
			t.Errorf("a bot with %q suspects %q, want %q", c.word, got, c.want)
		}
	}
}

func TestBotsWaitForAPersonWhoIsWatching(t *testing.T) {
	// The person goes out in the first round, and the bots play on.
	r := rehearsal(t, 1, 1, Settings{})
	for seed := uint64(2); !slices.Contains(r.living(Normal), r.ids[0]) || !r.putsOutThePerson(); seed++ {
		r = rehearsal(t, seed, 1, Settings{})
	}
	wait := func() time.Duration { return r.game.Deadline().Sub(r.Now) }
	equal(r, "the wait after a reveal", wait(), botPatience)
	r.Wait(wait())
	for r.view(public).Phase == PhaseDescribing {
		equal(r, "the wait after a clue", wait(), BotDelay)
		r.Wait(wait())
	}
	equal(r, "the wait for a suspect", wait(), botPatience)
	r.do(r.tokens[r.ids[0]], Suspect{Target: r.living(Undercover)[0]})
	equal(r, "the wait once it is named", wait(), BotDelay)

	hurried := rehearsal(t, 1, 0, Settings{TurnSeconds: MinTimerSeconds})
	hurried.Wait(MinTimerSeconds * time.Second)
	equal(r, "a bot misses the shortest timer", hurried.view(public).Rounds[0].Clues[0].Skipped, false)
}

// putsOutThePerson plays a round in which the one person gives a clue that fits no word at the table.
func (r *party) putsOutThePerson() bool {
	r.Helper()
	person := r.ids[0]
	for v := r.view(public); v.Round == 1 && !v.Over(); v = r.view(public) {
		switch {
		case v.Speaker == person:
			r.do(r.tokens[person], Clue{Round: 1, Text: "☣️"})
		case v.Phase == PhaseVoting && !r.seat(person).Voted:
			r.vote(person, without(v.Candidates, person)[0])
		default:
			r.Wait(r.game.Deadline().Sub(r.Now))
		}
	}
	return !r.seat(person).Alive
}
