// Package prose writes numbers and words as English sentences need them, the
// same on pages and in replays.
package prose

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var english = message.NewPrinter(language.English)

// Number writes 12345 as 12,345.
func Number(n int) string { return english.Sprintf("%d", n) }

// Count writes "1 player" or "2 players". The noun's plural must be a plain s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Capital puts the first letter of a text in upper case.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Isolate keeps a name in another direction from reordering the text around it.
func Isolate(name string) string { return "\u2068" + name + "\u2069" }
