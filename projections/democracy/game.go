// Package democracy is the projections of Democracy: its replay, its statistics and its webhooks.
package democracy

import (
	"parlor/domain/democracy"
	"parlor/projections"
)

const title = "Democracy"

// Game is Democracy as the readers of the log see it.
var Game = projections.Game{
	Kind:        democracy.Kind,
	Title:       title,
	StreamTitle: democracy.SeasonTitle,
	Standing:    []projections.StandingStream{{Kind: democracy.Kind, ID: democracy.StreamID(1), Open: democracy.Open{}}},
	Narrator:    narrator,
	Stats:       source,
	Announcer:   announcer,
}
