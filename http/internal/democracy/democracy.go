// Package democracy is the pages and routes of Democracy.
package democracy

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/eventstore/engine"
	"parlor/http/internal/account"
	"parlor/http/internal/web"
	"parlor/templates"
)

const (
	basePath = "/democracy"
	apiPath  = "/api/democracy"
)

var seasonRef = engine.Alias(democracy.Alias)

type (
	dailyVoteRequest struct {
		Shape domain.Shape `json:"shape"`
		Day   int          `json:"day"`
	}
	spendRequest struct {
		Points int              `json:"points"`
		Action democracy.Action `json:"action"`
	}
	switchRequest struct {
		Team string `json:"team"`
	}
	acknowledgeRequest struct {
		Season int `json:"season"`
	}
	closeDayRequest struct {
		Day int `json:"day"`
	}
)

type server struct {
	*web.Site
	accounts    *account.Accounts
	membersOnly bool
	ledger      ledger
	lastOutcome cache[int, democracy.Outcome]
}

// Mount adds the game, and the accounts of its members.
func Mount(site *web.Site) web.Game {
	s := &server{Site: site, membersOnly: site.Democracy == "members"}
	s.setCalendar(site.Weekdays)
	game := web.Game{
		Kind:   democracy.Kind.Name,
		Icon:   "ballot",
		Rules:  templates.Part{Name: "democracy-rules"},
		Stage:  stage,
		Review: review,
		Simulated: func(c echo.Context) bool {
			view, err := s.seasonView(c, nil)
			return err == nil && view.Simulated
		},
	}
	if site.Democracy == "off" {
		return game // Its seasons can still be replayed.
	}
	game.Path = basePath
	game.AdminPath = adminPath
	game.Links = s.links
	s.accounts = account.Mount(site, account.Game{
		Path:        basePath,
		MembersOnly: s.membersOnly,
		Frame:       s.accountFrame,
		Welcome:     s.welcome,
		Enrol:       s.onBehalf(democracy.Enrol{}),
		Leave:       s.onBehalf(democracy.Leave{}),
	})
	s.apiRoutes()
	s.pageRoutes()
	s.dataRoutes()
	s.appRoutes()
	return game
}

func (s *server) links(c echo.Context) []templates.Link {
	return []templates.Link{{Path: basePath, Label: "site.democracy"}, s.accounts.Link(c)}
}

// setCalendar writes the operator's choice to the log if it has changed. On a
// full disk the server starts all the same, with the calendar that it had.
func (s *server) setCalendar(weekdays bool) {
	ctx := context.Background()
	admin := domain.Viewer{Admin: true}
	view, err := engine.View[democracy.View](ctx, s.Engine, seasonRef, admin)
	if err == nil && view.Weekdays != weekdays {
		err = s.Engine.Do(ctx, engine.Request{
			To:      seasonRef,
			By:      admin,
			Command: democracy.SetCalendar{Weekdays: weekdays},
		}).Err
	}
	if err != nil {
		s.Log.Warn("cannot set Democracy's calendar", "error", err)
	}
}

// onBehalf sends a command for an account. It runs even if the request has
// ended, because it is the second step of two.
func (s *server) onBehalf(cmd domain.Command) func(echo.Context, string) error {
	return func(c echo.Context, account string) error {
		request := engine.Request{To: seasonRef, By: domain.Viewer{Account: account}, Command: cmd}
		return s.Engine.Do(context.WithoutCancel(web.Context(c)), request).Err
	}
}

func (s *server) apiRoutes() {
	s.Echo.GET(apiPath, func(c echo.Context) error {
		f, err := s.frameOf(c, "")
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, f.View)
	})
	s.LiveRoutes(apiPath, func(echo.Context) string { return democracy.Alias })
	s.Echo.POST(apiPath+"/vote", memberMove(s, func(r dailyVoteRequest) domain.Command {
		return democracy.CastVote{Shape: r.Shape, Day: r.Day}
	}))
	s.Echo.POST(apiPath+"/spend", memberMove(s, func(r spendRequest) domain.Command {
		return democracy.Spend{Points: r.Points, Action: r.Action}
	}))
	s.Echo.POST(apiPath+"/switch", memberMove(s, func(r switchRequest) domain.Command {
		return democracy.Switch{Team: r.Team}
	}))
	s.Echo.POST(apiPath+"/acknowledge", memberMove(s, func(r acknowledgeRequest) domain.Command {
		return democracy.Acknowledge{Season: r.Season}
	}))
	s.Echo.GET(apiPath+"/people", s.framed("", s.sendPeople))
	s.Echo.POST(apiPath+"/close-day", s.closeDay)
	s.Echo.GET("/api/account/data", s.accounts.Required(s.downloadAccount))
}

// memberMove is the handler of a player's move whose body is a B. It answers
// with the player's view of the season in which the move was made.
func memberMove[B any](s *server, build func(B) domain.Command) echo.HandlerFunc {
	return s.accounts.Required(func(c echo.Context, me *accounts.Account) error {
		req, body, err := web.ReadJSON[B](c)
		if err != nil {
			return err
		}
		request := s.seasonRequest(domain.Viewer{Account: me.ID}, build(req))
		// Other moves are harmless to repeat as they are.
		if _, spends := request.Command.(democracy.Spend); spends {
			request.Once, err = web.Once(c, request.By, body)
			if err != nil {
				return err
			}
		}
		return web.SendResult(c, s.Engine.Do(web.Context(c), request))
	})
}

func (s *server) closeDay(c echo.Context) error {
	by, err := s.RequireAdmin(c)
	if err != nil {
		return err
	}
	req, _, err := web.ReadJSON[closeDayRequest](c)
	if err != nil {
		return err
	}
	return web.SendResult(c, s.Engine.Do(web.Context(c), s.seasonRequest(by, democracy.CloseDay{Day: req.Day})))
}

func (s *server) seasonRequest(by domain.Viewer, cmd domain.Command) engine.Request {
	return engine.Request{
		To:      seasonRef,
		By:      by,
		Command: cmd,
		Answer: func(game domain.Aggregate, _ []domain.Event) []byte {
			return web.Encode(game.View(by, s.Engine.Now()))
		},
	}
}

// seasonView is the running season as an account sees it, or with nil the public.
func (s *server) seasonView(c echo.Context, me *accounts.Account) (democracy.View, error) {
	var by domain.Viewer
	if me != nil {
		by.Account = me.ID
	}
	return engine.View[democracy.View](web.Context(c), s.Engine, seasonRef, by)
}
