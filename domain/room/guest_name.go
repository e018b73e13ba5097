package room

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"parlor/domain"
)

// minNameWord is how many letters one word must have, if a guest types only some of their name.
const minNameWord = 3

// answersTo reports whether a typed name is that of a guest with this name on the list. Any is, if the list has none.
func answersTo(name, typed string) bool {
	typed = fitName(typed) // The list's name was cut in the same way.
	if name == "" || spelledAlike(name, typed) {
		return true
	}
	listed := nameWords(name)
	given := nameWords(typed)
	if len(listed) == 0 || len(given) == 0 {
		return false
	}
	return madeOf(given, listed) || madeOf(listed, given) || someOf(given, listed)
}

func spelledAlike(a, b string) bool { return domain.SearchKey(a) == domain.SearchKey(b) }

var apostrophes = strings.NewReplacer("'", "", "’", "")

// nameWords splits a name into words without case, accents and punctuation.
func nameWords(name string) []string {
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

// guestName is the name that a guest with a name on the list plays under: the list's by their
// ticket link, and otherwise the one that they typed, so that typing never gives the list's away.
func (r *Room) guestName(a arrival, typed string) (string, error) {
	typed = fitName(typed)
	switch {
	case a.mode != EntryGuests:
		return a.ticket.Name, nil
	case spelledAlike(a.ticket.Name, typed):
		return domain.CleanName("name", typed) // The host listed it, so the rules for names do not apply.
	}
	return r.checkName(typed)
}
