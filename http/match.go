package http

import (
	"encoding/json"
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/undercover/words"
	"parlor/eventstore/engine"
)

const matchPath = "/api/matches/:id"

func (s *Server) matchRoutes() {
	s.echo.POST("/api/newMatch", s.newMatch)
	s.echo.GET(matchPath, s.showMatch)
	s.liveRoutes(matchPath, func(c echo.Context) string { return c.Param("id") })
	s.echo.POST(matchPath+"/start", s.plain(match.Start{}))
	s.echo.POST(matchPath+"/pause", s.plain(match.Pause{}))
	s.echo.POST(matchPath+"/resume", s.plain(match.Resume{}))
	s.echo.POST(matchPath+"/cancel", s.plain(match.Cancel{}))
	s.echo.POST(matchPath+"/postpone", s.postpone)
	s.echo.POST(matchPath+"/rematch", s.rematch)
	s.echo.POST(matchPath+"/rotate-token", s.rotateToken)
}

func (s *Server) showMatch(c echo.Context) error {
	var view match.View
	err := s.readMatch(contextOf(c), matchRef(c), s.viewer(c), func(v visit) error {
		view = v.View
		if bearer(c) != "" && !v.who().Known() {
			_ = s.wrongToken(c, nil) // The public view answers a guess as well as a 401 would.
		}
		return nil
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, view)
}

type timeFields struct {
	StartingTime string `json:"startingTime"`
	TimeZone     string `json:"timeZone"`
}

func (s *Server) postpone(c echo.Context) error {
	body, _, err := readJSON[timeFields](c)
	if err != nil {
		return err
	}
	startingTime, err := parseStartingTime(body.StartingTime, body.TimeZone)
	if err != nil {
		return err
	}
	return sendResult(c, s.do(c, match.Schedule{StartingTime: startingTime}))
}

type rematchReply struct {
	Next     string          `json:"next"`
	Warnings []words.Warning `json:"warnings,omitzero"`
}

func (s *Server) rematch(c echo.Context) error {
	body, _, err := readJSON[rematchFields](c)
	if err != nil {
		return err
	}
	warnings, err := warningsFor(body.Words)
	if err != nil {
		return err
	}
	if s.creations.blocked(s.address(c), s.Engine.Now()) {
		return errTooManyGames
	}
	result := s.Engine.Do(contextOf(c), engine.Request{
		To: matchRef(c), Command: body.command(), By: s.viewer(c),
		Answer: func(game domain.Game, _ []domain.Event) []byte {
			return encode(rematchReply{Next: game.View(domain.Viewer{}, s.Engine.Now()).(match.View).Head().Next, Warnings: warnings})
		},
	})
	// A whole table may press the button, and only the first press makes a match.
	if len(result.Events) > 0 {
		s.creations.charge(s.address(c), s.Engine.Now())
	}
	return sendResult(c, result)
}

type tokenReply struct {
	Token   string `json:"token"`
	Control string `json:"control"`
}

func controlURL(base, id, token string) string { return base + "/control/" + id + "?token=" + token }

// rotateToken honours an Idempotency-Key, because a host who lost its reply
// would have no working token left.
func (s *Server) rotateToken(c echo.Context) error {
	var reply tokenReply
	req := engine.Request{To: matchRef(c), By: s.viewer(c)}
	err := s.readMatch(contextOf(c), req.To, req.By, func(v visit) error {
		reply.Token = newRoomToken(v.Game.Base().Room())
		reply.Control = controlURL(s.base(c), v.Game.Base().ID, reply.Token)
		return nil
	})
	if err != nil {
		return err
	}
	if req.Once, err = once(c, req.By, nil); err != nil {
		return err
	}
	req.Command = match.RotateToken{HostKey: domain.KeyOf(reply.Token)}
	req.Answer = func(domain.Game, []domain.Event) []byte { return encode(reply) }
	result := s.Engine.Do(contextOf(c), req)
	if result.Err != nil {
		return result.Err
	}
	if err := json.Unmarshal(result.Reply, &reply); err != nil {
		return err
	}
	if err := s.doInRoom(c, match.RotateToken{HostKey: domain.KeyOf(reply.Token)}); err != nil {
		return err
	}
	if bearer(c) == "" {
		s.setRoomCookie(c, hostCookie, reply.Token)
	}
	return sendResult(c, result)
}
