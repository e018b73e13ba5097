package undercover

import (
	"math/rand/v2"
	"slices"
	"strings"

	"parlor/domain"
	"parlor/domain/undercover/words"
)

// customDeck is the id of the deck that the host supplied.
const customDeck = "custom"

const defaultDeck = "english"

// Deck is a host's own pairs, checked and ready to store.
type Deck struct {
	size int
	// lines has one pair a line: two words, a difficulty and any category, with tabs between.
	lines string
}

// NewDeck checks a host's pairs. It is not part of deciding, because a large
// deck would hold up every other game for that long.
func NewDeck(pairs []words.Pair) (*Deck, error) {
	if len(pairs) == 0 || len(pairs) > words.MaxPairs {
		return nil, domain.BadField("pairs", "refusal.pairCountRange", "Most", words.MaxPairs, "Number", len(pairs))
	}
	var lines strings.Builder
	for i, given := range pairs {
		pair, err := words.CleanPair(given.A, given.B)
		if err != nil {
			return nil, domain.Refuse(domain.Invalid, "api.badPair", "Pair", i+1, "Cause", err)
		}
		if slices.Contains([]string{words.Easy, words.Medium, words.Hard}, given.Difficulty) {
			pair.Difficulty = given.Difficulty
		}
		lines.WriteString(pair.A + "\t" + pair.B + "\t" + pair.Difficulty)
		if category, err := domain.CleanLine("category", given.Category, words.MaxCategoryLength); err == nil && category != "" {
			lines.WriteString("\t" + category)
		}
		lines.WriteString("\n")
	}
	return &Deck{size: len(pairs), lines: lines.String()}, nil
}

func (d Deck) pairs() []words.Pair {
	pairs := make([]words.Pair, 0, d.size)
	for line := range strings.Lines(d.lines) {
		var pair words.Pair
		pair.A, line, _ = strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		pair.B, line, _ = strings.Cut(line, "\t")
		pair.Difficulty, pair.Category, _ = strings.Cut(line, "\t")
		pairs = append(pairs, pair)
	}
	return pairs
}

// pairsOf returns the pairs of a built-in deck, or the host's own.
func pairsOf(id string, own Deck) []words.Pair {
	if id == customDeck {
		return own.pairs()
	}
	builtIn, _ := words.BuiltIn(id)
	return builtIn.Pairs
}

// draw picks a pair that the room has not had, and which of its words is the majority's.
func (g *Game) draw(random *rand.Rand) (*WordsChosen, error) {
	chosen := &WordsChosen{Deck: g.settings.Deck}
	pairs := pairsOf(chosen.Deck, g.deck)
	// A pair never comes twice in one match, even after a reshuffle: whoever
	// changed sides would then know both words.
	var indexes []int
	for index, pair := range pairs {
		if !g.hadPair(pair.A, pair.B) {
			indexes = append(indexes, index)
		}
	}
	if len(indexes) == 0 {
		return nil, domain.Refuse(domain.Conflict, "refusal.deckExhausted")
	}
	used := g.used[chosen.Deck]
	spent := make(map[int]bool, len(used))
	for _, index := range used {
		spent[index] = true
	}
	indexes, fresh := prefer(indexes, func(index int) bool { return !spent[index] })
	chosen.Reshuffled = !fresh
	if chosen.Reshuffled {
		// The room has had every pair. At least avoid the one that it had last.
		indexes, _ = prefer(indexes, func(index int) bool { return index != used[len(used)-1] })
	}
	if wanted := g.settings.Categories; len(wanted) > 0 {
		indexes, _ = prefer(indexes, func(index int) bool { return slices.Contains(wanted, pairs[index].Category) })
	}
	if want := g.settings.Difficulty; want != "" {
		indexes, _ = prefer(indexes, func(index int) bool { return pairs[index].Difficulty == want })
	}
	if g.Rehearsal() {
		indexes, _ = prefer(indexes, func(index int) bool { return pairs[index].HasEmojiClues() })
	}
	chosen.Place = indexes[random.IntN(len(indexes))]
	pair := pairs[chosen.Place]
	chosen.Normal = pair.A
	chosen.Undercover = pair.B
	chosen.Category = pair.Category
	chosen.Difficulty = pair.Difficulty
	swapped := random.IntN(2) == 0
	chosen.Translations = packTranslations(words.Translations(chosen.Deck, chosen.Place), swapped)
	if swapped {
		chosen.Normal, chosen.Undercover = chosen.Undercover, chosen.Normal
	}
	return chosen, nil
}

// prefer narrows indexes to the wanted ones if there are any, and reports whether there were.
func prefer(indexes []int, wanted func(int) bool) ([]int, bool) {
	narrowed := slices.DeleteFunc(slices.Clone(indexes), func(index int) bool { return !wanted(index) })
	if len(narrowed) == 0 {
		return indexes, false
	}
	return narrowed, true
}

// hadPair reports whether this match has dealt these words, in either order.
func (g *Game) hadPair(a, b string) bool {
	return slices.ContainsFunc(g.dealt, func(w Words) bool {
		same := strings.EqualFold(a, w.Normal) && strings.EqualFold(b, w.Undercover)
		swapped := strings.EqualFold(b, w.Normal) && strings.EqualFold(a, w.Undercover)
		return same || swapped
	})
}
