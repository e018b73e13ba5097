package insight

import (
	"cmp"
	"slices"

	"parlor/domain/accounts"
)

// trait is a profile question that is compared with play.
type trait struct {
	// id is its name in a Finding, and column in the players table.
	id     string
	column string
}

var traits = [...]trait{
	{"pineapple", "pineapple_on_pizza"},
	{"spicy", "likes_spicy"},
	{"season", "favourite_season"},
	{"colour", "favourite_colour"},
	{"age", "age_band"},
	{"region", "region"},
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
