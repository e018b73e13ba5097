package web

import (
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/http/batch"
)

// Route is one thing that the server answers, and what OpenAPI says of it.
type Route struct {
	// Pattern is a method and a path, as in "GET /api/matches/:id".
	Pattern string
	Access  Access
	// Summary puts the route into the OpenAPI document. A page has none.
	Summary     string
	Description string
	// Params describes the parameters in the path, by name.
	Params map[string]string
	// Query is a struct whose fields describe the parameters in the query.
	Query any
	// Guard, if set, may refuse a request before its body is read.
	Guard func(echo.Context) error
	// Batched lets edges send the route's requests in batches. It suits a POST that a crowd
	// sends at once, with a small body and a small reply.
	Batched bool
	Handler Handler
}

// Access is the set of those who may use a route. The Router enforces it where it is
// Admin alone. The other roles depend on a stream's state, so the command or the
// read checks them.
type Access uint16

// The roles, which combine with |.
const (
	Anyone Access = 1 << iota
	Host
	Account
	Analyst
	Admin
	Moderator
	Stage
	Player
	Screen
)

func (a Access) names() []string {
	var names []string
	for bit, name := range []string{"anyone", "host", "account", "analyst", "admin", "moderator", "stage", "player", "screen"} {
		if a&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

func (r Route) methodAndPath() (method, path string) {
	method, path, _ = strings.Cut(r.Pattern, " ")
	return method, path
}

func (s *Site) handlerOf(route Route) echo.HandlerFunc {
	guard := route.Guard
	if guard == nil && route.Access == Admin {
		guard = s.guardAdmin
	}
	serve := route.Handler.serve
	return func(c echo.Context) error {
		switch recorder := recorderOf(c); {
		case recorder == nil && route.Batched:
			s.offerBatches(c)
		case recorder == nil: // It came alone.
		case !route.Batched:
			return c.NoContent(batch.StatusSendAlone)
		case recorder.InTurn() && !route.Handler.canPostpone(recorder):
			// It may wait, so it starts over in a goroutine of its own.
			recorder.Postpone().Serve(s.catchPanics(c.Echo().ServeHTTP))
			return nil
		}
		if guard != nil {
			if err := guard(c); err != nil {
				return err
			}
		}
		defer releaseBody(c)
		return serve(s, c)
	}
}

func (s *Site) guardAdmin(c echo.Context) error {
	_, err := s.RequireAdmin(c)
	return err
}

// StreamHandler sends a topic's public view at each new version.
func (s *Site) StreamHandler(topic func(echo.Context) string) Handler {
	stream := func(c echo.Context) error {
		return s.Hub.Stream(c.Response().Writer, c.Request(), topic(c))
	}
	return Raw(stream, eventStream)
}

// PollHandler sends a topic's public view, which has the type of view, with an ETag.
func (s *Site) PollHandler(topic func(echo.Context) string, view any) Handler {
	poll := func(c echo.Context) error {
		return s.Hub.Poll(c.Response(), c.Request(), topic(c))
	}
	return Raw(poll, JSON(view), unchanged)
}

// MatchID and RoomID describe the id in /api/matches/:id, for a route that acts on that match or on its room.
var (
	MatchID = map[string]string{"id": "The match's ULID"}
	RoomID  = map[string]string{"id": "The ULID of any match of the room. The route acts on the room as it stands now"}
)
