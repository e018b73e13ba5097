package undercover

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"parlor/domain"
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

// TranslationFor is the tag of the translation that suits a reader, or empty if there is none.
// A deal from before their script had a column is read in their language's other script.
func TranslationFor(translations map[string]Words, language string) string {
	if _, ok := translations[language]; ok {
		return language
	}
	base, _, _ := strings.Cut(language, "-")
	for _, tag := range slices.Sorted(maps.Keys(translations)) {
		if strings.HasPrefix(tag, base+"-") {
			return tag
		}
	}
	return ""
}

// reading is the present deal's words as someone reads them, with the language to judge them in.
type reading struct {
	Words
	language string
}

// readingsIn returns what readers of some languages were dealt. Nothing says which language
// a host's own words are in, so they are judged in the readers' and in the room's.
func (g *Game) readingsIn(languages ...string) []reading {
	ofDeck := ""
	if !g.dealtByJudge {
		ofDeck = words.LanguageOf(g.settings.Deck)
	}
	if ofDeck == "" {
		languages = append(slices.Clip(languages), g.Language())
	}
	var all []reading
	for _, language := range languages {
		r := reading{Words: g.words(), language: cmp.Or(ofDeck, language)}
		if tag := TranslationFor(g.translations, language); tag != "" {
			r = reading{Words: g.translations[tag], language: tag}
		}
		if !slices.Contains(all, r) {
			all = append(all, r)
		}
	}
	return all
}

// translationFor is the language in which a viewer reads the words, or empty if they read them as they were dealt.
func (g *Game) translationFor(v domain.Viewer) string {
	return TranslationFor(g.translations, v.Language)
}

// applyLanguages learns from the players' moves which translations the table reads.
func (g *Game) applyLanguages(event domain.Event) {
	language := ""
	switch e := event.(type) {
	case *DealOpened:
		g.languages = nil
	case *ClueGiven:
		language = e.Language
	case *VoteCast:
		language = e.Language
	case *WordShown:
		language = e.Language
	}
	if language != "" && !slices.Contains(g.languages, language) {
		g.languages = append(g.languages, language)
	}
}

// wordsIn are the present deal's words in a language, if it has them in it.
func (g *Game) wordsIn(language string) Words {
	if translated, ok := g.translations[TranslationFor(g.translations, language)]; ok {
		return translated
	}
	return g.words()
}
