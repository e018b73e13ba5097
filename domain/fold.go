package domain

// Texts are compared by a key, and a key is never shown:
//
//	Fold       ignores case, width and invisible characters   names of accounts, codes
//	WordKey    also ignores accents and the kind of kana      clues, guesses, deny lists
//	SearchKey  also ignores how words are spaced              searches
//	Skeleton   ignores what the eye cannot tell apart         look-alike names

import (
	"strings"
	"sync"
	"unicode"

	"go.mau.fi/util/confusable"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold returns the form in which two texts are equal if they differ only in
// letter case, Unicode form or invisible characters.
func Fold(text string) string {
	// A host's search folds every name of a match while its moves wait, so ASCII skips the
	// Unicode tables: see BenchmarkFold.
	if isASCII(text) {
		return strings.ToLower(text)
	}
	text = norm.NFKC.String(strings.Map(dropIgnorable, text))
	return norm.NFKC.String(cases.Fold().String(text))
}

// WordKey is Fold for words as people spell them: "ёлка" is "елка", "ışık" is
// "IŞIK" and "ねこ" is "ネコ". A mark that makes another letter still counts, as
// in "й", "が" and the vowels of Hindi. Spaces and punctuation stay, so that a
// caller can split the key into words.
func WordKey(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	keys := letterKeys()
	var key strings.Builder
	key.Grow(len(text))
	for _, r := range text {
		if int(r) >= len(keys) || keys[r] == "" {
			return normalisedKey(text)
		}
		key.WriteString(keys[r])
	}
	return key.String()
}

// letterKeys has the keys of Latin, Greek and Cyrillic characters, which do not depend on their
// neighbours. A mark's does, so it has none. A search keys every name: see BenchmarkWordKey.
var letterKeys = sync.OnceValue(func() []string {
	const afterCyrillic = 0x530
	keys := make([]string, afterCyrillic)
	for r := range rune(afterCyrillic) {
		if !unicode.IsMark(r) {
			keys[r] = normalisedKey(string(r))
		}
	}
	return keys
})

// normalisedKey is WordKey for any text.
func normalisedKey(text string) string {
	var key strings.Builder
	key.Grow(len(text))
	var base rune
	for _, r := range norm.NFD.String(Fold(text)) {
		if !isAccent(base, r) {
			base = r
			key.WriteRune(plainLetter(r))
		}
	}
	return norm.NFC.String(key.String())
}

// SearchKey is WordKey for a search and for what it looks through: "jose  m"
// is found in "José María".
func SearchKey(text string) string { return SingleSpaced(WordKey(text)) }

// Skeleton returns the form in which two names are equal if they look alike, by
// Unicode's table of confusables: "Alex" with a Cyrillic А, a capital I for its l,
// or a blank at its end. A capital may look like another letter than its small
// form does, so compare names by Fold as well.
func Skeleton(text string) string {
	if !isASCII(text) {
		text = strings.ReplaceAll(text, string(blankBraille), " ")
		text = norm.NFKC.String(strings.Map(dropIgnorable, text))
	}
	text = SingleSpaced(text)
	// Small letters have look-alikes of their own, such as "rn" for "m".
	return confusable.Skeleton(strings.ToLower(confusable.Skeleton(text)))
}

// PlainDigit maps a digit of any script, such as ٧ or ७, to ASCII, and leaves other characters alone.
func PlainDigit(r rune) rune {
	if r <= unicode.MaxASCII || !unicode.IsDigit(r) {
		return r
	}
	// Unicode keeps digits in runs of ten from zero, and a few runs follow one another.
	first := r
	for unicode.IsDigit(first - 1) {
		first--
	}
	return '0' + (r-first)%10
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

func dropIgnorable(r rune) rune {
	if ignorable(r) {
		return -1
	}
	return r
}

// isAccent reports whether writers may leave a mark off the letter before it.
func isAccent(base, mark rune) bool {
	const (
		breve     = '\u0306'
		diaeresis = '\u0308'
		tatweel   = '\u0640'
	)
	switch {
	case mark == tatweel:
		return true
	case !unicode.Is(unicode.Mn, mark):
		return false
	case unicode.Is(unicode.Cyrillic, base):
		return mark != breve && (base != 'і' || mark != diaeresis) // й, ў and ї are letters.
	}
	return unicode.In(base, unicode.Latin, unicode.Greek, unicode.Arabic, unicode.Hebrew)
}

// plainLetter maps the variants that Unicode does not decompose.
func plainLetter(r rune) rune {
	switch r {
	case 'ı':
		return 'i'
	case 'ł':
		return 'l'
	case 'ø':
		return 'o'
	case 'đ':
		return 'd'
	case 'ħ':
		return 'h'
	case '’', '‘', 'ʼ':
		return '\''
	}
	isKatakana := ('ァ' <= r && r <= 'ヶ') || r == 'ヽ'
	if isKatakana {
		return r - 'ァ' + 'ぁ' // The same sound in hiragana.
	}
	return r
}
