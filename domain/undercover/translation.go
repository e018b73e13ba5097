package undercover

import (
	"slices"
	"strings"

	"parlor/domain/undercover/words"
)

// packTranslations makes WordsChosen.Translations, with the majority's word before the other.
func packTranslations(all []words.Translation, swapped bool) string {
	var lines strings.Builder
	for _, t := range all {
		if swapped {
			t.A, t.B = t.B, t.A
		}
		lines.WriteString(t.Language + "\t" + t.A + "\t" + t.B + "\n")
	}
	return lines.String()
}

// unpackTranslations gives the words by language, or nil.
func unpackTranslations(packed string) map[string]Words {
	if packed == "" {
		return nil
	}
	all := map[string]Words{}
	for line := range strings.Lines(packed) {
		language, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		normal, undercover, _ := strings.Cut(rest, "\t")
		all[language] = Words{Normal: normal, Undercover: undercover}
	}
	return all
}

// anyFormOf reports whether a text matches a side's word in any language.
func (g *Game) anyFormOf(role Role, text string, matches func(text, word string) bool) bool {
	forms := []string{g.words().of(role)}
	for _, w := range g.translations {
		forms = append(forms, w.of(role))
	}
	return slices.ContainsFunc(forms, func(word string) bool { return word != "" && matches(text, word) })
}

// wordsIn are the present deal's words in a language, if it has them in it.
func (g *Game) wordsIn(language string) Words {
	if translated, ok := g.translations[language]; ok {
		return translated
	}
	return g.words()
}
