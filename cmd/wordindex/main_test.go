package main

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"parlor/domain/undercover/words/lexicon"
)

func folder(files map[string]string) fstest.MapFS {
	dir := fstest.MapFS{}
	for name, text := range files {
		dir[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return dir
}

// sources are a few made-up records in WordNet's and SCOWL's formats.
func sources() (wordnet, scowl fstest.MapFS) {
	wordnet = folder(map[string]string{
		"cntlist.rev": "goose%1:05:00:: 1 30\n",
		"data.noun": "  1 licence\n" +
			"01 05 n 01 bird 0 000 | a\n" +
			"02 05 n 01 goose 0 001 @ 01 n 0000 | b\n" +
			"03 18 n 01 goose 0 000 | a fool\n" +
			"04 05 n 01 smew 0 001 @ 01 n 0000 | c\n" +
			"05 18 n 01 Sherlock_Holmes 0 001 @i 03 n 0000 | d\n",
		"index.noun": "bird n 1 0 1 0 01\ngoose n 2 1 @ 2 1 02 03\nsherlock_holmes n 1 0 1 0 05\nsmew n 1 0 1 0 04\n",
		"noun.exc":   "geese goose\n",
		"data.adj":   "01 00 a 01 big 0 001 & 02 a 0000 | e\n02 00 s 01 huge(a) 0 001 & 01 a 0000 | f\n",
		"index.adj":  "big a 1 0 1 0 01\nhuge a 1 0 1 0 02\n",
		"adj.exc":    "", "data.verb": "", "index.verb": "", "verb.exc": "", "data.adv": "", "index.adv": "", "adv.exc": "",
	})
	return wordnet, folder(map[string]string{"english-words.10": "big\nbird\ngoose\nhuge\n", "english-words.70": "smew\n"})
}

func TestIndexHoldsWeighedSensesAndLinks(t *testing.T) {
	packed, err := generate(sources())
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := generate(sources()); !bytes.Equal(packed, again) {
		t.Error("two runs gave different bytes")
	}
	index, err := lexicon.Read(packed)
	if err != nil {
		t.Fatal(err)
	}
	word := func(key string) lexicon.Word {
		w, ok := index.Word(key)
		if !ok {
			t.Fatalf("%q is missing", key)
		}
		return w
	}
	meaning := func(key string) int { return word(key).Senses[0].Meaning }
	if goose := word("goose"); len(goose.Senses) != 1 || goose.Obscure || !slices.Equal(word("geese").Senses, goose.Senses) {
		t.Errorf("goose is %+v and geese %+v; want the bird alone in both", goose, word("geese"))
	}
	if got := index.Meaning(meaning("goose")).Broader; !slices.Equal(got, []int{meaning("bird")}) {
		t.Errorf("a goose is a kind of %v", got)
	}
	if got := index.Meaning(meaning("huge")).Close; !slices.Equal(got, []int{meaning("big")}) {
		t.Errorf("huge is close to %v", got)
	}
	if !word("smew").Obscure {
		t.Error("smew is not obscure")
	}
	if name := word("sherlock holmes"); !name.Name || name.Obscure || len(name.Senses) > 0 {
		t.Errorf("a name is %+v", name)
	}
	if _, ok := index.Word("goos"); ok {
		t.Error("found a word that is not there")
	}
}

func TestBadSourcesAreNamed(t *testing.T) {
	wordnet, scowl := sources()
	if _, err := generate(wordnet, folder(nil)); err == nil || !strings.Contains(err.Error(), "-scowl") {
		t.Errorf("without SCOWL: %v", err)
	}
	wordnet["data.verb"].Data = []byte("01 30 v 02 run\n")
	if _, err := generate(wordnet, scowl); err == nil || !strings.Contains(err.Error(), "data.verb, line 1") {
		t.Errorf("with a short record: %v", err)
	}
}
