package replay

import (
	"parlor/domain/match"
	"parlor/domain/room"
)

// Settled is the version that the projector showed for a step, which must exist. A command
// can lead to many events, and no page sees the states between them, so it is the last of those.
func (h *History) Settled(version int64) int64 {
	for version < h.Versions() && h.isConsequence(version+1) {
		version++
	}
	return version
}

// isConsequence reports whether a step was committed with the one before it. The log does not
// record that, but the engine publishes nothing until all that is due at an instant has happened.
func (h *History) isConsequence(version int64) bool {
	fact := h.FactAt(version)
	if fact.Ms != h.FactAt(version-1).Ms {
		return false
	}
	switch e := fact.Event.(type) {
	case *room.LinkMade:
		return version == h.first+1 // A room opens with its link for everybody,
	case *room.NamesRuled:
		return version == h.first+2 // and its rules for names.
	case *match.MatchStarted:
		return e.By == ""
	case *match.MatchPaused:
		return e.By == ""
	case *match.MatchCancelled:
		return e.By == ""
	}
	return h.narrator.Automatic != nil && h.narrator.Automatic(fact.Event)
}
