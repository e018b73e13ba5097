package words

import (
	"slices"
	"strings"
	"testing"
)

func TestTheWorldDeckHasEveryPairInEveryLanguage(t *testing.T) {
	deck, _ := BuiltIn(World)
	languages := worldRows()[0][2:]
	if len(deck.Pairs) < 200 {
		t.Fatalf("it has %d pairs", len(deck.Pairs))
	}
	for _, tag := range strings.Fields("en es fr de pt-BR ru zh-Hans zh-Hant ja ko ar") {
		if !slices.Contains(languages, tag) {
			t.Errorf("%s has no column", tag)
		}
	}
	seen := map[[3]string]bool{}
	for place, p := range deck.Pairs {
		all := Translations(World, place)
		if len(all) != len(languages) || p.Category == "" || !slices.Contains([]string{Easy, Medium, Hard}, p.Difficulty) {
			t.Errorf("%v lacks a cell", p)
		}
		for _, own := range all {
			clean, err := CleanPair(own.A, own.B)
			if err != nil || clean.A != own.A || clean.B != own.B || strings.Contains(own.B, "/") {
				t.Errorf("%v is not two clean words: %v", own, err)
			}
			key := [3]string{own.Language, clean.Key()[0], clean.Key()[1]}
			if seen[key] {
				t.Errorf("%v is repeated", own)
			}
			seen[key] = true
			// Mr. White would win by naming the wrong word.
			for _, other := range all {
				if Compare(own.A, other.B, other.Language) != Unlike || Compare(other.B, own.A, own.Language) != Unlike {
					t.Errorf("the first word of %v passes for the second of %v", own, other)
				}
			}
		}
	}
}
