package undercover

import (
	"slices"
	"strings"

	"parlor/domain"
	"parlor/domain/match"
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

// translationsOf gives one side's word by language, or nil.
func (g *Game) translationsOf(role Role) map[string]string {
	if g.translations == nil {
		return nil
	}
	all := map[string]string{}
	for language, w := range g.translations {
		all[language] = w.of(role)
	}
	return all
}

// In gives the view with its words in a language, if the deal has them in it.
func (v View) In(language string) match.View {
	if w, ok := v.Translations[language]; ok {
		v.Words = &w
	}
	if word := v.ownWord[language]; word != "" {
		you := *v.You
		you.Word, v.You = word, &you
	}
	return v
}

// CardIn is Card in a language, if the deal has its words in it.
func (g *Game) CardIn(language string, v domain.Viewer, player string) Card {
	card := g.Card(v, player)
	if w, ok := g.translations[language]; ok && card.Word != "" {
		card.Word = w.of(g.table.roles[player])
	}
	return card
}
