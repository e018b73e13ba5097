package words

import (
	"strings"
	"testing"

	"parlor/domain"
)

func TestCleanPairTidiesWords(t *testing.T) {
	longest := strings.Repeat("猫", MaxWordLength)
	got, err := CleanPair("  cafe\u0301 \u00a0noir\u200b", longest)
	if want := (Pair{A: "café noir", B: longest}); err != nil || got != want {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestCleanPairRefuses(t *testing.T) {
	for _, c := range [][3]string{
		{"", "tea", "first word is empty"},
		{"tea", " \u200b", "second word is empty"},
		{"Tea", "ｔｅａ", "the same"},
		{"ice  cream", "ICE CREAM", "the same"},
		{"Straße", "STRASSE", "the same"},
		{"tea", strings.Repeat("x", MaxWordLength+1), "the most is 40"},
		{"te\u202ea", "coffee", "direction-override"},
	} {
		_, err := CleanPair(c[0], c[1])
		if domain.CodeOf(err) != domain.Invalid || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q/%q: got %v, want %q", c[0], c[1], err, c[2])
		}
	}
}
