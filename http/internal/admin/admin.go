// Package admin is the host's and the operator's list of games, and replays.
package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	"parlor/projections/index"
	"parlor/templates"
)

type server struct{ *lobby.Lobby }

// Mount adds the routes.
func Mount(l *lobby.Lobby) {
	s := &server{l}
	s.replayRoutes()
	s.Echo.GET("/admin", s.showAdmin)
	s.Echo.GET("/api/matches", s.listGames)
}

// adminPage is the way to host for anyone, and the list of everything for the operator.
type adminPage struct {
	Operator bool
	MayHost  bool
	Games    []web.Game
	// Setups are the forms of the games that have one.
	Setups []templates.Part
	Own    []index.Entry
	Query  index.Query
	All    index.Page
	site   *web.Site
}

// row is a match or a season in a list.
type row struct {
	index.Entry
	Game web.Game
}

// Rows gives each entry its game.
func (p adminPage) Rows(entries []index.Entry) (rows []row, err error) {
	for _, entry := range entries {
		game, err := p.site.Game(entry.Game)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row{entry, game})
	}
	return rows, nil
}

func queryOf(c echo.Context) (index.Query, error) {
	limit, err := web.Number("limit", c.QueryParam("limit"), 0)
	return index.Query{
		Search: c.QueryParam("search"), Game: c.QueryParam("game"), State: c.QueryParam("state"), Cursor: c.QueryParam("cursor"), Limit: limit,
	}, err
}

func (s *server) listGames(c echo.Context) error {
	if _, err := s.RequireAdmin(c); err != nil {
		return err
	}
	query, err := queryOf(c)
	if err != nil {
		return err
	}
	page, err := s.Index.List(web.Context(c), query)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, page)
}

func (s *server) showAdmin(c echo.Context) error {
	page, err := s.adminPage(c)
	if err != nil {
		return err
	}
	return s.Render(c, page)
}

func (s *server) adminPage(c echo.Context) (page templates.Page, err error) {
	p := adminPage{Operator: s.IsAdmin(c), MayHost: s.MayHost(c), Games: s.Games, site: s.Site}
	page = templates.Page{Title: web.Say(c, "home.host"), Wide: true, Styles: []string{"admin/admin.css"}}
	for _, game := range s.Games {
		if game.Setup != nil {
			p.Setups = append(p.Setups, page.Include(game.Setup(c)))
		}
	}
	if p.Own, err = s.Hosted(c); err != nil {
		return page, err
	}
	if p.Operator {
		if p.Query, err = queryOf(c); err != nil {
			return page, err
		}
		p.All, err = s.Index.List(web.Context(c), p.Query)
	}
	page.Body = templates.Part{Name: "admin", Data: p}
	return page, err
}
