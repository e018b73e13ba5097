package http

import (
	"crypto/rand"
	"crypto/sha256"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/eventstore/engine"
	"parlor/templates"
)

func (s *Server) seatRoutes() {
	s.echo.GET("/play/:id", s.showPlay)
	s.echo.GET("/recover/:id", func(c echo.Context) error { return s.render(c, recoverPage(c.Param("id"), "")(nil)) })
	s.echo.POST("/recover/:id", s.recoverByForm)
	s.echo.POST(matchPath+"/recover", s.recoverSeat)
}

// recoveryCode follows from a seat's token, so that the player's page can show
// it again although only its hash is stored.
func recoveryCode(token string) string {
	sum := sha256.Sum256([]byte("recovery " + token))
	return domain.CodeFrom(sum[:match.RecoveryCodeLength])
}

func seatKeys(token string) match.Keys {
	return match.Keys{Token: domain.KeyOf(token), Recovery: domain.KeyOf(recoveryCode(token))}
}

type seatReply struct {
	PlayerID     string `json:"playerId"`
	Token        string `json:"token"`
	Name         string `json:"name"`
	MatchID      string `json:"matchId"`
	RecoveryCode string `json:"recoveryCode"`
}

func answerSeat(token string) func(domain.Game, []domain.Event) []byte {
	holder, code := domain.Holder(token), recoveryCode(token)
	return func(game domain.Game, _ []domain.Event) []byte {
		m := game.(match.Game).Base()
		seat := m.Identify(holder).Seat
		return encode(seatReply{PlayerID: seat.ID, Token: token, Name: seat.Name(), MatchID: m.ID, RecoveryCode: code})
	}
}

// showPlay is the game page. Without a seat it is a spectator's.
func (s *Server) showPlay(c echo.Context) error {
	var page templates.Page
	err := s.readMatch(contextOf(c), matchRef(c), s.viewer(c), func(v visit) error {
		if token := roomToken(c, seatCookie, v.Game.Base().Room()); token != "" && v.who().Seat != nil {
			v.Recovery = recoveryCode(token)
		}
		page = v.goLive(v.hooks().play(v))
		page.Title = v.View.Head().Name
		return nil
	})
	if err != nil {
		return err
	}
	return s.render(c, page)
}

// moveSeat hands a seat to a new token, in every match of the room.
func (s *Server) moveSeat(c echo.Context, typed string, key *engine.Once) (result engine.Result) {
	var token string
	result.Err = s.guess(c, func() error {
		if err := readGame(s, c, func(game match.Game, _ domain.Viewer) error {
			token = newRoomToken(game.Base().Room())
			return nil
		}); err != nil {
			return err
		}
		cmd := match.Recover{Recovery: domain.KeyOf(domain.CleanCode(typed)), Keys: seatKeys(token)}
		result = s.Engine.Do(contextOf(c), engine.Request{To: matchRef(c), Command: cmd, By: s.viewer(c), Once: key, Answer: answerSeat(token)})
		if len(result.Events) == 0 {
			return result.Err
		}
		return s.doInRoom(c, cmd)
	})
	return result
}

func (s *Server) recoverSeat(c echo.Context) error {
	body, raw, err := readJSON[struct {
		Code string `json:"code"`
	}](c)
	if err != nil {
		return err
	}
	key, err := once(c, domain.Viewer{}, raw)
	if err != nil {
		return err
	}
	return sendResult(c, s.moveSeat(c, body.Code, key))
}

type recoverForm struct {
	ID, Code, Key string
	Refusal       *domain.Refusal
}

func recoverPage(id, code string) func(*domain.Refusal) templates.Page {
	return func(refusal *domain.Refusal) templates.Page {
		return templates.Page{Title: "Move your seat", Body: templates.Part{Name: "recover", Data: recoverForm{id, code, rand.Text(), refusal}}}
	}
}

func (s *Server) recoverByForm(c echo.Context) error {
	form, err := readForm(c)
	if err != nil {
		return err
	}
	key, err := onceWith(c, form.Get("key"), domain.Viewer{}, nil)
	if err != nil {
		return err
	}
	result := s.moveSeat(c, form.Get("code"), key)
	if result.Err != nil {
		return s.renderRefused(c, result.Err, recoverPage(c.Param("id"), form.Get("code")))
	}
	return s.sitDown(c, result.Reply)
}
