package lobby

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/http/internal/web"
	"parlor/templates"
	"parlor/templates/locale"
)

func (s *Lobby) screenRoutes() { s.Echo.GET("/screen/:id", s.showScreen) }

type screenPage struct {
	Head  match.Header
	Stage templates.Part
	// Join is the link in the QR code, and Site where the code is typed. Both
	// are empty if the code is hidden or closed.
	Join, Site string
	// CanJoin is set if there is a code to show or hide.
	CanJoin, Overlay bool
	// Tickets is set if the host has made links beside the one for everybody.
	Tickets bool
	// Toggle is the address that hides or shows the code, and keeps the other settings.
	Toggle string
}

// showScreen is the projector's page.
func (s *Lobby) showScreen(c echo.Context) error {
	if token := web.LinkToken(c); token != "" {
		return s.tradeToken(c, token, screenCookie, func(who match.Who) bool { return who.Screen })
	}
	var page templates.Page
	var next string
	err := s.readShown(c, func(v Visit) error {
		// The view is the projector's even in the host's own browser, whose
		// cookies might otherwise put a secret on the wall.
		m := v.Game.Base()
		projector := m.Room.Projector(v.Viewer)
		view := v.Game.View(projector, v.Now).(match.View)
		if refreshing := c.Request().Header.Get("Parlor-Fragment") != ""; !refreshing || !v.pages.StageFollows {
			next = view.Head().Next
		}
		page = v.goLive(v.pages.Stage(view))
		data := screenPage{Head: view.Head(), Stage: page.Body, Overlay: c.QueryParam("overlay") != ""}
		data.CanJoin = data.Head.Code != "" && !data.Head.Locked
		data.Tickets = m.Header(match.Who{Who: room.Who{Admin: true}}, "", time.Time{}, v.Now).Host.Links > 1
		toggled := c.Request().URL.Query()
		toggled.Del("hideCode")
		if data.CanJoin && c.QueryParam("hideCode") == "" {
			toggled.Set("hideCode", "1")
			base := s.Base(c)
			_, host, _ := strings.Cut(base, "://")
			// The QR code has the long link, which works even while someone in the hall is guessing codes.
			data.Join = linkURL(base, m.Room.ID(), m.JoinAll(m.Identify(projector), v.Now).Secret)
			data.Site = host
		}
		data.Toggle = "?" + toggled.Encode()
		page.Title, page.Bare, page.Body = data.Head.Name, true, templates.Part{Name: "screen", Data: data}
		page.Language = cmp.Or(data.Head.Language, locale.English.Tag)
		page.Styles, page.Scripts = append([]string{"lobby/screen.css"}, page.Styles...), append(page.Scripts, "lobby/screen.js")
		if data.Overlay {
			page.Class = "overlay"
		}
		return nil
	})
	if err != nil {
		return err
	}
	// Nobody stands by a projector, so it follows a rematch by itself.
	if next != "" {
		return c.Redirect(http.StatusSeeOther, (&url.URL{Path: "/screen/" + next, RawQuery: c.QueryString()}).String())
	}
	return s.Render(c, page)
}
