package http

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/eventstore/engine"
)

const democracyAPI = "/api/democracy"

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
	closeDayRequest struct {
		Day int `json:"day"`
	}
)

func (s *Server) democracyRoutes() {
	s.echo.GET(democracyAPI, func(c echo.Context) error {
		frame, err := s.democracyFrame(c, "")
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, frame.View)
	})
	s.liveRoutes(democracyAPI, func(echo.Context) string { return democracy.Alias })
	s.echo.POST(democracyAPI+"/vote", memberMove(s, func(r dailyVoteRequest) domain.Command {
		return democracy.CastVote{Shape: r.Shape, Day: r.Day}
	}))
	s.echo.POST(democracyAPI+"/spend", memberMove(s, func(r spendRequest) domain.Command {
		return democracy.Spend{Points: r.Points, Action: r.Action}
	}))
	s.echo.POST(democracyAPI+"/switch", memberMove(s, func(r switchRequest) domain.Command {
		return democracy.Switch{Team: r.Team}
	}))
	s.echo.POST(democracyAPI+"/close-day", s.closeDay)

	s.democracyPageRoutes()
	s.accountRoutes()
}

// memberMove is the handler of a player's move whose body is a B. It answers
// with the player's view of the season in which the move was made.
func memberMove[B any](s *Server, build func(B) domain.Command) echo.HandlerFunc {
	return s.withAccount(func(c echo.Context, me *accounts.Account) error {
		req, body, err := readJSON[B](c)
		if err != nil {
			return err
		}
		request := s.seasonRequest(domain.Viewer{Account: me.ID}, build(req))
		// Other moves are harmless to repeat as they are.
		if _, spends := request.Command.(democracy.Spend); spends {
			if request.Once, err = once(c, request.By, body); err != nil {
				return err
			}
		}
		return sendResult(c, s.Engine.Do(contextOf(c), request))
	})
}

func (s *Server) closeDay(c echo.Context) error {
	by, err := s.requireAdmin(c)
	if err != nil {
		return err
	}
	req, _, err := readJSON[closeDayRequest](c)
	if err != nil {
		return err
	}
	return sendResult(c, s.Engine.Do(contextOf(c), s.seasonRequest(by, democracy.CloseDay{Day: req.Day})))
}

func (s *Server) seasonRequest(by domain.Viewer, cmd domain.Command) engine.Request {
	return engine.Request{To: seasonRef, By: by, Command: cmd, Answer: func(game domain.Game, _ []domain.Event) []byte {
		return encode(game.View(by, s.Engine.Now()))
	}}
}

// seasonView is the running season as an account sees it, or with nil the public.
func (s *Server) seasonView(c echo.Context, me *accounts.Account) (democracy.View, error) {
	var by domain.Viewer
	if me != nil {
		by.Account = me.ID
	}
	view, err := s.Engine.View(contextOf(c), seasonRef, by)
	if err != nil {
		return democracy.View{}, err
	}
	return view.(democracy.View), nil
}
