package web

import (
	"github.com/labstack/echo/v4"

	"parlor/templates"
)

// WebhookPanel sets up the webhooks of a room or a topic, whose routes lie below
// api. It shows their secrets, so the caller checks who asks.
func (s *Site) WebhookPanel(c echo.Context, scope, api string) templates.Part {
	return s.NewWebhookPanel(c, scope, api)
}
