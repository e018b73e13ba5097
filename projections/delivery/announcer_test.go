package delivery_test

import (
	"slices"
	"testing"

	"parlor/domain"
	"parlor/http/games"
	"parlor/projections/delivery"
)

func TestEveryMatchFinishesWithTheEventThatIsFollowed(t *testing.T) {
	for _, game := range games.All {
		finishes := slices.ContainsFunc(game.Events, func(blank func() domain.Event) bool { return blank().EventType() == delivery.FinishingType })
		if game.InMatches() && !finishes {
			t.Errorf("%s has no %s", game.Name, delivery.FinishingType)
		}
	}
}
