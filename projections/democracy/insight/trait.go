package insight

import (
	"cmp"
	"slices"

	"parlor/domain/accounts"
)

// trait is a profile question that is compared with play.
type trait struct {
	// id is its name in a Finding. column is its column in players or, if it is personal, its name in _traits.
	id     string
	column string
	// personal answers are kept from analysts, who see each member's points.
	personal bool
}

var traits = [...]trait{
	{id: "pineapple", column: "pineapple_on_pizza"},
	{id: "spicy", column: "likes_spicy"},
	{id: "season", column: "favourite_season"},
	{id: "colour", column: "favourite_colour"},
	{id: "age", column: "age_band", personal: true},
	{id: "region", column: "region", personal: true},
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
