package words

import (
	"slices"
	"strings"
	"unicode/utf8"

	"parlor/domain"
)

// Uses reports whether a clue says a word of a language, which is given by its BCP 47 tag. Only
// whole words count, so "steam" does not use "tea". Case, accents, punctuation, the spaces within a phrase, a
// possessive, a plural and everyday spellings make no difference. Compounds ("teapot") are the host's to strike.
func Uses(clue, word, language string) bool {
	g := grammarFor(word, clue, language)
	spellings := g.spellingsOf(word)
	if len(spellings[0]) == 0 {
		// The word is all symbols, such as an emoji.
		symbols := strings.TrimSpace(domain.Fold(word))
		return symbols != "" && strings.Contains(domain.Fold(clue), symbols)
	}
	said := g.split(clue)
	for i, spelling := range spellings {
		if strings.ContainsFunc(joinTyped(spelling), Unspaced) {
			if g.findUnspaced(said, spelling, i == 0) {
				return true
			}
		} else if g.findSpaced(said, spelling, joinTyped(spellings[0])) {
			return true
		}
	}
	return false
}

// findSpaced looks for a run of whole words that is a form of a spelling. Word is what the speaker was dealt.
func (g *grammar) findSpaced(said, spelling []token, word string) bool {
	forms := g.phraseOf(spelling)
	rest := joinKeys(said)
	for start, first := range said {
		for _, length := range forms.lengthsIn(rest) {
			run := wholeTokens(said[start:], length)
			if run == nil {
				continue
			}
			isPhrase := len(spelling) > 1 && len(run) > 1
			if isPhrase || !g.isCoincidence(run, word) {
				return true
			}
		}
		rest = rest[len(first.key):]
	}
	return false
}

// wholeTokens returns the first tokens, if their keys have just this length together.
func wholeTokens(tokens []token, length int) []token {
	for i, t := range tokens {
		length -= len(t.key)
		if length == 0 {
			return tokens[:i+1]
		}
	}
	return nil
}

// isCoincidence reports words that spell another without meaning it, as "be an" spells
// "bean", and the French "de" spells "dé". Spelling it letter by letter is deliberate.
func (g *grammar) isCoincidence(run []token, word string) bool {
	if len(run) == 1 {
		return g.distinct[run[0].typed] && run[0].typed != word
	}
	letterByLetter := len(run) > 2 && utf8.RuneCountInString(joinTyped(run)) == len(run)
	return !letterByLetter && slices.ContainsFunc(run, func(t token) bool { return g.distinct[t.typed] || g.articles[t.typed] })
}
