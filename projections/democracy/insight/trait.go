package insight

import (
	"cmp"
	"slices"

	"parlor/domain/accounts"
)

// trait is a profile question that is compared with play.
type trait struct {
	// id is its name in a Finding, and column the SQL for a player's answer.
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
	{id: "age", column: personalAnswer("age_band"), personal: true},
	{id: "region", column: personalAnswer("region"), personal: true},
}

func personalAnswer(trait string) string {
	return "(SELECT answer FROM _traits WHERE trait = '" + trait + "' AND player_id = players.player_id)"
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
