package undercover

import (
	"cmp"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/undercover"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	"parlor/templates"
)

// invitation is how friends join, as the host's own page shows it.
type invitation struct {
	Code, Link, Site string
	// OnlyLocal is set if phones cannot follow the link.
	OnlyLocal bool
}

// showInvitation is a part of the player's page. It is fetched by itself,
// because only a request knows the server's address.
func (s *server) showInvitation(c echo.Context) error {
	var code string
	err := lobby.ReadGame(s.Lobby, c, func(game *undercover.Game, viewer domain.Viewer) error {
		code = game.View(viewer, s.Engine.Now()).(undercover.View).Code
		_, err := game.Room.AsHost(viewer)
		return err
	})
	if err != nil {
		return err
	}
	base := s.Base(c)
	if web.OnlyLocal(base) {
		base = cmp.Or(s.LANURL, base)
	}
	_, site, _ := strings.Cut(base, "://")
	data := invitation{Code: code, Link: base + "/join/" + code, Site: site, OnlyLocal: web.OnlyLocal(base)}
	return s.Render(c, templates.Page{Title: web.Say(c, "undercover.howToJoin"), Body: templates.Part{Name: "undercover-invitation", Data: data}})
}
