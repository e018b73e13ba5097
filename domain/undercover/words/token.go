package words

import (
	"strings"
	"unicode"

	"parlor/domain"
)

// token is one word of a text, or one character of an unspaced script.
type token struct {
	// typed ignores case, and keeps accents and the kind of kana.
	typed string
	// key ignores all that makes no difference in the text's language.
	key string
	// afterGap is set at the start of the text, and after a space or punctuation.
	afterGap bool
}

// unspaced are the scripts in which a word has no space after it. Korean has
// spaces, but writes its particles onto the word.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai,
	unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
}

// longVowel belongs to no script in Unicode, as both kinds of kana use it.
const longVowel = 'ー'

// Unspaced reports a character of a script in which a word has no space after it.
func Unspaced(r rune) bool { return unicode.In(r, unspaced...) }

// Tokens splits text into folded words. Each character of an unspaced script
// is a word of its own, and contractions stay whole, so "won't" is not "won".
func Tokens(text string) []string {
	var all []string
	for _, t := range split(text) {
		all = append(all, t.key)
	}
	return all
}

func split(text string) []token {
	var s splitter
	s.afterGap = true
	wasAlone := false
	for _, r := range apostrophes.Replace(domain.Fold(text)) {
		switch {
		case unicode.IsMark(r) && len(s.word) > 0:
			s.word = append(s.word, r)
		case unicode.IsLetter(r) || unicode.IsNumber(r) || r == '\'':
			alone := Unspaced(r) || r == longVowel
			if alone || wasAlone {
				s.endWord()
			}
			wasAlone = alone
			s.word = append(s.word, r)
		default:
			s.endWord()
			s.afterGap = true
		}
	}
	s.endWord()
	return s.tokens
}

type splitter struct {
	tokens   []token
	word     []rune
	afterGap bool
}

func (s *splitter) endWord() {
	word := strings.TrimSuffix(strings.Trim(string(s.word), "'"), "'s")
	s.word = s.word[:0]
	pieces := []string{word}
	if !strings.HasSuffix(word, "n't") {
		pieces = strings.Split(word, "'")
	}
	for _, piece := range pieces {
		if key := domain.WordKey(piece); key != "" {
			s.tokens = append(s.tokens, token{typed: piece, key: key, afterGap: s.afterGap})
			s.afterGap = false
		}
	}
}

var apostrophes = strings.NewReplacer("’", "'", "‘", "'", "ʼ", "'")

func joinKeys(tokens []token) string {
	var joined strings.Builder
	for _, t := range tokens {
		joined.WriteString(t.key)
	}
	return joined.String()
}

func joinTyped(tokens []token) string {
	var joined strings.Builder
	for _, t := range tokens {
		joined.WriteString(t.typed)
	}
	return joined.String()
}

func hasScript(text string, scripts ...*unicode.RangeTable) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, scripts...) })
}
