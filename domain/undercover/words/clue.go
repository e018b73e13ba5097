package words

import (
	"slices"
	"strings"
	"unicode"

	"parlor/domain"
)

// Uses reports whether a clue says the word. Only whole words count, so "steam"
// does not use "tea". Letter case, Unicode form, accents, punctuation and
// the spaces within a phrase make no difference, and neither does a possessive
// or a regular English plural. Other relatives ("teapot", "mice") are the
// host's to strike. In scripts that do not set words apart, any occurrence counts.
func Uses(clue, word string) bool {
	parts := Tokens(word)
	if len(parts) == 0 {
		// The word is all symbols, such as an emoji.
		symbols := strings.TrimSpace(domain.Fold(word))
		return symbols != "" && strings.Contains(domain.Fold(clue), symbols)
	}
	forms := singularAndPlural(strings.Join(parts, ""))
	longest := len(slices.MaxFunc(forms, func(a, b string) int { return len(a) - len(b) }))
	said := Tokens(clue)
	for start := range said {
		run := ""
		for i, token := range said[start:] {
			run += token
			if len(run) > longest {
				break
			}
			if slices.Contains(forms, run) && (len(parts) > 1 || !accidentalSpelling(said[start:start+i+1])) {
				return true
			}
		}
	}
	return false
}

// IsGuessOf reports whether a whole guess is the word, whatever its case,
// accents, spacing, punctuation or regular English plural.
func IsGuessOf(guess, word string) bool {
	wanted := strings.Join(Tokens(word), "")
	if wanted == "" {
		// The word is all symbols, such as an emoji.
		symbols := strings.TrimSpace(domain.Fold(word))
		return symbols != "" && strings.TrimSpace(domain.Fold(guess)) == symbols
	}
	return slices.Contains(singularAndPlural(wanted), strings.Join(Tokens(guess), ""))
}

// shortCommonWords are common words, and the ends of contractions.
var shortCommonWords = strings.Fields("a am an as at be by do go he i if in is it me my no of on or so to up us we ll re ve")

// accidentalSpelling reports neighbours that spell one word without meaning it, as
// "be an" spells "bean". Spelling it letter by letter is deliberate.
func accidentalSpelling(run []string) bool {
	little := slices.ContainsFunc(run, func(token string) bool { return slices.Contains(shortCommonWords, token) })
	return little && len(run) > 1 && len(strings.Join(run, "")) > len(run)
}

// unspaced are the scripts in which a word has no space after it. Korean has
// spaces, but writes its particles onto the word.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai,
	unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
}

// Unspaced reports a character of a script in which a word has no space after it.
func Unspaced(r rune) bool { return unicode.In(r, unspaced...) }

// Tokens splits text into folded words. Each character of an unspaced script
// is a word of its own, and contractions stay whole, so "won't" is not "won".
func Tokens(text string) []string {
	var all []string
	var token []rune
	flush := func() {
		if word := strings.TrimSuffix(strings.Trim(string(token), "'"), "'s"); word != "" {
			if strings.HasSuffix(word, "n't") {
				all = append(all, word)
			} else {
				all = append(all, strings.Split(word, "'")...)
			}
		}
		token = token[:0]
	}
	alone := false
	for _, r := range plain(text) {
		switch {
		case unicode.IsMark(r) && len(token) > 0:
			token = append(token, r)
		case unicode.IsLetter(r) || unicode.IsNumber(r) || r == '\'':
			wasAlone := alone
			alone = Unspaced(r) || r == 'ー'
			if alone || wasAlone {
				flush()
			}
			token = append(token, r)
		default:
			flush()
		}
	}
	flush()
	return all
}

// plain is domain.WordKey with straight apostrophes.
func plain(text string) string { return apostrophes.Replace(domain.WordKey(text)) }

var apostrophes = strings.NewReplacer("’", "'", "ʼ", "'")

// singularAndPlural returns a word with its regular English plurals and singulars.
func singularAndPlural(word string) []string {
	// Short words are left alone: "as" is no plural of "a", nor "bus" of "bu".
	const shortest = 3
	forms := []string{word}
	if len(word) < shortest {
		return forms
	}
	if !strings.HasSuffix(word, "s") {
		forms = append(forms, word+"s")
	}
	for _, ending := range pluralEndings {
		if stem, ok := strings.CutSuffix(word, ending.one); ok {
			forms = append(forms, stem+ending.many)
		}
	}
	for _, singular := range singulars(word) {
		if len(singular) >= shortest {
			forms = append(forms, singular)
		}
	}
	return forms
}

// pluralEndings are the regular plurals other than a plain s.
var pluralEndings = []struct{ one, many string }{
	{"s", "ses"}, {"x", "xes"}, {"z", "zes"}, {"ch", "ches"}, {"sh", "shes"}, {"o", "oes"},
	{"y", "ies"}, {"lf", "lves"}, {"af", "aves"}, {"rf", "rves"}, {"ife", "ives"},
}

// singulars returns what a word could be the regular plural of.
func singulars(word string) []string {
	var forms []string
	if stem, ok := strings.CutSuffix(word, "s"); ok && !strings.HasSuffix(stem, "s") {
		forms = append(forms, stem)
	}
	for _, ending := range pluralEndings {
		if stem, ok := strings.CutSuffix(word, ending.many); ok {
			forms = append(forms, stem+ending.one)
		}
	}
	return forms
}
