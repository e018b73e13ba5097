package main

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"parlor/domain/undercover/words/lexicon"
)

// The files are described in WordNet's manual pages wndb(5) and cntlist(5).
var fileNames = [lexicon.Parts]string{"noun", "verb", "adj", "adv"}

// place is where a synset stands: its file, and its offset there.
type place struct {
	part   lexicon.Part
	offset string
}

// synset is a set of words that share a meaning.
type synset struct {
	id   int
	part lexicon.Part
	// topic is the number of its lexicographer file, such as 5 for animals.
	topic     int
	satellite bool
	// instance is set for one particular person, place or thing.
	instance bool
	// kinds counts the synsets directly below this one.
	kinds   int
	members []member
	broader []place
	similar []place
	seeAlso []place
}

type member struct {
	spelling string
	lexID    int
}

// sense is a synset as a meaning of one word.
type sense struct {
	*synset
	// rank counts from 1 within the part of speech, commonest first.
	rank int
	// count is how often the sense was met in WordNet's tagged texts.
	count   int
	capital bool
}

type wordNet struct {
	synsets []*synset
	at      map[place]*synset
	counts  map[string]int
	senses  map[string][]sense
	// irregular maps a form such as "mice" to its base, by part of speech.
	irregular [lexicon.Parts]map[string]string
}

func readWordNet(dir fs.FS) (*wordNet, error) {
	net := &wordNet{at: map[place]*synset{}, counts: map[string]int{}, senses: map[string][]sense{}}
	if err := eachRecord(dir, "cntlist.rev", net.addCount); err != nil {
		return nil, err
	}
	for part := range lexicon.Parts {
		net.irregular[part] = map[string]string{}
		name := fileNames[part]
		for _, file := range []struct {
			name string
			add  func(lexicon.Part, *record)
		}{{"data." + name, net.addSynset}, {"index." + name, net.addWord}, {name + ".exc", net.addIrregular}} {
			if err := eachRecord(dir, file.name, func(r *record) { file.add(part, r) }); err != nil {
				return nil, err
			}
		}
	}
	return net, nil
}

// record is the fields of a line that are yet to be read.
type record struct {
	fields []string
	broken bool
}

func (r *record) next() string {
	if len(r.fields) == 0 {
		r.broken = true
		return ""
	}
	field := r.fields[0]
	r.fields = r.fields[1:]
	return field
}

func (r *record) number(base int) int {
	n, err := strconv.ParseUint(r.next(), base, 16)
	r.broken = r.broken || err != nil
	return int(n) //nolint:gosec // It has 16 bits.
}

func eachRecord(dir fs.FS, name string, add func(*record)) error {
	text, err := fs.ReadFile(dir, name)
	if err != nil {
		return err
	}
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		if strings.HasPrefix(line, " ") {
			continue // The licence is indented.
		}
		line, _, _ = strings.Cut(line, "|")
		r := record{fields: strings.Fields(line)}
		add(&r)
		if r.broken {
			return fmt.Errorf("%s, line %d, is not in WordNet 3.0's format", name, number)
		}
	}
	return nil
}

func (net *wordNet) addCount(r *record) {
	key := r.next()
	r.next()
	// The last field of a sense key, the number of the head word, is not needed.
	key = key[:max(0, strings.LastIndex(key, ":"))]
	net.counts[withoutMarker(key)] += r.number(10)
}

// withoutMarker drops the "(a)", "(p)" or "(ip)" after some adjectives.
func withoutMarker(word string) string {
	word, _, _ = strings.Cut(word, "(")
	return word
}

func (net *wordNet) addSynset(part lexicon.Part, r *record) {
	s := &synset{id: len(net.synsets), part: part}
	net.at[place{part, r.next()}] = s
	net.synsets = append(net.synsets, s)
	s.topic = r.number(10)
	s.satellite = r.next() == "s"
	for range r.number(16) {
		s.members = append(s.members, member{withoutMarker(r.next()), r.number(16)})
	}
	for range r.number(10) {
		symbol := r.next()
		target := place{part, r.next()}
		r.next()
		r.next()
		switch {
		case symbol == "@":
			s.broader = append(s.broader, target)
		case symbol == "~":
			s.kinds++
		case symbol == "@i":
			s.instance = true
		case symbol == "&":
			s.similar = append(s.similar, target)
		case symbol == "^" && part == lexicon.Adjective:
			s.seeAlso = append(s.seeAlso, target)
		}
	}
}

func (net *wordNet) addWord(part lexicon.Part, r *record) {
	word := r.next()
	r.next()
	total := r.number(10)
	for range r.number(10) + 2 {
		r.next()
	}
	key := lexicon.Key(word)
	for i := range total {
		s := net.at[place{part, r.next()}]
		if s == nil {
			r.broken = true
			return
		}
		found := sense{synset: s, rank: i + 1, capital: true}
		for _, m := range s.members {
			if strings.EqualFold(m.spelling, word) {
				found.count += net.counts[net.senseKey(s, word, m.lexID)]
				found.capital = found.capital && m.spelling != word
			}
		}
		net.senses[key] = append(net.senses[key], found)
	}
}

func (net *wordNet) senseKey(s *synset, word string, lexID int) string {
	kind := int(s.part) + 1
	head := ""
	if heads := net.resolve(s.similar); s.satellite && len(heads) > 0 {
		kind = 5
		head = strings.ToLower(net.synsets[heads[0]].members[0].spelling)
	}
	return fmt.Sprintf("%s%%%d:%02d:%02d:%s", word, kind, s.topic, lexID, head)
}

func (net *wordNet) addIrregular(part lexicon.Part, r *record) {
	form := lexicon.Key(r.next())
	base := lexicon.Key(r.next())
	if form != base {
		net.irregular[part][form] = base
	}
}

func (net *wordNet) resolve(places []place) []int {
	var ids []int
	for _, p := range places {
		if s := net.at[p]; s != nil {
			ids = append(ids, s.id)
		}
	}
	return ids
}

// meanings keeps the links that the checker follows. An adjective is close to
// the head of its cluster, but not to the rest: "red" and "blue" share a head.
func (net *wordNet) meanings() []lexicon.Meaning {
	all := make([]lexicon.Meaning, len(net.synsets))
	for i, s := range net.synsets {
		near := s.seeAlso
		if s.satellite {
			near = slices.Concat(near, s.similar)
		}
		all[i] = lexicon.Meaning{Broader: net.resolve(s.broader), Close: net.resolve(near)}
	}
	return all
}
