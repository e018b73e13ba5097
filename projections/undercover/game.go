// Package undercover is the projections of Undercover: its replay, its statistics and its webhooks.
package undercover

import (
	"parlor/domain/undercover"
	"parlor/projections"
)

const title = "Undercover"

// Game is Undercover as the readers of the log see it.
var Game = projections.Game{
	Kind:      undercover.Kind,
	Title:     title,
	Narrator:  narrator,
	Stats:     source,
	Announcer: announcer,
}
