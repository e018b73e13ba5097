// Package report is a room's report for its sponsor: the link to it, and the page. It knows no game.
package report

import (
	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
)

// Routes are the page, and the host's routes.
func Routes(matches *lobby.Matches) []web.Route {
	r := newReports(matches)
	share := func(c echo.Context) (linkReply, error) { return r.change(c, room.ShareReport{}) }
	revoke := func(c echo.Context) (linkReply, error) { return r.change(c, room.RevokeReport{}) }
	return []web.Route{
		{
			Pattern: "POST " + lobby.MatchPath + "/report",
			Access:  web.Host | web.Admin,
			Summary: "Gives the link to the room's report for its sponsor, and makes one if there is none",
			Description: "The page needs no other token. It counts those who were invited, came and played, and names the winners. " +
				"The link ends when the host's token is replaced.",
			Params:  web.RoomID,
			Handler: web.Read(share),
		},
		{
			Pattern: "POST " + lobby.MatchPath + "/report/revoke",
			Access:  web.Host | web.Admin,
			Summary: "Ends the link to the room's report",
			Params:  web.RoomID,
			Handler: web.Read(revoke),
		},
		{Pattern: "GET /report/:id/:secret", Access: web.Anyone, Handler: web.Page(r.show)},
	}
}

type linkReply struct {
	_   struct{} `schema:"ReportLink"`
	URL string   `json:"url" doc:"Empty once it is revoked"`
}

func (r reports) change(c echo.Context, cmd room.Command) (linkReply, error) {
	base := r.matches.Base(c)
	viewer := r.matches.Viewer(c)
	request := engine.Request{To: engine.Latest(c.Param("id")), Command: cmd, By: viewer}
	return engine.Send(web.Context(c), r.matches.Engine, request, func(game match.Game, _ []domain.Event) linkReply {
		changed := game.Base().Room
		host, err := changed.AsHost(viewer)
		if err != nil {
			return linkReply{} // The command has checked the same viewer.
		}
		return linkReply{URL: lobby.ReportURL(base, changed, host)}
	})
}
