package words

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"parlor/domain/undercover/words/lexicon"
)

// The index is made by cmd/wordindex from WordNet 3.0 and SCOWL.
var (
	//go:embed index/english.gz
	packedIndex []byte
	//go:embed index/LICENSE-WordNet.txt
	wordNetLicence string
	//go:embed index/LICENSE-SCOWL.txt
	scowlLicence string
)

// Licences returns the notices of WordNet and SCOWL, which must go with every
// copy of the index and so with every binary.
func Licences() string { return wordNetLicence + "\n" + scowlLicence }

// index is unpacked on first use: a server that checks no pair never pays for it.
var index = sync.OnceValue(func() *lexicon.Index {
	x, err := lexicon.Read(packedIndex)
	if err != nil {
		panic(err) // The index is part of the build.
	}
	return x
})

var titleCase = regexp.MustCompile(`\p{Ll}[ -]\p{Lu}`)

// lookUp gathers what the index knows of a word as someone typed it. A word
// outside the index has no senses and no use.
func lookUp(typed string) lexicon.Word {
	key := lexicon.Key(plain(typed))
	if !strings.ContainsFunc(key, func(r rune) bool { return unicode.Is(unicode.Latin, r) }) {
		return lexicon.Word{}
	}
	spellings := []string{key, strings.ReplaceAll(key, " ", "")}
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(typed))
	capital := unicode.IsUpper(first)
	// With a capital, an article begins a title: "The Office".
	if article, rest, _ := strings.Cut(key, " "); !capital && (article == "a" || article == "an" || article == "the" || article == "to") {
		spellings = append(spellings, rest)
	}
	for _, spelling := range spellings {
		if w, ok := inflected(spelling); ok {
			// "Snow White" is a name, though the index has only "snow-white".
			if capital && (w.Name || titleCase.MatchString(typed)) {
				w.Use[lexicon.Noun] = lexicon.Full
			}
			// "Tetris" is a name too, and no plural of "tetri".
			if _, own := index().Word(spelling); capital && !own && w.Obscure && strings.HasSuffix(spelling, "is") {
				return lexicon.Word{}
			}
			w.Obscure = w.Obscure && !familiarApart(spelling)
			return w
		}
	}
	return lexicon.Word{}
}

// familiarApart reports a word such as "hotdog", which is rare only in being written as one.
func familiarApart(key string) bool {
	for i := range key {
		if w, ok := inflected(key[:i] + " " + key[i:]); ok && !w.Obscure {
			return true
		}
	}
	return false
}

// mayBeName reports a word with a capital that is no everyday word.
func mayBeName(typed string, w lexicon.Word) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(typed))
	return unicode.IsUpper(first) && (w.Name || w.Obscure || len(w.Senses) == 0)
}

// inflected joins a word's own entry with those of the words it is a regular
// form of. Irregular forms have entries of their own.
func inflected(key string) (lexicon.Word, bool) {
	w, own := index().Word(key)
	if own && len(w.Senses) == 0 {
		return w, true // Only a name: "Mars" is not the plural of "mar".
	}
	found := own
	inherit := func(stem string, from lexicon.Part, as ...lexicon.Part) {
		base, ok := index().Word(stem)
		if !ok || base.Use[from] == 0 || base.Obscure && found {
			return
		}
		w.Obscure = base.Obscure
		found = true
		for _, s := range base.Senses {
			if s.Part != from {
				continue
			}
			if own {
				s.Weight /= 2 // "Glasses" are first of all spectacles.
			}
			w.Senses = append(w.Senses, s)
		}
		for _, part := range append(as, from) {
			w.Use[part] = max(w.Use[part], base.Use[from])
		}
	}
	for _, stem := range singulars(key) {
		inherit(stem, lexicon.Noun)
		inherit(stem, lexicon.Verb)
	}
	for _, stem := range verbStems(key, "ing") {
		inherit(stem, lexicon.Verb, lexicon.Noun)
	}
	for _, stem := range verbStems(key, "ed") {
		inherit(stem, lexicon.Verb, lexicon.Adjective)
	}
	return w, found
}

// verbStems returns the verb that a word is this form of, if there is one.
func verbStems(word, ending string) []string {
	stem, ok := strings.CutSuffix(word, ending)
	if !ok || len(stem) < 3 || !strings.ContainsAny(stem, "aeiouy") {
		return nil // "King" and "string" are not forms of anything.
	}
	// "Hoping" is from "hope" and not "hop", but "singing" is not from "singe".
	stems := []string{stem + "e", stem}
	last := len(stem) - 1
	if !strings.ContainsAny(stem[last-1:], "aeiou") {
		stems = []string{stem, stem + "e"}
	}
	if stem[last] == stem[last-1] {
		stems = append(stems, stem[:last])
	}
	for _, stem := range stems {
		if w, ok := index().Word(stem); ok && w.Use[lexicon.Verb] > 0 {
			return []string{stem}
		}
	}
	return nil
}
