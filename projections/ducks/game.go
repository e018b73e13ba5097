// Package ducks is the projections of Ducks: its replay, its statistics and its webhooks.
package ducks

import (
	"parlor/domain/ducks"
	"parlor/projections"
)

const title = "Ducks"

// Game is Ducks as the readers of the log see it.
var Game = projections.Game{
	Kind:      ducks.Kind,
	Title:     title,
	Narrator:  narrator,
	Stats:     source,
	Announcer: newAnnouncer(),
}
