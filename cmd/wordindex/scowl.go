package main

import (
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"parlor/domain/undercover/words/lexicon"
)

// SCOWL files each word under the smallest size of dictionary that has it,
// from 10, the commonest words, to 95.
const (
	smallSize    = 35
	mediumSize   = 50
	obscureSize  = 60
	largestNames = 70
	unlisted     = 100
)

// scowl has the size of every word in any variety of English, and the names.
type scowl struct {
	sizes map[string]int
	names map[string]bool
}

var listName = regexp.MustCompile(`-(words|upper|proper-names|abbreviations|contractions)\.(\d\d)$`)

func readScowl(dir fs.FS) (scowl, error) {
	s := scowl{sizes: map[string]int{}, names: map[string]bool{}}
	files, err := fs.ReadDir(dir, ".")
	if err != nil {
		return s, err
	}
	for _, file := range files {
		match := listName.FindStringSubmatch(file.Name())
		if match == nil {
			continue
		}
		text, err := fs.ReadFile(dir, file.Name())
		if err != nil {
			return s, err
		}
		size, _ := strconv.Atoi(match[2])
		for word := range strings.FieldsSeq(string(text)) {
			key := lexicon.Key(strings.Map(dropAccent, norm.NFD.String(word)))
			switch {
			case strings.HasSuffix(word, "'s"):
			case match[1] == "upper" || match[1] == "proper-names":
				s.names[key] = s.names[key] || size <= largestNames
			default:
				s.sizes[key] = min(size, s.size(key))
			}
		}
	}
	if len(s.sizes) == 0 {
		return s, errors.New("it has no list such as english-words.10")
	}
	return s, nil
}

func dropAccent(r rune) rune {
	if unicode.IsMark(r) {
		return -1
	}
	return r
}

func (s scowl) size(word string) int {
	if size, ok := s.sizes[word]; ok {
		return size
	}
	return unlisted
}

// phraseSize is the size of a word, or of the rarest word in a phrase that is
// not a name or a number.
func (s scowl) phraseSize(key string) int {
	rarest := 0
	for word := range strings.FieldsSeq(key) {
		if !s.names[word] && !strings.ContainsFunc(word, unicode.IsDigit) {
			rarest = max(rarest, s.size(word))
		}
	}
	return min(rarest, s.size(strings.ReplaceAll(key, " ", "")))
}

var (
	prefixes = []string{"un", "re", "dis", "non"}
	suffixes = []string{"ly", "less", "ful", "ness", "able", "er", "ed", "ing", "ish"}
)

// transparent reports a word that explains itself, because it is made of
// everyday parts: "toothless", "weatherproof".
func (s scowl) transparent(word string) bool {
	everyday := func(part string) bool { return len(part) >= 4 && s.size(part) <= smallSize }
	for i := range word {
		front := word[:i]
		back := word[i:]
		if everyday(front) && (everyday(back) || slices.Contains(suffixes, back)) || slices.Contains(prefixes, front) && everyday(back) {
			return true
		}
	}
	return false
}
