// Package admin is the host's and the operator's list of games, the operator's desk, and replays.
package admin

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	"parlor/projections/index"
	"parlor/projections/replay"
	"parlor/templates"
)

// Area is the list of games and the replays.
type Area struct{ *lobby.Lobby }

// New takes the lobby, which knows who hosts a match.
func New(matches *lobby.Lobby) *Area { return &Area{matches} }

// Routes are the area's pages and API.
func (s *Area) Routes() []web.Route {
	return slices.Concat(s.gameRoutes(), s.deskRoutes(), s.peopleRoutes())
}

func (s *Area) gameRoutes() []web.Route {
	return []web.Route{
		{Pattern: "GET /admin", Access: web.Anyone, Handler: web.Page(s.showAdmin)},
		{
			Pattern:     "GET /api/matches",
			Access:      web.Admin,
			Summary:     "Lists and searches all matches and seasons, newest first",
			Description: "A page looks through at most 20,000 games, so a search may give a short or empty page that still has `next`.",
			Query:       web.Variants{Shared: listQuery{}, Fields: map[string]any{"game": s.kinds()}},
			Handler:     web.Read(s.listGames).Sends(web.JSON(s.gameList())).Compressed(),
		},
		{Pattern: "GET /replay/:id", Access: web.Host | web.Admin, Handler: web.Page(s.showReplay)},
		{
			Pattern: "GET " + lobby.MatchPath + "/events",
			Access:  web.Host | web.Admin,
			Summary: "Lists a history, one event a line",
			Description: "What is still secret is withheld. Keys, join codes, link secrets, claim codes and prize links never show. A " +
				"match's history has its own events, and those of its room that concern it.",
			Params:  historyID,
			Query:   eventsQuery{},
			Handler: web.Raw(s.listEvents, web.Response{Status: http.StatusOK, Media: ndjsonType, Type: replay.Step{}}).Compressed(),
		},
		{
			Pattern: "GET " + lobby.MatchPath + "/replay",
			Access:  web.Host | web.Admin,
			Summary: "The view as it stood just after one event",
			Description: "It is the projector's view without the join code, and with the names that players have now. For a season it is " +
				"Democracy's public view, whose own `version` counts across seasons.",
			Params:  historyID,
			Query:   versionQuery{},
			Handler: web.Read(s.showPast).Sends(web.JSON(s.anyView())).Compressed(),
		},
	}
}

func (s *Area) kinds() web.Values {
	var kinds web.Values
	for _, game := range s.Games {
		kinds = append(kinds, game.Kind)
	}
	return kinds
}

// gameList describes a page of the list, whose entries name the games on offer.
func (s *Area) gameList() web.Variants {
	entry := web.Variants{Shared: index.Entry{}, Fields: map[string]any{"game": s.kinds()}}
	return web.Variants{Name: "GameList", Shared: index.Page{}, Fields: map[string]any{"games": web.ListOf{Item: entry}}}
}

type listQuery struct {
	Search string `json:"search" jsonschema:"maxLength=300" doc:"Part of a name, an id, a link that holds an id, or a join code"`
	Game   string `json:"game"`
	State  string `json:"state" jsonschema:"enum=open,enum=finished,enum=cancelled"`
	Cursor string `json:"cursor" doc:"The field next of the page before"`
	Limit  int    `json:"limit" jsonschema:"default=25,maximum=200"`
}

// adminPage is the way to host for anyone, and the list of everything for the operator.
type adminPage struct {
	Operator bool
	Games    web.Games
	Form     templates.Part
	Own      []lobby.HostedRoom
	Query    index.Query
	All      index.Page
	Desk     desk
}

// row is a match or a season in a list.
type row struct {
	index.Entry
	Game web.Game
	// MayTakeDown is set for the operator, on a match that has texts.
	MayTakeDown bool
	// Rehearsal is known for the browser's own matches.
	Rehearsal bool
}

// Rows gives each entry its game.
func (p adminPage) Rows(entries []index.Entry) ([]row, error) {
	var rows []row
	for _, entry := range entries {
		game, err := p.Games.Named(entry.Game)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row{
			Entry:       entry,
			Game:        game,
			MayTakeDown: p.Operator && game.Listing.InMatches() && !entry.Erased,
			Rehearsal:   slices.ContainsFunc(p.Own, func(r lobby.HostedRoom) bool { return slices.Contains(r.Rehearsals, entry.ID) }),
		})
	}
	return rows, nil
}

func queryOf(c echo.Context) (index.Query, error) {
	limit, err := web.Number("limit", c.QueryParam("limit"), 0)
	if err != nil {
		return index.Query{}, err
	}
	return index.Query{
		Search: c.QueryParam("search"),
		Game:   c.QueryParam("game"),
		State:  c.QueryParam("state"),
		Cursor: c.QueryParam("cursor"),
		Limit:  limit,
	}, nil
}

func (s *Area) listGames(c echo.Context) (index.Page, error) {
	query, err := queryOf(c)
	if err != nil {
		return index.Page{}, err
	}
	return s.Index.List(web.Context(c), query)
}

func (s *Area) showAdmin(c echo.Context) (templates.Page, error) {
	own, err := s.Hosted(c)
	if err != nil {
		return templates.Page{}, err
	}
	data := adminPage{Operator: s.IsAdmin(c), Games: s.Games, Own: own}
	if data.Operator {
		data.Query, err = queryOf(c)
		if err != nil {
			return templates.Page{}, err
		}
		data.All, err = s.Index.List(web.Context(c), data.Query)
		if err != nil {
			return templates.Page{}, err
		}
		current, err := s.readStatus(c)
		if err != nil {
			return templates.Page{}, err
		}
		data.Desk = desk{status: current, games: s.Games}
	}
	page := templates.Page{Title: web.Say(c, "home.host"), Wide: true, Styles: []string{"admin/admin.css"}}
	if data.Operator {
		page.Scripts = []string{"admin/take-down.js"}
	}
	data.Form = page.Include(s.HostForm(c))
	page.Placeholders = slices.ContainsFunc(own, lobby.HostedRoom.HasErased)
	page.Body = templates.Part{Name: "admin", Data: data}
	return page, nil
}
