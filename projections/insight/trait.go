package insight

import (
	"cmp"
	"slices"
	"strings"

	"parlor/domain/accounts"
)

// trait is a profile question that is compared with play.
type trait struct {
	// id is its name in a Finding, and column in the players table.
	id, column string
	// topic names it within a sentence.
	topic string
	// people names those who gave an answer, within a sentence.
	people func(answer string) string
	// quip follows a confident headline.
	quip string
}

var traits = [...]trait{
	{"pineapple", "pineapple_on_pizza", "pineapple on pizza", yesOrNo("pineapple defenders", "pizza purists"), "The kitchen has been informed."},
	{"spicy", "likes_spicy", "spicy food", yesOrNo("chilli lovers", "mild eaters"), "Pass the milk."},
	{"season", "favourite_season", "favourite season", func(a string) string { return a + " people" }, "Blame the weather."},
	{"colour", "favourite_colour", "favourite colour", func(a string) string { return "fans of " + a }, "Dress accordingly."},
	{"age", "age_band", "age", agePeople, "It must be a phase."},
	{"region", "region", "geography", func(a string) string { return "players on " + a + " time" }, "Something in the water?"},
}

func yesOrNo(yes, no string) func(string) string {
	return func(answer string) string {
		if answer == "yes" {
			return yes
		}
		return no
	}
}

func agePeople(band string) string {
	if strings.HasSuffix(band, "0s") {
		return "players in their " + band
	}
	return "players " + band
}

// answerOrder lists the answers that sort first. The rest go by the alphabet.
var answerOrder = slices.Concat(accounts.YesNo, accounts.Seasons, accounts.Colours, []string{"under 20"})

func compareAnswers(a, b string) int {
	place := func(answer string) int {
		if i := slices.Index(answerOrder, answer); i >= 0 {
			return i
		}
		return len(answerOrder)
	}
	return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a, b))
}
