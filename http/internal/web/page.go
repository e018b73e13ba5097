package web

import (
	"bytes"
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/templates"
)

// fragmentHeader asks for a page's body alone. Live pages send it to refresh themselves.
const fragmentHeader = "Parlor-Fragment"

// assetsHeader gives the path of the styles and scripts that a body needs. A page that
// has stayed open through an upgrade has others, and loads itself anew.
const assetsHeader = "Parlor-Assets"

// WantsFragment reports whether a request asks for a page's body alone.
func WantsFragment(c echo.Context) bool { return c.Request().Header.Get(fragmentHeader) != "" }

// layout draws a whole page, with the games' links in its header.
type layout struct{ games Games }

// Render implements echo.Renderer, for a templates.Page.
func (l layout) Render(w io.Writer, _ string, data any, c echo.Context) error {
	page := data.(templates.Page)
	page.Links = l.games.links(c)
	return page.Render(w)
}

// Render sends a page, or only its body to a live page that refreshes itself.
func (s *Site) Render(c echo.Context, page templates.Page) error {
	return s.renderStatus(c, http.StatusOK, page)
}

func (s *Site) renderStatus(c echo.Context, status int, page templates.Page) error {
	var html bytes.Buffer
	var err error
	page = inLanguage(c.Response().Header(), c.Request(), page)
	if WantsFragment(c) {
		c.Response().Header().Set(assetsHeader, templates.AssetURL(""))
		err = page.RenderBody(&html)
	} else {
		err = c.Echo().Renderer.Render(&html, page.Body.Name, page, c)
	}
	if err != nil {
		return err
	}
	return s.pageCompressors.compress(c, func() error { return c.HTMLBlob(status, html.Bytes()) })
}
