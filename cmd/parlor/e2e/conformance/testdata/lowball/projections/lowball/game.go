// Package lowball is the projections of Lowball: its replay and its statistics.
package lowball

import (
	"parlor/domain/lowball"
	"parlor/projections"
)

const title = "Lowball"

// Game is Lowball as the readers of the log see it.
var Game = projections.Game{
	Kind:     lowball.Kind,
	Title:    title,
	Narrator: narrator,
	Stats:    source,
}
