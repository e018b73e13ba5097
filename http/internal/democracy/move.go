package democracy

import (
	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/eventstore/engine"
	"parlor/http/internal/account"
	"parlor/http/internal/web"
)

type voteRequest struct {
	Shape domain.Shape `json:"shape" jsonschema:"required,enum=rock,enum=paper,enum=scissors"`
	Day   int          `json:"day"`
}

func (s *server) vote(c echo.Context, req voteRequest) (democracy.View, error) {
	return s.send(c, engine.Request{By: member(c), Command: democracy.CastVote{Shape: req.Shape, Day: req.Day}})
}

type spendRequest struct {
	Points int              `json:"points" jsonschema:"required,minimum=1"`
	Action democracy.Action `json:"action" jsonschema:"required,enum=boost,enum=sabotage"`
}

// spend is the one move that takes an Idempotency-Key. The others are harmless to repeat.
func (s *server) spend(c echo.Context, req spendRequest, raw []byte) (democracy.View, error) {
	key, err := web.IdempotencyKey(c, member(c), raw)
	if err != nil {
		return democracy.View{}, err
	}
	cmd := democracy.Spend{Points: req.Points, Action: req.Action}
	return s.send(c, engine.Request{By: member(c), Command: cmd, IdempotencyKey: key})
}

type switchRequest struct {
	Team string `json:"team" jsonschema:"required"`
}

func (s *server) switchTeam(c echo.Context, req switchRequest) (democracy.View, error) {
	return s.send(c, engine.Request{By: member(c), Command: democracy.Switch{Team: req.Team}})
}

type acknowledgeRequest struct {
	Season int `json:"season" jsonschema:"required,minimum=1"`
}

func (s *server) acknowledge(c echo.Context, req acknowledgeRequest) (democracy.View, error) {
	return s.send(c, engine.Request{By: member(c), Command: democracy.Acknowledge{Season: req.Season}})
}

type closeDayRequest struct {
	Day int `json:"day" jsonschema:"required,minimum=1"`
}

func (s *server) closeDay(c echo.Context, req closeDayRequest) (democracy.View, error) {
	by, err := s.RequireAdmin(c)
	if err != nil {
		return democracy.View{}, err
	}
	return s.send(c, engine.Request{By: by, Command: democracy.CloseDay{Day: req.Day}})
}

func member(c echo.Context) domain.Viewer { return domain.Viewer{Account: account.Me(c).ID} }

// send takes a request to the running season, and returns its sender's view of that season afterwards.
func (s *server) send(c echo.Context, request engine.Request) (democracy.View, error) {
	request.To = seasonRef
	return engine.Send(web.Context(c), s.Engine, request, func(game *democracy.Game, _ []domain.Event) democracy.View {
		return game.View(request.By, s.Engine.Now()).(democracy.View)
	})
}
