package words

import (
	"embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"parlor/domain"
)

// The files are model-written, and languages/README.md has their format. They build forms from a word.
// A stemmer would go the other way, and take "new" for "news" and "pata" for "pato".
//
//go:embed languages/*.txt
var languageFiles embed.FS

// shortestInflected keeps "as" from being the plural of "a".
const shortestInflected = 3

// grammar is what one language's file says.
type grammar struct {
	tag string
	// alike replaces the letters that writers use for each other.
	alike *strings.Replacer
	// attached matches an article that is written onto its word. It may be nil.
	attached *regexp.Regexp
	// articles and endings may stand before and after a guess.
	articles map[string]bool
	endings  map[string]bool
	// distinct has words, as typed, that look like a form or a part of another word and are none:
	// "news" is no plural of "new". The files list them under "own".
	distinct   map[string]bool
	noSingular map[string]bool
	forms      []rule
	singulars  []rule
	prefixes   []string
	// spellings has the other ways to write a word.
	spellings map[string][]string
}

// rule replaces the end of a word, and keeps the pattern's first group.
type rule struct {
	end *regexp.Regexp
	// suffix is what follows that group, if it is plain text. It spares most of a deck's words the pattern.
	suffix string
	with   []string
}

// grammars reads each language when it is first needed.
var grammars = func() map[string]func() *grammar {
	all := map[string]func() *grammar{}
	files, _ := languageFiles.ReadDir("languages") // It is embedded.
	for _, file := range files {
		tag := strings.TrimSuffix(file.Name(), ".txt")
		all[tag] = sync.OnceValue(func() *grammar { return readGrammar(tag) })
	}
	return all
}()

// grammarFor picks the grammar for comparing a text with a word. A host's words may be in
// any language, so the script decides where it can.
func grammarFor(word, text, language string) *grammar {
	tag, _, _ := strings.Cut(language, "-")
	isChinese := hasScript(word, unicode.Han)
	switch {
	case hasScript(word, unicode.Hiragana, unicode.Katakana):
		tag = "ja"
	case isChinese && (tag == "ja" || hasScript(text, unicode.Hiragana, unicode.Katakana)):
		tag = "ja"
	case isChinese:
		tag = "zh"
	case hasScript(word, unicode.Hangul):
		tag = "ko"
	case hasScript(word, unicode.Arabic):
		tag = "ar"
	case hasScript(word, unicode.Cyrillic):
		tag = "ru"
	case grammars[tag] == nil, slices.Contains([]string{"ja", "zh", "ko", "ar", "ru"}, tag):
		// The word is not in this language's script, or the language has no file.
		tag = "en"
	}
	return grammars[tag]()
}

// readGrammar panics at a fault, which the tests find first.
func readGrammar(tag string) *grammar {
	g := &grammar{
		tag:        tag,
		articles:   map[string]bool{},
		endings:    map[string]bool{},
		distinct:   map[string]bool{},
		noSingular: map[string]bool{},
		spellings:  map[string][]string{},
	}
	sets := map[string]map[string]bool{"articles": g.articles, "endings": g.endings, "own": g.distinct, "no singular": g.noSingular}
	alike := []string{"œ", "oe", "æ", "ae"}
	text, _ := languageFiles.ReadFile("languages/" + tag + ".txt") // It is embedded.
	for line := range strings.Lines(string(text)) {
		label, rest, _ := strings.Cut(strings.TrimSpace(line), ": ")
		entries := strings.Fields(rest)
		switch label {
		case "articles", "endings", "own", "no singular":
			for _, entry := range entries {
				sets[label][domain.Fold(entry)] = true
			}
		case "alike":
			for _, entry := range entries {
				alike = append(alike, strings.Split(entry, "=")...)
			}
		case "attached":
			g.attached = regexp.MustCompile(rest)
		case "prefixes":
			g.prefixes = entries
		case "form":
			g.forms = append(g.forms, newRule(entries))
		case "singular":
			g.singulars = append(g.singulars, newRule(entries))
		default:
			g.addSpellings(strings.Split(label, ", "))
		}
	}
	g.alike = strings.NewReplacer(alike...)
	return g
}

func newRule(entries []string) rule {
	r := rule{end: regexp.MustCompile(entries[0] + "$")}
	if _, rest, _ := strings.Cut(entries[0], ")"); entries[0][0] == '(' && regexp.QuoteMeta(rest) == rest {
		r.suffix = rest
	}
	for _, ending := range entries[1:] {
		r.with = append(r.with, "${1}"+strings.TrimPrefix(ending, "-"))
	}
	return r
}

func (g *grammar) addSpellings(group []string) {
	for _, word := range group {
		typed := joinTyped(split(word))
		g.spellings[typed] = append(g.spellings[typed], group...)
	}
}

// split gives a text's tokens the language's keys.
func (g *grammar) split(text string) []token {
	tokens := split(text)
	for i := range tokens {
		key := g.alike.Replace(tokens[i].key)
		if g.attached != nil {
			key = g.attached.ReplaceAllString(key, "${1}")
		}
		tokens[i].key = key
	}
	return tokens
}

var withoutUmlauts = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue")

// spellingsOf returns a word, and then the other ways to write it.
func (g *grammar) spellingsOf(word string) [][]token {
	first := g.split(word)
	all := [][]token{first}
	others := slices.Concat(g.spellings[joinTyped(first)], []string{withoutUmlauts.Replace(domain.Fold(word))})
	// A final long vowel is a matter of taste: コンピューター, コンピュータ.
	if len(first) > 4 {
		others = append(others, strings.TrimSuffix(word, string(longVowel)))
	}
	for _, other := range others {
		if tokens := g.split(other); joinTyped(tokens) != joinTyped(first) {
			all = append(all, tokens)
		}
	}
	return all
}

// formsOf returns the keys of one word's plurals, cases and singulars, and its own.
func (g *grammar) formsOf(t token) []string {
	forms := []string{t.key}
	if utf8.RuneCountInString(t.key) < shortestInflected {
		return forms
	}
	forms = append(forms, applyRules(g.forms, t.key)...)
	if !g.distinct[t.typed] && !g.noSingular[t.typed] {
		forms = append(forms, applyRules(g.singulars, t.key)...)
	}
	for _, prefix := range g.prefixes {
		forms = append(forms, prefix+t.key)
	}
	return forms
}

func applyRules(rules []rule, key string) []string {
	var forms []string
	for _, r := range rules {
		if !strings.HasSuffix(key, r.suffix) || !r.end.MatchString(key) {
			continue
		}
		for _, ending := range r.with {
			if form := r.end.ReplaceAllString(key, ending); utf8.RuneCountInString(form) >= shortestInflected {
				forms = append(forms, form)
			}
		}
	}
	return forms
}

// phrase has the forms of each word of a phrase, since any of them may be the one that changes: "pommes de terre".
type phrase [][]string

func (g *grammar) phraseOf(spelling []token) phrase {
	var p phrase
	for _, t := range spelling {
		p = append(p, g.formsOf(t))
	}
	return p
}

// lengthsIn returns the lengths at which a form of the phrase ends, if a text of joined keys begins with one.
func (p phrase) lengthsIn(text string) []int {
	ends := []int{0}
	for _, forms := range p {
		var next []int
		for _, end := range ends {
			for _, form := range forms {
				if strings.HasPrefix(text[end:], form) && !slices.Contains(next, end+len(form)) {
					next = append(next, end+len(form))
				}
			}
		}
		ends = next
	}
	return ends
}
