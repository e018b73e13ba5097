package web

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"

	"parlor/templates"
)

// fragmentHeader asks for a page's body alone. Live pages send it to refresh themselves.
const fragmentHeader = "Parlor-Fragment"

var compressors = sync.Pool{New: func() any {
	w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	return w
}}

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
	if c.Request().Header.Get(fragmentHeader) != "" {
		err = page.RenderBody(&html)
	} else {
		err = c.Echo().Renderer.Render(&html, page.Body.Name, page, c)
	}
	if err != nil {
		return err
	}
	const worthCompressing = 4096
	if html.Len() < worthCompressing || !strings.Contains(c.Request().Header.Get("Accept-Encoding"), "gzip") {
		return c.HTMLBlob(status, html.Bytes())
	}
	var packed bytes.Buffer
	compressor := compressors.Get().(*gzip.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&packed)
	_, _ = html.WriteTo(compressor) // A buffer takes everything.
	_ = compressor.Close()
	c.Response().Header().Set("Content-Encoding", "gzip")
	return c.HTMLBlob(status, packed.Bytes())
}
