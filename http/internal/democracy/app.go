package democracy

import (
	_ "embed"
	"net/http"

	"github.com/labstack/echo/v4"
)

// A phone that puts the game on its home screen keeps these addresses, so they do not change with the build.
var (
	//go:embed manifest.webmanifest
	manifest []byte
	//go:embed icon.png
	appIcon []byte
)

func (s *server) appRoutes() {
	file := func(contentType string, data []byte) echo.HandlerFunc {
		return func(c echo.Context) error {
			c.Response().Header().Set("Cache-Control", "public, max-age=86400")
			return c.Blob(http.StatusOK, contentType, data)
		}
	}
	s.Echo.GET(basePath+"/manifest.webmanifest", file("application/manifest+json", manifest))
	s.Echo.GET(basePath+"/icon.png", file("image/png", appIcon))
}
