package words

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// emojiDeck is model-written. It has pairs of the world deck, in English, with clues that need no language.
//
//go:embed decks/emoji.csv
var emojiDeck string

type emojiClues struct {
	byWord  map[string][]string
	partner map[string]string
	all     map[string]bool
}

var emoji = sync.OnceValue(func() emojiClues {
	clues := emojiClues{byWord: map[string][]string{}, partner: map[string]string{}, all: map[string]bool{}}
	_, body, _ := strings.Cut(emojiDeck, "\n")
	for line := range strings.Lines(body) {
		cells := strings.Split(line, ",") // two words, the clues to both, and the clues to each alone
		for side, word := range cells[:2] {
			clues.partner[word] = cells[1-side]
			// Sorting mixes the two kinds, so that no list tells which of its clues fit the other word too.
			clues.byWord[word] = slices.Sorted(strings.FieldsSeq(cells[2] + " " + cells[3+side]))
			for _, clue := range clues.byWord[word] {
				clues.all[clue] = true
			}
		}
	}
	return clues
})

// EmojiClues returns a copy of the clues to a word. Some fit its partner too. Most words have none.
func EmojiClues(word string) []string { return slices.Clone(emoji().byWord[word]) }

// IsEmojiClue reports whether a text is a clue to any word.
func IsEmojiClue(text string) bool { return emoji().all[text] }

// HasEmojiClues reports whether there are clues that were written to tell these two words apart.
func (p Pair) HasEmojiClues() bool { return emoji().partner[p.A] == p.B }
