// Package games is the one list of Parlor's games.
package games

import (
	"parlor/projections"
	democracyproj "parlor/projections/democracy"
	ducksproj "parlor/projections/ducks"
	undercoverproj "parlor/projections/undercover"
)

// All is in the order in which pages offer the games.
var All = projections.Games{
	ducksproj.Game,
	undercoverproj.Game,
	democracyproj.Game,
}
