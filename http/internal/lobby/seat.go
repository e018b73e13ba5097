package lobby

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"net/url"
	"slices"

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

// answerSeat replies with the seat that a token has just been given. It leads to the
// wanted match if the person was in that one, and otherwise to the latest.
func answerSeat(token, wanted string) func(domain.Aggregate, []domain.Event) []byte {
	holder := domain.Holder(token)
	code := recoveryCode(token)
	return func(game domain.Aggregate, _ []domain.Event) []byte {
		m := baseOf(game)
		who := m.Identify(holder)
		reply := seatReply{PlayerID: who.Person.ID, Token: token, Name: who.Person.Name(), MatchID: m.ID, RecoveryCode: code}
		if reply.Name == "" && who.Seat != nil {
			reply.Name = who.Seat.Name()
		}
		if wanted != "" && slices.Contains(m.Room.MatchesOf(who.Person), wanted) {
			reply.MatchID = wanted
		}
		return web.Encode(reply)
	}
}

type playPage struct {
	ID   string
	Body templates.Part
	// Seat is nil for a spectator.
	Seat *seatState
}

// seatState is what seat.js needs to know of the viewer. Someone who was removed has
// one too, so that their page hears when they are back.
type seatState struct {
	Mark int
	// Changes counts the changes of seats that the page already shows.
	Changes int
	Removed bool
	// Late offers the recovery form, for someone who meant to get at a seat that they had.
	Late bool
	// InLobby and MayRename say what the foot of the page offers.
	InLobby   bool
	MayRename bool
}

func seatStateOf(v Visit) *seatState {
	m := v.Game.Base()
	who := v.Who()
	if who.Person == nil || who.Seat == nil && who.Person.Status() == room.Left {
		return nil
	}
	return &seatState{
		Mark:      match.SeatHash(who.Person.ID),
		Changes:   v.View.Head().SeatChanges.Count,
		Removed:   who.Seat == nil || who.Seat.Removed || who.Person.Status() != room.In,
		Late:      who.Seat != nil && who.Seat.Late && !who.Seat.Returned && !who.Seat.Removed && m.Successor() == "",
		InLobby:   m.InLobby() == nil,
		MayRename: m.Room.CheckOwnName(who.Person) == nil,
	}
}

// showPlay is the game page. Without a seat it is a spectator's.
func (s *Lobby) showPlay(c echo.Context) error {
	var page templates.Page
	err := s.readShown(c, func(v Visit) error {
		seat := seatStateOf(v)
		if token := roomToken(c, seatCookie, v.Game.Base().Room.ID()); token != "" && seat != nil {
			v.Recovery = recoveryCode(token)
		}
		page = v.goLive(v.pages.Play(v))
		page.Title = v.View.Head().Name
		page.Body = templates.Part{Name: "play", Data: playPage{ID: v.Game.Base().ID, Body: page.Body, Seat: seat}}
		page.Scripts = append(page.Scripts, "lobby/seat.js")
		if page.Live.Scripted {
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
func (s *Lobby) moveSeat(c echo.Context, typed string, key *engine.Once) engine.Result {
	var result engine.Result
	err := s.guess(c, func() error {
		token, err := s.newToken(c, roomRef(c))
		if err != nil {
			return err
		}
		id := c.Param("id")
		result = s.Engine.Do(web.Context(c), engine.Request{
			To:      roomRef(c),
			Command: room.Recover{Recovery: domain.KeyOf(domain.CleanCode(typed)), Keys: seatKeys(token), Match: id},
			By:      s.Viewer(c),
			Once:    key,
			Answer:  answerSeat(token, id),
		})
		return result.Err
	})
	result.Err = err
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
		To: engine.Latest(made.ID), Command: room.Join{Secret: made.Code, Name: name, Keys: seatKeys(token)},
		By: domain.Holder(made.Token), Once: key, Answer: answerSeat(token, ""),
	})
	var seat seatReply
	if result.Err == nil && json.Unmarshal(result.Reply, &seat) == nil {
		s.setRoomCookie(c, seatCookie, seat.Token)
	}
}
