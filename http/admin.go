package http

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/eventstore/engine"
	"parlor/projections/index"
	"parlor/templates"
)

// shownOfRoom is how many of a room's matches a host's list has. Each replay
// links to the match before it.
const shownOfRoom = 5

func (s *Server) adminRoutes() {
	s.echo.GET("/admin", s.showAdmin)
	s.echo.GET("/api/matches", s.listGames)
}

// adminPage is the way to host for anyone, and the list of everything for the operator.
type adminPage struct {
	Operator bool
	MayHost  bool
	Setup    setupForm
	Own      []index.Entry
	Query    index.Query
	All      index.Page
}

func queryOf(c echo.Context) (index.Query, error) {
	limit, err := number("limit", c.QueryParam("limit"), 0)
	return index.Query{
		Search: c.QueryParam("search"), Game: c.QueryParam("game"), State: c.QueryParam("state"), Cursor: c.QueryParam("cursor"), Limit: limit,
	}, err
}

func (s *Server) listGames(c echo.Context) error {
	if _, err := s.requireAdmin(c); err != nil {
		return err
	}
	query, err := queryOf(c)
	if err != nil {
		return err
	}
	page, err := index.List(contextOf(c), s.Engine.Log(), query)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, page)
}

func (s *Server) showAdmin(c echo.Context) error {
	page, err := s.adminPage(c)
	if err != nil {
		return err
	}
	return s.render(c, page)
}

func (s *Server) adminPage(c echo.Context) (page templates.Page, err error) {
	p := adminPage{Operator: s.viewer(c).Admin, MayHost: s.mayHost(c), Setup: s.undercoverSetup(c)}
	if p.Own, err = s.ownGames(c); err != nil {
		return page, err
	}
	if p.Operator {
		if p.Query, err = queryOf(c); err != nil {
			return page, err
		}
		p.All, err = index.List(contextOf(c), s.Engine.Log(), p.Query)
	}
	return templates.Page{
		Title: "Host", Body: templates.Part{Name: "admin", Data: p}, Wide: true,
		Styles: []string{"admin.css", "undercover.css"}, Scripts: []string{"undercover-host.js"},
	}, err
}

// ownGames lists the matches that a browser holds the host's token for, newest first.
func (s *Server) ownGames(c echo.Context) ([]index.Entry, error) {
	var own []index.Entry
	held := tokens(c, hostCookie)
	for _, token := range held[:min(len(held), maxRoomCookies)] {
		ref, host := engine.Alias(match.RoomAlias(roomOf(token))), domain.Holder(token)
		for range shownOfRoom {
			var id, previous string
			err := s.readMatch(contextOf(c), ref, host, func(v visit) error {
				id, previous = v.Game.Base().ID, v.Game.Base().Previous()
				_, err := v.Game.Base().AsHost(host)
				return err
			})
			if domain.CodeOf(err) != "" {
				break // A token that was replaced, or is from another data folder.
			} else if err != nil {
				return nil, err
			}
			entry, err := index.Get(contextOf(c), s.Engine.Log(), id)
			if err != nil {
				return nil, err
			}
			if own, ref = append(own, entry), engine.ID(previous); previous == "" {
				break
			}
		}
	}
	slices.SortStableFunc(own, func(a, b index.Entry) int { return cmp.Compare(b.OpenedAt.UnixMilli(), a.OpenedAt.UnixMilli()) })
	return own, nil
}
