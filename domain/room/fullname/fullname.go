// Package fullname compares the name that someone types with the one that a list has for them.
package fullname

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"parlor/domain"
)

// minNameWord is how many letters one word must have, if a guest types only some of their name.
const minNameWord = 3

// Matches allows another order, other spacing, and only some of the listed name's words.
func Matches(listed, typed string) bool {
	if SpelledAlike(listed, typed) {
		return true
	}
	all := Words(listed)
	given := Words(typed)
	if len(all) == 0 || len(given) == 0 {
		return false
	}
	return madeOf(given, all) || madeOf(all, given) || someOf(given, all)
}

// SpelledAlike takes no notice of case and accents.
func SpelledAlike(a, b string) bool { return domain.SearchKey(a) == domain.SearchKey(b) }

var apostrophes = strings.NewReplacer("'", "", "’", "")

// Words splits a name into words without case, accents and punctuation.
func Words(name string) []string {
	separates := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) }
	return strings.FieldsFunc(apostrophes.Replace(domain.WordKey(name)), separates)
}

// madeOf reports whether a name, read without its spaces, is all of these words in some order.
func madeOf(name, words []string) bool {
	rest := strings.Join(name, "")
	if rest == strings.Join(words, "") {
		return true
	}
	// The longest come first, or "ann" would be taken from the start of "anna".
	unused := slices.SortedFunc(slices.Values(words), func(a, b string) int { return len(b) - len(a) })
	for len(unused) > 0 {
		i := slices.IndexFunc(unused, func(word string) bool { return strings.HasPrefix(rest, word) })
		if i < 0 {
			return false
		}
		rest = rest[len(unused[i]):]
		unused = slices.Delete(unused, i, i+1)
	}
	return rest == ""
}

// someOf reports whether every given word is a listed one, and one of them is too long to guess.
func someOf(given, listed []string) bool {
	isStray := func(word string) bool { return !slices.Contains(listed, word) }
	isLong := func(word string) bool { return utf8.RuneCountInString(word) >= minNameWord }
	return !slices.ContainsFunc(given, isStray) && slices.ContainsFunc(given, isLong)
}
