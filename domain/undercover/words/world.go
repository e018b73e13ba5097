package words

import (
	_ "embed"
	"strings"
	"sync"
)

// World is the id of the deck whose pairs are in many languages. Its Pairs are in the first.
const World = "world"

// worldDeck has a category, a difficulty, and then "word / word" under each language's tag.
//
//go:embed decks/world.csv
var worldDeck string

// Translation is a pair in one language. A and B mean what they do in the deck's Pair.
type Translation struct {
	Language string
	A        string
	B        string
}

var worldRows = sync.OnceValue(func() (rows [][]string) {
	for line := range strings.Lines(worldDeck) {
		rows = append(rows, strings.Split(strings.TrimSpace(line), ","))
	}
	return rows
})

// Translations gives the pair at a place in a built-in deck in every language. Only World has any.
func Translations(deck string, place int) []Translation {
	if deck != World {
		return nil
	}
	const labels = 2
	var all []Translation
	for i, cell := range worldRows()[1+place][labels:] {
		a, b, _ := strings.Cut(cell, "/")
		all = append(all, Translation{Language: worldRows()[0][labels+i], A: strings.TrimSpace(a), B: strings.TrimSpace(b)})
	}
	return all
}

func worldPairs() []Pair {
	var pairs []Pair
	for place, row := range worldRows()[1:] {
		first := Translations(World, place)[0]
		pairs = append(pairs, Pair{A: first.A, B: first.B, Category: row[0], Difficulty: row[1]})
	}
	return pairs
}

// LanguageOf is the language of a built-in deck's Pairs, or empty for another deck.
func LanguageOf(deck string) string {
	switch deck {
	case "english", World:
		return "en"
	case "chinese":
		return "zh-Hans"
	}
	return ""
}

// DeckFor is the id of the deck that suits a language: its own, or else World.
func DeckFor(language string) string {
	switch language {
	case "en":
		return "english"
	case "zh-Hans":
		return "chinese"
	}
	return World
}
