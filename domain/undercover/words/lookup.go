package words

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"parlor/domain"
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
	key := lexicon.Key(domain.WordKey(typed))
	if !hasScript(key, unicode.Latin) {
		return lexicon.Word{}
	}
	capital := hasCapital(typed)
	for _, spelling := range keysToTry(key, capital) {
		w, found := inflected(spelling)
		if !found {
			continue
		}
		// "Snow White" is a name, though the index has only "snow-white".
		if capital && (w.Name || titleCase.MatchString(typed)) {
			w.Use[lexicon.Noun] = lexicon.Full
		}
		// "Tetris" is a name too, and no plural of "tetri".
		_, hasEntry := index().Word(spelling)
		if capital && !hasEntry && w.Obscure && strings.HasSuffix(spelling, "is") {
			return lexicon.Word{}
		}
		w.Obscure = w.Obscure && !familiarApart(spelling)
		return w
	}
	return lexicon.Word{}
}

// keysToTry returns a key as it stands, without its spaces, and without its article.
func keysToTry(key string, capital bool) []string {
	keys := []string{key, strings.ReplaceAll(key, " ", "")}
	first, rest, _ := strings.Cut(key, " ")
	// With a capital, an article begins a title: "The Office".
	if !capital && slices.Contains([]string{"a", "an", "the", "to"}, first) {
		keys = append(keys, rest)
	}
	return keys
}

func hasCapital(typed string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(typed))
	return unicode.IsUpper(first)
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
	return hasCapital(typed) && (w.Name || w.Obscure || len(w.Senses) == 0)
}

// derivation says that a word may be a regular form of a stem.
type derivation struct {
	stem string
	// from is the stem's part of speech, which the form has too.
	from lexicon.Part
	// as is another that the form may have: "painting" is a noun as well as a verb.
	as lexicon.Part
}

func derivationsOf(key string) []derivation {
	var all []derivation
	for _, stem := range applyRules(grammars["en"]().singulars, key) {
		all = append(all, derivation{stem: stem, from: lexicon.Noun, as: lexicon.Noun})
		all = append(all, derivation{stem: stem, from: lexicon.Verb, as: lexicon.Verb})
	}
	for _, stem := range verbStems(key, "ing") {
		all = append(all, derivation{stem: stem, from: lexicon.Verb, as: lexicon.Noun})
	}
	for _, stem := range verbStems(key, "ed") {
		all = append(all, derivation{stem: stem, from: lexicon.Verb, as: lexicon.Adjective})
	}
	return all
}

// inflected joins a word's own entry with those of the words it is a regular
// form of. Irregular forms have entries of their own.
func inflected(key string) (lexicon.Word, bool) {
	w, hasEntry := index().Word(key)
	if hasEntry && len(w.Senses) == 0 {
		return w, true // Only a name: "Mars" is not the plural of "mar".
	}
	found := hasEntry
	for _, d := range derivationsOf(key) {
		base, ok := index().Word(d.stem)
		if !ok || base.Use[d.from] == 0 {
			continue
		}
		if base.Obscure && found {
			continue
		}
		found = true
		w.Obscure = base.Obscure
		w.Use[d.from] = max(w.Use[d.from], base.Use[d.from])
		w.Use[d.as] = max(w.Use[d.as], base.Use[d.from])
		for _, sense := range base.Senses {
			if sense.Part != d.from {
				continue
			}
			if hasEntry {
				sense.Weight /= 2 // "Glasses" are first of all spectacles.
			}
			w.Senses = append(w.Senses, sense)
		}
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
