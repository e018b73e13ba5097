package signin

import (
	"strconv"
	"strings"
	"testing"
)

func TestAProvidersNameIsMadeFit(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]string{
		"Ada\t\nLovelace": "Ada Lovelace", "\u202eAda": "Ada", "\u200b": "", "": "",
		strings.Repeat("é", 5000): strings.Repeat("é", 32),
	} {
		if got := fitName(given); got != want {
			t.Errorf("fitName(%.40q) = %q, want %q", given, got, want)
		}
	}
}

func TestSpentAttemptsAreBoundedAndNeverRefuseANewOne(t *testing.T) {
	t.Parallel()
	spent := newSpentSet()
	const count = maxSpent + 10
	for i := range count {
		if !spent.add(strconv.Itoa(i)) {
			t.Fatalf("attempt %d is taken for spent", i)
		}
	}
	if spent.add(strconv.Itoa(count-1)) || spent.add(strconv.Itoa(count-maxSpent)) {
		t.Error("a recent attempt is forgotten")
	}
	if held := spent.nonces.Len(); held > maxSpent {
		t.Errorf("%d attempts are held", held)
	}
}
