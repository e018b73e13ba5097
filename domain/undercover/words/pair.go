// Package words holds everything about the words of Undercover: the built-in
// decks, the checker that warns of a poor pair, and the tests of whether
// a clue uses a word and whether a guess names it.
package words

import "parlor/domain"

// The most characters in a word or phrase, and in the name of a category.
const (
	MaxWordLength     = 40
	MaxCategoryLength = 40
)

// MaxPairs is the most pairs in a deck that a host brings.
const MaxPairs = 10_000

// The difficulties. The closer two words are, the harder the pair.
const (
	Easy   = "easy"
	Medium = "medium"
	Hard   = "hard"
)

// Pair is two similar words. Their order means nothing, and a pair that a host
// supplied may have no category or difficulty.
type Pair struct {
	A          string `json:"a"`
	B          string `json:"b"`
	Category   string `json:"category,omitempty"`
	Difficulty string `json:"difficulty,omitempty"`
}

// CleanPair tidies two typed words. It refuses one that is empty or too long,
// and two that differ only in letter case or Unicode form.
func CleanPair(a, b string) (Pair, error) {
	a, err := domain.RequiredLine("first word", a, MaxWordLength)
	if err != nil {
		return Pair{}, err
	}
	b, err = domain.RequiredLine("second word", b, MaxWordLength)
	if err != nil {
		return Pair{}, err
	}
	if domain.Fold(a) == domain.Fold(b) {
		return Pair{}, domain.BadField("second word", "refusal.secondWordSame")
	}
	return Pair{A: a, B: b}, nil
}

// Key is equal for two pairs of the same words, in either order.
func (p Pair) Key() [2]string {
	a := domain.Fold(p.A)
	b := domain.Fold(p.B)
	return [2]string{min(a, b), max(a, b)}
}
