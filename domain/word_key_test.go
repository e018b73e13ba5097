package domain

import "testing"

func TestTheTableOfKeysAgreesWithNormalising(t *testing.T) {
	for r := range rune(len(letterKeys())) {
		for _, neighbour := range []string{"é", "Σ", "й", "İ", "´", "\u00ad", "\u0301"} {
			text := neighbour + string(r) + neighbour
			if got, want := WordKey(text), normalisedKey(text); got != want {
				t.Errorf("the key of %+q is %+q, not %+q", text, got, want)
			}
		}
	}
}

func BenchmarkWordKey(b *testing.B) {
	for name, key := range map[string]func(string) string{"table": WordKey, "normalising": normalisedKey} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				key("José María Núñez")
			}
		})
	}
}
