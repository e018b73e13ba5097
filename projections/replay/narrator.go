package replay

import (
	"encoding/json"
	"time"

	"parlor/domain"
)

// Narrator is what a replay needs to know of one game. Only Kind and Sentence
// are required: the lobby's events and the first and last landmarks of a match
// are told without its help.
type Narrator struct {
	// Kind is the game's kind of stream.
	Kind domain.Kind
	// Sentence tells a disclosed event. It returns "" for one that is not the game's own.
	Sentence func(h *History, e domain.Event, version int64) string
	// Withheld has, by event type, what is said of an event that is still secret.
	Withheld map[string]string
	// Landmark labels an event that is worth jumping to, and returns "" for any
	// other. It is given events before Disclose, so it must use only public fields.
	Landmark func(e domain.Event) string
	// Automatic reports whether the rules bring one of the game's events about, and
	// nobody's command. No screen stops just before such an event.
	Automatic func(e domain.Event) bool
	// Moves has a blank of each event that every player of a crowd makes, and that names that player.
	// A game that has any ends with a domain.Digest.
	Moves []domain.Event
	// LateJoin ends the sentence "Ann joins after the start".
	LateJoin string
	// Screen is the projector's view without the join code, which may still
	// work. The default is the public view.
	Screen func(game domain.Aggregate, at time.Time) domain.View
	// Encode is the JSON of a disclosed event. The default is EncodeEvent.
	Encode func(e domain.Event) (json.RawMessage, error)
}
