package lobby

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"net/url"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
	"parlor/templates"
)

func (s *Lobby) seatRoutes() {
	s.Echo.GET("/play/:id", s.showPlay)
	s.Echo.GET("/recover/:id", func(c echo.Context) error { return s.Render(c, recoverPage(c, "")(nil)) })
	s.Echo.POST("/recover/:id", s.recoverByForm)
	s.Echo.POST(MatchPath+"/recover", s.recoverSeat)
	s.Echo.POST(MatchPath+"/leave", s.Plain(room.Leave{}))
}

// recoveryCode follows from a seat's token, so that the player's page can show
// it again although only its hash is stored.
func recoveryCode(token string) string {
	sum := sha256.Sum256([]byte("recovery " + token))
	return domain.CodeFrom(sum[:room.RecoveryCodeLength])
}

func seatKeys(token string) room.Keys {
	return room.Keys{Token: domain.KeyOf(token), Recovery: domain.KeyOf(recoveryCode(token))}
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
		return web.Encode(seatReply{PlayerID: seat.ID, Token: token, Name: seat.Name(), MatchID: m.ID, RecoveryCode: code})
	}
}

type playPage struct {
	Body templates.Part
	Seat *match.Seat
	// Changes counts the changes of seats that the page already shows.
	Changes int
	// InLobby and MayRename say what the foot of the page offers.
	InLobby, MayRename bool
}

// showPlay is the game page. Without a seat it is a spectator's.
func (s *Lobby) showPlay(c echo.Context) error {
	var page templates.Page
	err := s.readShown(c, func(v Visit) error {
		if token := roomToken(c, seatCookie, v.Game.Base().Room()); token != "" && v.Who().Seat != nil {
			v.Recovery = recoveryCode(token)
		}
		page = v.goLive(v.pages.Play(v))
		data := playPage{Body: page.Body, Changes: v.View.Head().SeatChanges.Count}
		if seat := v.Who().Seat; seat != nil {
			data.Seat = new(*seat) // The page is rendered after the match is unlocked.
			data.InLobby, data.MayRename = v.Game.Base().InLobby() == nil, v.Game.Base().CheckOwnName(seat) == nil
		}
		page.Title, page.Body = v.View.Head().Name, templates.Part{Name: "play", Data: data}
		if page.Scripts = append(page.Scripts, "lobby/seat.js"); page.Live.Scripted {
			page.Scripts = append(page.Scripts, "lobby/look.js")
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.Render(c, page)
}

// moveSeat hands a seat to a new token.
func (s *Lobby) moveSeat(c echo.Context, typed string, key *engine.Once) (result engine.Result) {
	var token string
	result.Err = s.guess(c, func() error {
		if err := ReadGame(s, c, func(game match.Game, _ domain.Viewer) error {
			token = newRoomToken(game.Base().Room())
			return nil
		}); err != nil {
			return err
		}
		cmd := room.Recover{Recovery: domain.KeyOf(domain.CleanCode(typed)), Keys: seatKeys(token)}
		result = s.Engine.Do(web.Context(c), engine.Request{To: Ref(c), Command: cmd, By: s.Viewer(c), Once: key, Answer: answerSeat(token)})
		if moved := seatMove(result); moved != nil {
			return s.followMove(c, Ref(c), moved.Player, cmd)
		}
		return result.Err
	})
	return result
}

func (s *Lobby) recoverSeat(c echo.Context) error {
	body, raw, err := web.ReadJSON[struct {
		Code string `json:"code"`
	}](c)
	if err != nil {
		return err
	}
	key, err := web.Once(c, domain.Viewer{}, raw)
	if err != nil {
		return err
	}
	return web.SendResult(c, s.moveSeat(c, body.Code, key))
}

type recoverForm struct {
	ID, Code, Key string
	Refusal       *domain.Refusal
}

func recoverPage(c echo.Context, code string) func(*domain.Refusal) templates.Page {
	return func(refusal *domain.Refusal) templates.Page {
		form := recoverForm{c.Param("id"), code, rand.Text(), refusal}
		return templates.Page{Title: web.Say(c, "seat.recoverHeading"), Body: templates.Part{Name: "recover", Data: form}}
	}
}

func (s *Lobby) recoverByForm(c echo.Context) error {
	form, err := web.ReadForm(c)
	if err != nil {
		return err
	}
	key, err := web.OnceWith(c, form.Get("key"), domain.Viewer{}, nil)
	if err != nil {
		return err
	}
	result := s.moveSeat(c, form.Get("code"), key)
	if result.Err != nil {
		return s.RenderRefused(c, result.Err, recoverPage(c, form.Get("code")))
	}
	return s.enterSeat(c, result.Reply)
}

// SeatHost gives the browser that made a match a seat in it. It may fail in
// silence: the control page then offers the seat again.
func (s *Lobby) SeatHost(c echo.Context, made Created, name string, form url.Values) {
	key, err := formKey(c, form, "seat")
	if err != nil {
		return
	}
	token := newRoomToken(made.ID)
	result := s.Engine.Do(web.Context(c), engine.Request{
		To: engine.ID(made.ID), Command: room.Join{Secret: made.Code, Name: name, Keys: seatKeys(token)},
		By: domain.Holder(made.Token), Once: key, Answer: answerSeat(token),
	})
	var seat seatReply
	if result.Err == nil && json.Unmarshal(result.Reply, &seat) == nil {
		s.setRoomCookie(c, seatCookie, seat.Token)
	}
}
