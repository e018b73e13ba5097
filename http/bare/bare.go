// Package bare is Echo doing nothing: the ceiling that benchmarks hold a
// durable move against.
package bare

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

// Handler answers a move with an empty 200, and reads nothing of it.
func Handler() http.Handler {
	e := echo.New()
	e.POST("/api/matches/:id/choice", func(c echo.Context) error { return c.NoContent(http.StatusOK) })
	return e
}
