package domain

import (
	"math/rand/v2"
	"strings"
	"unicode"
)

// codeAlphabet has no characters that are mistaken for each other on a
// projector (0 O, 1 I L), and no vowels, so that no code spells a word.
const codeAlphabet = "23456789BCDFGHJKMNPQRSTVWXYZ"

// NewCode draws a code that people read aloud and type.
func NewCode(random *rand.Rand, length int) string {
	code := make([]byte, length)
	for i := range code {
		code[i] = codeAlphabet[random.IntN(len(codeAlphabet))]
	}
	return string(code)
}

// CleanCode reads a code as people type it: in any case or width, in the digits of
// any script, with spaces or punctuation anywhere.
func CleanCode(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsPunct(r) {
			return -1
		}
		return unicode.ToUpper(PlainDigit(r))
	}, Fold(text))
}

// CodeFrom spells random bytes as a code, one character for each.
func CodeFrom(random []byte) string {
	code := make([]byte, len(random))
	for i, b := range random {
		code[i] = codeAlphabet[int(b)%len(codeAlphabet)]
	}
	return string(code)
}
