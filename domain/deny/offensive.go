package deny

import (
	"embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"go.mau.fi/util/confusable"
)

//go:embed lists/*.txt
var files embed.FS

// words is the built-in list for one language, and for English.
type words struct {
	// listed are found as whole words.
	listed *List
	// worst are found inside longer words too.
	worst *List
	// names are innocent, though they hold one of the others.
	names *List
}

// languages builds each list when it is first needed.
var languages = func() map[string]func() words {
	all := map[string]func() words{}
	for language := range strings.FieldsSeq("en es fr de pt ru zh ja ko ar") {
		all[language] = sync.OnceValue(func() words { return load(language) })
	}
	return all
}()

func lines(file string) []string {
	text, _ := files.ReadFile("lists/" + file + ".txt") // It is embedded.
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
}

// adjustments reads the lines of a file that begin with "en:" or with the language.
func adjustments(file, language string) []string {
	var entries []string
	for _, line := range lines(file) {
		tag, rest, _ := strings.Cut(line, ": ")
		if tag == "en" || tag == language {
			entries = append(entries, strings.Split(rest, ", ")...)
		}
	}
	return entries
}

func load(language string) words {
	w := words{
		listed: &List{},
		worst:  New(adjustments("worst", language), true),
		names:  New(adjustments("names", language), true),
	}
	for _, text := range slices.Concat(lines("en"), lines(language)) {
		w.listed.add(text, edgeFor(text))
	}
	return w
}

// edgeFor is the boundary that a listed word needs at each end. In a script without spaces
// there is no telling where a word ends, and short ones turn up in any name, so those must stand alone.
func edgeFor(word string) boundary {
	first, _ := utf8.DecodeRuneInString(word)
	length := utf8.RuneCountInString(word)
	switch {
	case unicode.In(first, unicode.Han, unicode.Hangul) && length <= 2:
		return gap
	case unicode.In(first, unicode.Hiragana, unicode.Katakana) && length <= 3:
		return gap
	}
	return wordEdge
}

// Offensive reports whether a name holds an offensive word in English or in a language,
// given by its BCP 47 tag. The worst words are found inside longer ones too.
func Offensive(name, language string) bool {
	base, _, _ := strings.Cut(language, "-")
	list := languages[base]
	if list == nil {
		list = languages["en"]
	}
	name = number.ReplaceAllString(inLatin(name), " ")
	readings := slices.Compact([]string{name, unstretch(name, 1), unstretch(name, 2)})
	return slices.ContainsFunc(readings, list().offend)
}

func (w words) offend(name string) bool {
	s := spell(name)
	inName := func(f found) bool {
		for name := range w.names.find(s) {
			if name.from <= f.from && f.to <= name.to && name.extraGaps <= 0 {
				return true
			}
		}
		return false
	}
	for f := range w.worst.find(s) {
		if !inName(f) {
			return true
		}
	}
	for f := range w.listed.find(s) {
		// A lesser word may be spelled out letter by letter, but "Ana L." only happens to hold one.
		spelledOut := f.extraGaps == utf8.RuneCount(s.letters[f.from:f.to])-1
		if (f.extraGaps <= 0 || spelledOut) && !inName(f) {
			return true
		}
	}
	return false
}

// number matches digits that stand for no letters, as in "Player 455".
var number = regexp.MustCompile(`\d{3,}`)

// inLatin replaces the look-alikes from other scripts in each word that has Latin letters.
func inLatin(name string) string {
	var out strings.Builder
	for word := range strings.SplitAfterSeq(name, " ") {
		mixed := strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Latin, r) })
		for _, r := range word {
			if mixed && unicode.In(r, unicode.Cyrillic, unicode.Greek) {
				out.WriteString(confusable.Skeleton(string(r)))
			} else {
				out.WriteRune(r)
			}
		}
	}
	return out.String()
}

// unstretch cuts each run of three or more of one letter down to keep.
func unstretch(name string, keep int) string {
	var out []rune
	runes := []rune(name)
	for len(runes) > 0 {
		run := 1
		for run < len(runes) && unicode.ToLower(runes[run]) == unicode.ToLower(runes[0]) {
			run++
		}
		if run >= 3 {
			out = append(out, runes[:keep]...)
		} else {
			out = append(out, runes[:run]...)
		}
		runes = runes[run:]
	}
	return string(out)
}
