package words_test

import (
	"slices"
	"testing"

	"parlor/domain/undercover/words"
)

func TestTwoDozenPairsOfTheWorldDeckHaveCluesToDeduceFrom(t *testing.T) {
	deck, _ := words.BuiltIn(words.World)
	pairs := slices.DeleteFunc(deck.Pairs, func(p words.Pair) bool { return !p.HasEmojiClues() })
	if len(pairs) != 24 {
		t.Errorf("%d pairs have emoji clues", len(pairs))
	}
	for _, pair := range pairs {
		a := slices.Compact(words.EmojiClues(pair.A))
		b := slices.Compact(words.EmojiClues(pair.B))
		shared := slices.DeleteFunc(slices.Clone(a), func(clue string) bool { return !slices.Contains(b, clue) })
		if len(a) != 8 || len(b) != 8 || len(shared) != 3 {
			t.Errorf("%s has %q and %s has %q; want eight each, three of them shared", pair.A, a, pair.B, b)
		}
	}
}
