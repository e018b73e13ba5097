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
	var spent spentSet
	const count = 2*spentPerGeneration + 10
	for i := range count {
		if !spent.add(strconv.Itoa(i)) {
			t.Fatalf("attempt %d is taken for spent", i)
		}
	}
	if spent.add(strconv.Itoa(count-1)) || spent.add(strconv.Itoa(count-spentPerGeneration)) {
		t.Error("a recent attempt is forgotten")
	}
	if held := len(spent.newer) + len(spent.older); held > 2*spentPerGeneration {
		t.Errorf("%d attempts are held", held)
	}
}
