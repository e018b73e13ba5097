package lobby

import (
	"crypto/rand"
	"crypto/sha256"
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

func (s *Lobby) seatRoutes() []web.Route {
	return []web.Route{
		{Pattern: "GET /play/:id", Access: web.Anyone, Handler: web.Page(s.showPlay)},
		{Pattern: "GET /recover/:id", Access: web.Anyone, Handler: web.Page(showRecover)},
		{Pattern: "POST /recover/:id", Access: web.Anyone, Handler: web.Raw(s.recoverByForm)},
		{
			Pattern: "POST " + MatchPath + "/recover",
			Access:  web.Anyone,
			Summary: "Moves a seat to a new token, given its recovery code",
			Description: "It moves in every match of the room. The reply's matchId is the one in the path if the person was in it, and " +
				"otherwise the latest.",
			Params:  web.RoomID,
			Handler: web.KeyedCommand(s.recoverSeat),
		},
		{
			Pattern: "POST " + MatchPath + "/leave",
			Access:  web.Player,
			Summary: "Gives up the caller's seat; in the lobby their link gets its use back",
			Params:  web.RoomID,
			Handler: s.SendPlain(room.Leave{}),
		},
	}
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
	_            struct{} `schema:"Seat"`
	PlayerID     string   `json:"playerId"`
	Token        string   `json:"token"`
	Name         string   `json:"name"`
	MatchID      string   `json:"matchId"`
	RecoveryCode string   `json:"recoveryCode"`
}

// answerSeat replies with the seat that a token has just been given. It leads to the
// wanted match if the person was in that one, and otherwise to the latest.
func answerSeat(drawn newToken, wanted string) func(match.Game, []domain.Event) seatReply {
	return func(game match.Game, _ []domain.Event) seatReply {
		m := game.Base()
		token := drawn.in(m.Room.ID())
		who := m.Identify(domain.Holder(token))
		reply := seatReply{PlayerID: who.Person.ID, Token: token, Name: who.Person.Name(), MatchID: m.ID, RecoveryCode: recoveryCode(token)}
		if reply.Name == "" && who.Seat != nil {
			reply.Name = who.Seat.Name()
		}
		if wanted != "" && slices.Contains(m.Room.MatchesOf(who.Person), wanted) {
			reply.MatchID = wanted
		}
		return reply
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
	// Starts offers Start to a host who plays, who would otherwise wait for the host.
	Starts bool
	// Early makes that Start ask first, until the page has heard from the stream.
	Early bool
}

// EarlyMs is how long before the planned time that Start asks first.
func (seatState) EarlyMs() int64 { return earlyStart.Milliseconds() }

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
		Late:      who.Seat != nil && who.Seat.Late && who.Seat.Comeback == 0 && !who.Seat.Removed && m.Successor() == "",
		InLobby:   m.CheckInLobby() == nil,
		Starts:    who.Host && v.pages.PlayToo,
		Early:     v.Early(),
		MayRename: m.Room.CheckOwnName(who.Person) == nil,
	}
}

// gamePage is the game's own part of a player's page, with the scripts that all games share.
func gamePage(v Visit) templates.Page {
	page := v.pages.Play(v)
	page.Scripts = append(page.Scripts, "lobby/seat.js", "lobby/here.js")
	if page.Live.Scripted {
		page.Scripts = append(page.Scripts, "lobby/look.js")
	}
	return page
}

// showPlay is the game page. Without a seat it is a spectator's.
func (s *Lobby) showPlay(c echo.Context) (templates.Page, error) {
	return readShown(s, c, func(v Visit) (templates.Page, error) {
		seat := seatStateOf(v)
		if token := roomToken(c, seatCookie, v.Game.Base().Room.ID()); token != "" && seat != nil {
			v.Recovery = recoveryCode(token)
		}
		page := v.goLive(gamePage(v))
		page.Title = v.View.Head().Name
		page.Abuse = s.AbuseURL(c, v.Game.Base().ID)
		page.Body = templates.Part{Name: "play", Data: playPage{ID: v.Game.Base().ID, Body: page.Body, Seat: seat}}
		return page, nil
	})
}

// moveSeat hands a seat to a new token.
func (s *Lobby) moveSeat(c echo.Context, typed string, key *engine.IdempotencyKey) (seatReply, error) {
	return guess(s, c, s.guesses.codes, func() (seatReply, error) {
		id := c.Param("id")
		token := drawToken()
		cmd := token.command(func(token string) domain.Command {
			return room.Recover{Recovery: domain.KeyOf(domain.CleanCode(typed)), Keys: seatKeys(token), Match: id}
		})
		request := engine.Request{To: roomRef(c), Command: cmd, By: s.Viewer(c), IdempotencyKey: key}
		return engine.Send(web.Context(c), s.Engine, request, answerSeat(token, id))
	})
}

type recoverBody struct {
	Code string `json:"code" jsonschema:"required"`
}

func (s *Lobby) recoverSeat(c echo.Context, body recoverBody, raw []byte) (seatReply, error) {
	key, err := web.IdempotencyKey(c, domain.Viewer{}, raw)
	if err != nil {
		return seatReply{}, err
	}
	return s.moveSeat(c, body.Code, key)
}

type recoverForm struct {
	ID      string
	Code    string
	Key     string
	Refusal *domain.Refusal
}

func recoverPage(c echo.Context, code string) func(*domain.Refusal) templates.Page {
	return func(refusal *domain.Refusal) templates.Page {
		form := recoverForm{ID: c.Param("id"), Code: code, Key: rand.Text(), Refusal: refusal}
		return templates.Page{Title: web.Say(c, "seat.recoverHeading"), Body: templates.Part{Name: "recover", Data: form}}
	}
}

func showRecover(c echo.Context) (templates.Page, error) { return recoverPage(c, "")(nil), nil }

func (s *Lobby) recoverByForm(c echo.Context) error {
	form, err := web.ReadForm(c)
	if err != nil {
		return err
	}
	key, err := web.IdempotencyKeyFrom(c, form.Get("key"), domain.Viewer{}, nil)
	if err != nil {
		return err
	}
	seat, err := s.moveSeat(c, form.Get("code"), key)
	if err != nil {
		return s.RenderRefused(c, err, recoverPage(c, form.Get("code")))
	}
	return s.enterSeat(c, seat)
}

// SeatHost gives the browser that made a match a seat in it. It may fail in
// silence: the control page then offers the seat again.
func (s *Matches) SeatHost(c echo.Context, made Created, name string, form url.Values) {
	key, err := formKey(c, form, "seat")
	if err != nil {
		return
	}
	token := drawToken()
	request := engine.Request{
		To:             engine.Latest(made.ID),
		Command:        room.Join{Secret: made.Code, Name: name, Keys: seatKeys(token.in(made.ID))},
		By:             domain.Holder(made.Token),
		IdempotencyKey: key,
	}
	seat, err := engine.Send(web.Context(c), s.Engine, request, answerSeat(token, ""))
	if err != nil {
		return
	}
	s.setRoomCookie(c, seatCookie, seat.Token)
}
