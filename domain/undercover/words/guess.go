package words

import (
	"slices"
	"strings"

	"parlor/domain"
)

// Likeness is how near a guess comes to a word. The nearer is the greater.
type Likeness int

// The degrees. All but Unlike pass for the word.
const (
	Unlike Likeness = iota
	// Inflected is a plural, a singular or a case.
	Inflected
	// Respelled differs in accents, or is another everyday spelling.
	Respelled
	// SameLetters differs only in spacing, punctuation or an article.
	SameLetters
	Identical
)

// maxAffix is the most tokens in an article or an ending, such as "de la" or 입니다.
const maxAffix = 3

// Compare judges a whole guess at a word of a language, which is given by its BCP 47 tag.
func Compare(guess, word, language string) Likeness {
	folded := strings.TrimSpace(domain.Fold(word))
	if folded != "" && strings.TrimSpace(domain.Fold(guess)) == folded {
		return Identical
	}
	g := grammarFor(word, guess, language)
	guesses := g.withoutAffixes(g.split(guess))
	best := Unlike
	for i, spelling := range g.spellingsOf(word) {
		for _, wanted := range g.withoutArticle(spelling) {
			for _, given := range guesses {
				likeness := g.compare(given, wanted)
				if i > 0 {
					likeness = min(likeness, Respelled)
				}
				best = max(best, likeness)
			}
		}
	}
	return best
}

func (g *grammar) compare(given, wanted []token) Likeness {
	key := joinKeys(given)
	switch {
	case joinTyped(given) == joinTyped(wanted):
		return SameLetters
	case key == joinKeys(wanted):
		return Respelled
	case !g.distinct[joinTyped(given)] && slices.Contains(g.phraseOf(wanted).lengthsIn(key), len(key)):
		return Inflected
	}
	return Unlike
}

// withoutArticle returns a text with its article and without. It never leaves nothing.
func (g *grammar) withoutArticle(tokens []token) [][]token {
	var all [][]token
	for n := range min(len(tokens), maxAffix+1) {
		if n == 0 || g.articles[joinTyped(tokens[:n])] {
			all = append(all, tokens[n:])
		}
	}
	return all
}

// withoutAffixes does the same for an ending too.
func (g *grammar) withoutAffixes(tokens []token) [][]token {
	var all [][]token
	for n := range min(len(tokens), maxAffix+1) {
		end := len(tokens) - n
		if n == 0 || g.endings[joinTyped(tokens[end:])] {
			all = append(all, g.withoutArticle(tokens[:end])...)
		}
	}
	return all
}
