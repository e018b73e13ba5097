package words

import (
	"testing"

	"parlor/domain"
)

func TestBuiltInDecksAreLargeCleanAndPassTheChecker(t *testing.T) {
	for _, c := range []struct {
		id    string
		least int
	}{{"english", 300}, {"chinese", 100}} {
		deck, ok := BuiltIn(c.id)
		if !ok || len(deck.Pairs) < c.least {
			t.Fatalf("%s has %d pairs, want at least %d", c.id, len(deck.Pairs), c.least)
		}
		seen := map[string]bool{}
		for _, p := range deck.Pairs {
			if p.Category == "" || p.Difficulty == "" {
				t.Errorf("%v lacks a category or a difficulty", p)
			}
			if warnings := Check(p.A, p.B); len(warnings) > 0 {
				t.Errorf("%s/%s: %v", p.A, p.B, warnings)
			}
			for _, word := range []string{domain.Fold(p.A), domain.Fold(p.B)} {
				if seen[word] {
					t.Errorf("%s is in two pairs", word)
				}
				seen[word] = true
			}
		}
	}
}

func TestCallersCannotChangeTheBuiltInDecks(t *testing.T) {
	Decks()[0].Pairs[0].A = "changed"
	deck, _ := BuiltIn("english")
	deck.Pairs[0].B = "changed"
	if p := Decks()[0].Pairs[0]; p.A == "changed" || p.B == "changed" {
		t.Errorf("the first pair is now %v", p)
	}
	if _, ok := BuiltIn("klingon"); ok {
		t.Error("found a deck that does not exist")
	}
}
