package replay

import (
	"encoding/json"
	"fmt"
	"time"

	"parlor/domain"
)

// narrators has a line for each game.
var narrators = []narrator{
	ducksNarrator,
	undercoverNarrator,
	democracyNarrator,
}

// narrator is what a replay needs to know of one game. Only game and sentence
// are required: the lobby's events and the first and last landmarks of a match
// are told without its help.
type narrator struct {
	// game is the name of the game's kind.
	game string
	// sentence tells a disclosed event. It returns "" for one that is not the game's own.
	sentence func(h *History, e domain.Event, version int64) string
	// withheld has, by event type, what is said of an event that is still secret.
	withheld map[string]string
	// landmark labels an event that is worth jumping to, and returns "" for any
	// other. It is given events before Disclose, so it must use only public fields.
	landmark func(e domain.Event) string
	// lateJoin ends the sentence "Ann joins after the start".
	lateJoin string
	// screen is the projector's view without the join code, which may still
	// work. The default is the public view.
	screen func(game domain.Aggregate, at time.Time) domain.View
	// encode is the JSON of a disclosed event. The default is encodeEvent.
	encode func(e domain.Event) (json.RawMessage, error)
}

func narratorOf(game string) (narrator, error) {
	for _, n := range narrators {
		if n.game == game {
			return n, nil
		}
	}
	return narrator{}, fmt.Errorf("the game %q has no narrator in projections/replay", game)
}
