package undercover

import (
	"github.com/labstack/echo/v4"

	"parlor/http/internal/web"
	"parlor/projections/replay"
	undercoverproj "parlor/projections/undercover"
	"parlor/templates"
)

// review is the game's part of a replay's page.
func review(_ echo.Context, h *replay.History) (web.Review, error) {
	return web.Review{
		Below:  templates.Part{Name: "undercover-rounds", Data: undercoverproj.Rounds(h)},
		Styles: []string{"undercover/replay.css"},
	}, nil
}
