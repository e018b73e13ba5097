package democracy

import (
	_ "embed"
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/http/internal/web"
	"parlor/templates/locale"
)

//go:embed icon.png
var appIcon []byte

type manifestIcon struct {
	Src     string `json:"src"`
	Sizes   string `json:"sizes"`
	Type    string `json:"type"`
	Purpose string `json:"purpose"`
}

type manifest struct {
	ID          string         `json:"id"`
	Language    string         `json:"lang"`
	Name        string         `json:"name"`
	ShortName   string         `json:"short_name"`
	Description string         `json:"description"`
	Start       string         `json:"start_url"`
	Scope       string         `json:"scope"`
	Display     string         `json:"display"`
	Background  string         `json:"background_color"`
	Theme       string         `json:"theme_color"`
	Icons       []manifestIcon `json:"icons"`
}

func manifestIn(l *locale.Language) manifest {
	const icon = basePath + "/icon.png"
	name := l.Say("site.democracy")
	return manifest{
		ID:          basePath,
		Language:    l.Tag,
		Name:        name,
		ShortName:   name,
		Description: l.Say("democracy.manifest"),
		Start:       basePath,
		Scope:       basePath,
		Display:     "standalone",
		Background:  "#fff6e3",
		Theme:       "#ffd84d",
		Icons:       []manifestIcon{{icon, "512x512", "image/png", "any"}, {icon, "512x512", "image/png", "maskable"}},
	}
}

// A phone that puts the game on its home screen keeps these addresses, so they do not change with the build.
func (s *server) appRoutes() {
	send := func(c echo.Context, contentType string, data []byte) error {
		c.Response().Header().Set("Cache-Control", "public, max-age=86400")
		return c.Blob(http.StatusOK, contentType, data)
	}
	// Browsers ask for a manifest without cookies, so its address names the language.
	s.Echo.GET(basePath+"/manifest.webmanifest", func(c echo.Context) error {
		return send(c, "application/manifest+json", web.Encode(manifestIn(locale.Named(c.QueryParam("language")))))
	})
	s.Echo.GET(basePath+"/icon.png", func(c echo.Context) error { return send(c, "image/png", appIcon) })
}
