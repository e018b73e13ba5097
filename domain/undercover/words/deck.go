package words

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// Deck is a set of pairs to deal from.
type Deck struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Pairs []Pair `json:"pairs"`
}

// The built-in decks are model-written.
var (
	//go:embed decks/english.csv
	englishDeck string
	//go:embed decks/chinese.csv
	chineseDeck string
)

var builtIn = sync.OnceValue(func() []Deck {
	return []Deck{
		{ID: "english", Name: "English", Pairs: deckPairs(englishDeck)},
		{ID: "chinese", Name: "中文 (Chinese)", Pairs: deckPairs(chineseDeck)},
		{ID: World, Name: "World", Pairs: worldPairs()},
	}
})

// Decks returns copies of the built-in decks, the default one first.
func Decks() []Deck {
	decks := slices.Clone(builtIn())
	for i := range decks {
		decks[i].Pairs = slices.Clone(decks[i].Pairs)
	}
	return decks
}

// BuiltIn returns a copy of the deck with this id: "english", "chinese" or "world".
func BuiltIn(id string) (Deck, bool) {
	for _, deck := range builtIn() {
		if deck.ID == id {
			deck.Pairs = slices.Clone(deck.Pairs)
			return deck, true
		}
	}
	return Deck{}, false
}

// deckPairs reads a built-in deck, which has no quoted cell. A test holds it equal to the same file uploaded.
func deckPairs(file string) []Pair {
	var pairs []Pair
	_, body, _ := strings.Cut(file, "\n")
	for line := range strings.Lines(body) {
		cells := strings.Split(strings.TrimSpace(line), ",")
		pairs = append(pairs, Pair{A: cells[0], B: cells[1], Category: cells[2], Difficulty: cells[3]})
	}
	return pairs
}
