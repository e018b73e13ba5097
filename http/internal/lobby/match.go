package lobby

import (
	"encoding/json"
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
)

// MatchPath starts the route of everything that is done to a match.
const MatchPath = "/api/matches/:id"

func (s *Lobby) matchRoutes() {
	s.Echo.POST("/api/newMatch", s.newMatch)
	s.Echo.GET(MatchPath, s.showMatch)
	s.LiveRoutes(MatchPath, func(c echo.Context) string { return c.Param("id") }, s.replaceHeldFrame)
	s.Echo.POST(MatchPath+"/start", s.Plain(match.Start{}))
	s.Echo.POST(MatchPath+"/pause", s.Plain(match.Pause{}))
	s.Echo.POST(MatchPath+"/resume", s.Plain(match.Resume{}))
	s.Echo.POST(MatchPath+"/cancel", s.Plain(match.Cancel{}))
	s.Echo.POST(MatchPath+"/postpone", s.postpone)
	s.Echo.POST(MatchPath+"/rematch", s.rematch)
	s.Echo.POST(MatchPath+"/rotate-token", s.rotateToken)
}

func (s *Lobby) showMatch(c echo.Context) error {
	var view match.View
	err := s.readShown(c, func(v Visit) error {
		view = v.View
		if web.Bearer(c) != "" && !v.Who().Known() {
			_ = s.WrongToken(c, nil) // The public view answers a guess as well as a 401 would.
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

func (s *Lobby) postpone(c echo.Context) error {
	body, _, err := web.ReadJSON[timeFields](c)
	if err != nil {
		return err
	}
	startingTime, err := parseStartingTime(body.StartingTime, body.TimeZone)
	if err != nil {
		return err
	}
	return web.SendResult(c, s.Do(c, match.Schedule{StartingTime: startingTime}))
}

type rematchReply struct {
	Next     string          `json:"next"`
	Warnings json.RawMessage `json:"warnings,omitzero"`
}

func (s *Lobby) rematch(c echo.Context) error {
	cmd, warnings, err := s.readRematch(c)
	if err != nil {
		return err
	}
	if s.creations.Blocked(s.Address(c), s.Engine.Now()) {
		return errTooManyGames
	}
	result := s.Engine.Do(web.Context(c), engine.Request{
		To: Ref(c), Command: cmd, By: s.Viewer(c),
		Answer: func(game domain.Aggregate, _ []domain.Event) []byte {
			return web.Encode(rematchReply{Next: baseOf(game).Successor(), Warnings: warnings})
		},
	})
	// A whole table may press the button, and only the first press makes a match.
	if len(result.Events) > 0 {
		s.creations.Charge(s.Address(c), s.Engine.Now())
	}
	return web.SendResult(c, result)
}

func (s *Lobby) readRematch(c echo.Context) (cmd domain.Command, warnings json.RawMessage, err error) {
	body, err := web.ReadBody(c, web.MaxBodyBytes)
	if err != nil {
		return nil, nil, err
	}
	var game *Game
	err = s.ReadMatch(web.Context(c), Ref(c), domain.Viewer{}, func(v Visit) error {
		game = v.pages
		return nil
	})
	switch {
	case err != nil:
		return nil, nil, err
	case game.Rematch != nil:
		return game.Rematch(body)
	}
	return match.Rematch{}, nil, web.DecodeJSON(body, &struct{}{})
}

type tokenReply struct {
	Token   string `json:"token"`
	Control string `json:"control"`
}

func controlURL(base, id, token string) string { return base + "/control/" + id + "?token=" + token }

// rotateToken honours an Idempotency-Key, because a host who lost its reply
// would have no working token left.
func (s *Lobby) rotateToken(c echo.Context) error {
	token, err := s.newToken(c, roomRef(c))
	if err != nil {
		return err
	}
	viewer := s.Viewer(c)
	key, err := web.Once(c, viewer, nil)
	if err != nil {
		return err
	}
	reply := tokenReply{Token: token, Control: controlURL(s.Base(c), c.Param("id"), token)}
	result := s.Engine.Do(web.Context(c), engine.Request{
		To:      roomRef(c),
		Command: room.RotateToken{HostKey: domain.KeyOf(token)},
		By:      viewer,
		Once:    key,
		Answer:  func(domain.Aggregate, []domain.Event) []byte { return web.Encode(reply) },
	})
	if result.Err != nil || web.Bearer(c) != "" {
		return web.SendResult(c, result)
	}
	// A repeat is answered with the first request's token.
	var stored tokenReply
	if err := json.Unmarshal(result.Reply, &stored); err != nil {
		return err
	}
	s.setRoomCookie(c, hostCookie, stored.Token)
	return web.SendResult(c, result)
}
