package http

import (
	"net/http"
	"sync"

	"github.com/labstack/echo/v4"

	"parlor/http/internal/web"
	"parlor/templates"
)

// serverRoutes are the routes that belong to no area.
func serverRoutes(router *web.Router) []web.Route {
	document := sync.OnceValues(router.OpenAPI)
	sendDocument := func(c echo.Context) error {
		text, err := document()
		if err != nil {
			return err
		}
		return c.JSONBlob(http.StatusOK, text)
	}
	assets := web.Raw(echo.WrapHandler(templates.Assets()))
	return []web.Route{
		{
			Pattern: "GET /healthz",
			Access:  web.Anyone,
			Summary: "Says that the server is ready",
			Handler: web.Read(func(echo.Context) (web.Done, error) { return web.Done{}, nil }),
		},
		{
			Pattern: "GET /api/openapi.json",
			Access:  web.Anyone,
			Summary: "This document",
			Handler: web.Raw(sendDocument, web.Response{Status: http.StatusOK, Description: "OpenAPI 3.1"}).Compressed(),
		},
		router.BatchRoute(),
		{Pattern: "GET /static/:build/:name", Access: web.Anyone, Handler: assets},
		{Pattern: "GET /static/:build/:area/:name", Access: web.Anyone, Handler: assets},
		{Pattern: "GET /favicon.ico", Access: web.Anyone, Handler: web.Raw(redirectToIcon)},
	}
}

func redirectToIcon(c echo.Context) error {
	return c.Redirect(http.StatusFound, templates.AssetURL("icon.svg"))
}
