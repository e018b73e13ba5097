package democracy

import (
	_ "embed"
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/http/internal/web"
	"parlor/templates/locale"
)

const iconPath = basePath + "/icon.png"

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
		Icons: []manifestIcon{
			{Src: iconPath, Sizes: "512x512", Type: "image/png", Purpose: "any"},
			{Src: iconPath, Sizes: "512x512", Type: "image/png", Purpose: "maskable"},
		},
	}
}

// sendManifest takes the language from the address, because browsers ask for a manifest without cookies.
func sendManifest(c echo.Context) error {
	language := locale.Named(c.QueryParam("language"))
	return sendForADay(c, "application/manifest+json", web.Encode(manifestIn(language)))
}

func sendIcon(c echo.Context) error { return sendForADay(c, "image/png", appIcon) }

func sendForADay(c echo.Context, contentType string, data []byte) error {
	c.Response().Header().Set("Cache-Control", "public, max-age=86400")
	return c.Blob(http.StatusOK, contentType, data)
}
