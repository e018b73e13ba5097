package democracy

import (
	"testing"

	"parlor/projections/democracy/insight"
	"parlor/templates/locale"
)

func TestFindingsInWords(t *testing.T) {
	for want, f := range map[string]insight.Finding{
		"Pineapple defenders run with scissors. The kitchen has been informed.": {
			Verdict: insight.Confident, Measure: insight.Favourite, Trait: "pineapple", Answer: "yes", Shape: "scissors",
		},
		"Players aged 60+ rake in the points. So rumour has it. It could be chance.": {
			Verdict: insight.Hint, Measure: insight.Success, Trait: "age", Answer: "60 and over",
		},
		"Fans of “Red” are rock solid. Dress accordingly.": {
			Verdict: insight.Confident, Measure: insight.Favourite, Trait: "colour", Answer: "red", Shape: "rock",
		},
		"Geography: the shapes seem to care. Something in the water?": {
			Verdict: insight.Confident, Measure: insight.Favourite, Trait: "region",
		},
		"Winners move on and losers dig in. Stubborn lot.": {
			Verdict: insight.Confident, Measure: insight.Staying, Test: insight.Test{Effect: -1},
		},
		"Spicy food: no sign that it wins you the day. Any gap could be chance.": {
			Verdict: insight.Chance, Measure: insight.Success, Trait: "spicy",
		},
	} {
		if got := headline(locale.English, f); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
