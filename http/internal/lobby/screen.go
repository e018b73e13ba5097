package lobby

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/http/internal/web"
	"parlor/templates"
	"parlor/templates/locale"
)

func (s *Lobby) screenRoutes() []web.Route {
	return []web.Route{
		{Pattern: "GET /screen/:id", Access: web.Anyone, Handler: web.Page(s.showScreen)},
	}
}

type screenPage struct {
	Head  match.Header
	Stage templates.Part
	// Join is the link in the QR code, and Site where the code is typed. Both
	// are empty if the code is hidden or closed.
	Join string
	Site string
	// CanJoin is set if there is a code to show or hide.
	CanJoin bool
	Overlay bool
	// Tickets is set if the host has made links of a single use.
	Tickets bool
	// Toggle is the address that hides or shows the code, and keeps the other settings.
	Toggle string
}

// projection is a projector's page, and the rematch that it should turn to instead, if any.
type projection struct {
	page templates.Page
	next string
}

// showScreen is the projector's page.
func (s *Lobby) showScreen(c echo.Context) (templates.Page, error) {
	if token := web.LinkToken(c); token != "" {
		return templates.Page{}, s.tradeToken(c, token, screenCookie, func(who match.Who) bool { return who.Screen })
	}
	shown, err := readShown(s, c, func(v Visit) (projection, error) { return s.project(c, v), nil })
	if err != nil {
		return templates.Page{}, err
	}
	// Nobody stands by a projector, so it follows a rematch by itself.
	if shown.next != "" {
		target := url.URL{Path: "/screen/" + shown.next, RawQuery: c.QueryString()}
		return templates.Page{}, c.Redirect(http.StatusSeeOther, target.String())
	}
	return shown.page, nil
}

func (s *Lobby) project(c echo.Context, v Visit) projection {
	// The view is the projector's even in the host's own browser, whose
	// cookies might otherwise put a secret on the wall.
	projector := v.Game.Base().Room.Projector(v.Viewer)
	view := v.Game.View(projector, v.Now).(match.View)
	page := v.goLive(stageOf(v, view, projector))
	data := s.newScreenPage(c, v, view.Head())
	data.Stage = page.Body
	page.Title = data.Head.Name
	page.Bare = true
	page.Body = templates.Part{Name: "screen", Data: data}
	page.Language = cmp.Or(data.Head.Language, locale.English.Tag)
	page.Styles = append([]string{"lobby/screen.css", "lobby/fit.css"}, page.Styles...)
	page.Scripts = append(page.Scripts, "lobby/screen.js", "lobby/fit.js")
	if data.Overlay {
		data.Stage.Name = v.pages.Strip
		page.Body = templates.Part{Name: "screen-strip", Data: data}
		page.Styles = append(page.Styles, "lobby/strip.css")
		page.Class = "overlay"
	}
	if web.WantsFragment(c) && v.pages.StageFollows {
		return projection{page: page}
	}
	return projection{page: page, next: data.Head.Next}
}

func stageOf(v Visit, view match.View, projector domain.Viewer) templates.Page {
	if v.pages.StageWithTable == nil {
		return v.pages.Stage(view)
	}
	table, err := v.Game.Base().Room.Table(projector, 0, room.TopPlaces)
	if err != nil {
		return v.pages.Stage(view) // The page was opened without the projector's token.
	}
	return v.pages.StageWithTable(view, table)
}

func (s *Lobby) newScreenPage(c echo.Context, v Visit, head match.Header) screenPage {
	data := screenPage{
		Head:    head,
		Overlay: c.QueryParam("overlay") != "",
		CanJoin: head.Code != "" && !head.Locked,
		Tickets: v.Game.Base().Room.HasTickets(),
	}
	toggled := c.Request().URL.Query()
	toggled.Del("hideCode")
	if data.CanJoin && c.QueryParam("hideCode") == "" {
		toggled.Set("hideCode", "1")
		s.learnCode(c, head.Code)
		base := s.Base(c)
		data.Join = ShortLink(base, head.Code)
		_, data.Site, _ = strings.Cut(base, "://")
	}
	data.Toggle = "?" + toggled.Encode()
	return data
}
