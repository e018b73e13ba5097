package index_test

import (
	"testing"

	"parlor/http/games"
)

// Without a title, a game that has no host to name it would be listed as erased.
func TestEveryGameIsNamedByItsHostOrByItsTitle(t *testing.T) {
	for _, game := range games.All {
		if game.InMatches() == (game.StreamTitle != nil) {
			t.Errorf("%s needs a StreamTitle if, and only if, it is not played in matches", game.Name)
		}
	}
}
