package http

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain/undercover/words"
	"parlor/templates"
)

func (s *Server) siteRoutes() {
	s.echo.GET("/healthz", func(c echo.Context) error { return c.JSONBlob(http.StatusOK, okReply) })
	s.echo.GET("/static/:build/:name", echo.WrapHandler(templates.Assets()))
	s.echo.GET("/favicon.ico", func(c echo.Context) error {
		return c.Redirect(http.StatusFound, templates.AssetURL("icon.svg"))
	})
	s.echo.GET("/api/openapi.json", serveOpenAPI)
	s.echo.GET("/", s.showHome)
	s.echo.POST("/", s.createFromForm)
	s.echo.GET("/rules", func(c echo.Context) error {
		return s.render(c, templates.Page{Title: "Rules", Body: templates.Part{Name: "rules"}})
	})
	s.echo.GET("/credits", func(c echo.Context) error {
		return s.render(c, templates.Page{Title: "Credits", Body: templates.Part{Name: "credits", Data: words.Licences()}})
	})
}
