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
	Code string
	Link string
	Site string
	// OnlyLocal is set if phones cannot follow the link.
	OnlyLocal bool
}

// showInvitation is a part of the player's page. It is fetched by itself,
// because only a request knows the server's address.
func (s *server) showInvitation(c echo.Context) (templates.Page, error) {
	now := s.Engine.Now()
	code, err := lobby.ReadGame(s.Matches, c, func(game *undercover.Game, viewer domain.Viewer) (string, error) {
		if _, err := game.Room.AsHost(viewer); err != nil {
			return "", err
		}
		return game.View(viewer, now).(undercover.View).Code, nil
	})
	if err != nil {
		return templates.Page{}, err
	}
	base := s.Base(c)
	if web.OnlyLocal(base) {
		base = cmp.Or(s.LANURL, base)
	}
	_, site, _ := strings.Cut(base, "://")
	data := invitation{Code: code, Link: lobby.ShortLink(base, code), Site: site, OnlyLocal: web.OnlyLocal(base)}
	return templates.Page{
		Title: web.Say(c, "undercover.howToJoin"),
		Body:  templates.Part{Name: "undercover-invitation", Data: data},
	}, nil
}
