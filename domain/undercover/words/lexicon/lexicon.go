// Package lexicon is the format of the word index, shared by the command that
// writes it and the checker that reads it.
//
// An index is gzipped text. First comes a line for each meaning, with its links
// to others; then a line with only "="; then a line for each word, sorted.
// Lines are decoded when they are asked for, so a loaded index costs little
// more memory than its text.
package lexicon

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Part is a part of speech.
type Part int

// The parts of speech, and how many there are.
const (
	Noun Part = iota
	Verb
	Adjective
	Adverb
	Parts
)

// Full is the weight of a word's commonest sense or part of speech.
const Full = 35

// Word is what the index knows of a word or phrase.
type Word struct {
	// Obscure is set if few people know the word.
	Obscure bool
	// Name is set if the word is also, or only, a name.
	Name bool
	// Use weighs each part of speech, from 0 to Full.
	Use    [Parts]int
	Senses []Sense
}

// Sense is one meaning of a word.
type Sense struct {
	Part Part
	// Weight compares the word's senses in this part of speech, from 0 to Full.
	Weight int
	// Meaning is a place in the list of meanings.
	Meaning int
}

// Meaning is what a set of synonyms have in common.
type Meaning struct {
	// Broader lists the meanings that this is a kind of.
	Broader []int
	// Close lists adjectives that mean nearly the same.
	Close []int
}

// Key is the spelling under which a word is filed: in lower case, without
// apostrophes, and with one space for any other punctuation.
func Key(word string) string {
	word = strings.ToLower(strings.ReplaceAll(word, "'", ""))
	return strings.Join(strings.FieldsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r)
	}), " ")
}

// Numbers are in base 36, so that a weight is one character.
const base = Full + 1

const (
	obscureFlag = 1 << iota
	nameFlag
)

func digits(n int) string { return strconv.FormatInt(int64(n), base) }

// number reads what digits wrote. Damage is left to the gzip checksum.
func number(text string) int {
	n, _ := strconv.ParseInt(text, base, 32)
	return int(n)
}

// Write encodes an index. The words are filed by Key.
func Write(w io.Writer, meanings []Meaning, words map[string]Word) error {
	var text bytes.Buffer
	for _, m := range meanings {
		for _, id := range m.Broader {
			text.WriteString(" @" + digits(id))
		}
		for _, id := range m.Close {
			text.WriteString(" &" + digits(id))
		}
		text.WriteByte('\n')
	}
	text.WriteString("=\n")
	for _, key := range slices.Sorted(maps.Keys(words)) {
		text.WriteString(key + "\t" + words[key].line() + "\n")
	}
	packed, err := gzip.NewWriterLevel(w, gzip.BestCompression)
	if err != nil {
		return err
	}
	_, err = text.WriteTo(packed)
	return errors.Join(err, packed.Close())
}

func (w Word) line() string {
	flags := 0
	if w.Obscure {
		flags |= obscureFlag
	}
	if w.Name {
		flags |= nameFlag
	}
	line := digits(flags)
	for _, use := range w.Use {
		line += digits(use)
	}
	for _, s := range w.Senses {
		line += " " + digits(int(s.Part)) + digits(s.Weight) + digits(s.Meaning)
	}
	return line
}

// Index is a loaded index. It is safe for concurrent use.
type Index struct {
	text string
	// Where each line starts in text.
	meanings []int32
	words    []int32
}

// Read loads what Write wrote.
func Read(packed []byte) (*Index, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, fmt.Errorf("word index: %w", err)
	}
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, fmt.Errorf("word index: %w", err)
	}
	x := &Index{text: string(text)}
	starts := &x.meanings
	at := int32(0)
	for line := range strings.Lines(x.text) {
		if line == "=\n" {
			starts = &x.words
		} else {
			*starts = append(*starts, at)
		}
		at += int32(len(line)) //nolint:gosec // An index has a few megabytes.
	}
	return x, nil
}

func (x *Index) upTo(start int32, end string) string {
	text, _, _ := strings.Cut(x.text[start:], end)
	return text
}

// Word looks up a Key.
func (x *Index) Word(key string) (Word, bool) {
	i, ok := slices.BinarySearchFunc(x.words, key, func(start int32, key string) int {
		return strings.Compare(x.upTo(start, "\t"), key)
	})
	if !ok {
		return Word{}, false
	}
	_, line, _ := strings.Cut(x.upTo(x.words[i], "\n"), "\t")
	return parseWord(line), true
}

// parseWord reads what Word.line wrote: a digit of flags and one for each part of speech, and then the senses.
func parseWord(line string) Word {
	fields := strings.Fields(line)
	flags := number(fields[0][:1])
	uses := fields[0][1:]
	w := Word{Obscure: flags&obscureFlag != 0, Name: flags&nameFlag != 0}
	for part := range w.Use {
		w.Use[part] = number(uses[part : part+1])
	}
	for _, sense := range fields[1:] {
		w.Senses = append(w.Senses, Sense{
			Part:    Part(number(sense[:1])),
			Weight:  number(sense[1:2]),
			Meaning: number(sense[2:]),
		})
	}
	return w
}

// Meaning returns the meaning that a Sense or another Meaning refers to.
func (x *Index) Meaning(id int) Meaning {
	var m Meaning
	for link := range strings.FieldsSeq(x.upTo(x.meanings[id], "\n")) {
		if link[0] == '@' {
			m.Broader = append(m.Broader, number(link[1:]))
		} else {
			m.Close = append(m.Close, number(link[1:]))
		}
	}
	return m
}
