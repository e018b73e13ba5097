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
	// lines has one pair a line: two words and a difficulty, with tabs between.
	lines string
}

// NewDeck checks a host's pairs. It is not part of deciding, because a large
// deck would hold up every other game for that long.
func NewDeck(pairs []words.Pair) (*Deck, error) {
	if len(pairs) == 0 || len(pairs) > words.MaxPairs {
		return nil, domain.BadField("pairs", "must have from 1 to %d usable pairs, and has %d", words.MaxPairs, len(pairs))
	}
	var lines strings.Builder
	for i, given := range pairs {
		pair, err := words.CleanPair(given.A, given.B)
		if err != nil {
			return nil, domain.Refuse(domain.Invalid, "pair %d: %v", i+1, err)
		}
		if slices.Contains([]string{words.Easy, words.Medium, words.Hard}, given.Difficulty) {
			pair.Difficulty = given.Difficulty
		}
		lines.WriteString(pair.A + "\t" + pair.B + "\t" + pair.Difficulty + "\n")
	}
	return &Deck{size: len(pairs), lines: lines.String()}, nil
}

func (d Deck) pairs() []words.Pair {
	pairs := make([]words.Pair, 0, d.size)
	for line := range strings.Lines(d.lines) {
		var pair words.Pair
		pair.A, line, _ = strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		pair.B, pair.Difficulty, _ = strings.Cut(line, "\t")
		pairs = append(pairs, pair)
	}
	return pairs
}

// draw picks a pair that the room has not had, and which of its words is the majority's.
func (g *Game) draw(random *rand.Rand) (*WordsChosen, error) {
	chosen := &WordsChosen{Deck: g.settings.Deck}
	builtIn, _ := words.BuiltIn(chosen.Deck)
	pairs := builtIn.Pairs
	if chosen.Deck == customDeck {
		pairs = g.deck.pairs()
	}
	// A pair never comes twice in one match, even after a reshuffle: whoever
	// changed sides would then know both words.
	var places []int
	for place, pair := range pairs {
		if !g.hadPair(pair.A, pair.B) {
			places = append(places, place)
		}
	}
	if len(places) == 0 {
		return nil, domain.Refuse(domain.Conflict, "the deck has no other pair to deal")
	}
	used := g.used[chosen.Deck]
	spent := make(map[int]bool, len(used))
	for _, place := range used {
		spent[place] = true
	}
	places, fresh := prefer(places, func(place int) bool { return !spent[place] })
	if chosen.Reshuffled = !fresh; chosen.Reshuffled {
		places, _ = prefer(places, func(place int) bool { return place != used[len(used)-1] })
	}
	if want := g.settings.Difficulty; want != "" {
		places, _ = prefer(places, func(place int) bool { return pairs[place].Difficulty == want })
	}
	chosen.Place = places[random.IntN(len(places))]
	chosen.Normal, chosen.Undercover = pairs[chosen.Place].A, pairs[chosen.Place].B
	if random.IntN(2) == 0 {
		chosen.Normal, chosen.Undercover = chosen.Undercover, chosen.Normal
	}
	return chosen, nil
}

// prefer narrows places to the wanted ones, if there are any.
func prefer(places []int, wanted func(int) bool) ([]int, bool) {
	narrowed := slices.DeleteFunc(slices.Clone(places), func(place int) bool { return !wanted(place) })
	if len(narrowed) == 0 {
		return places, false
	}
	return narrowed, true
}

// hadPair reports whether this match has dealt these words, in either order.
func (g *Game) hadPair(a, b string) bool {
	return slices.ContainsFunc(g.dealt, func(w Words) bool {
		return strings.EqualFold(a, w.Normal) && strings.EqualFold(b, w.Undercover) ||
			strings.EqualFold(b, w.Normal) && strings.EqualFold(a, w.Undercover)
	})
}
