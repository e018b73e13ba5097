package party

import (
	"parlor/projections"
	democracyproj "parlor/projections/democracy"
	ducksproj "parlor/projections/ducks"
	undercoverproj "parlor/projections/undercover"
)

// Games are those that a party knows how to play.
var Games = projections.Games{
	ducksproj.Game,
	undercoverproj.Game,
	democracyproj.Game,
}
