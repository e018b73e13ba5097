package http

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/eventstore/engine"
	"parlor/templates"
)

func (s *Server) joinRoutes() {
	s.echo.GET("/player", s.enterCode)
	for _, path := range []string{"/join/:code", "/j/:room/:secret"} {
		s.echo.GET(path, s.showInvitation)
		s.echo.POST(path, s.join)
	}
}

// door is a link or a code, as a request gave it.
type door struct {
	ref    engine.Ref
	secret string
	// guessable marks a code, which is short enough to try at random.
	guessable bool
}

func codeDoor(typed string) door {
	code := domain.CleanCode(typed)
	return door{ref: engine.Alias(match.CodeAlias(code)), secret: code, guessable: true}
}

// doorOf ignores what chats and mailers glue to the end of a link.
func doorOf(c echo.Context) door {
	if code := c.Param("code"); code != "" {
		if plain, err := url.PathUnescape(code); err == nil {
			code = plain
		}
		code, _, _ = strings.Cut(code, "&")
		return codeDoor(strings.TrimRightFunc(code, unicode.IsPunct))
	}
	secret := strings.ToUpper(c.Param("secret"))
	if end := strings.IndexFunc(secret, func(r rune) bool { return !unicode.IsUpper(r) && !unicode.IsDigit(r) }); end >= 0 {
		secret = secret[:end]
	}
	return door{ref: engine.Alias(match.RoomAlias(strings.ToUpper(c.Param("room")))), secret: secret, guessable: len(secret) == match.CodeLength}
}

// guess runs an attempt at a short code, unless the address has got too many wrong.
func (s *Server) guess(c echo.Context, attempt func() error) error {
	if s.codeGuesses.blocked(s.address(c), s.Engine.Now()) {
		return domain.SlowDown(wrongCodeEvery, "too many wrong codes have come from your network; wait a moment, or use the link or QR code")
	}
	err := attempt()
	if domain.CodeOf(err) == domain.NotFound {
		s.codeGuesses.charge(s.address(c), s.Engine.Now())
	}
	return err
}

func (s *Server) knock(c echo.Context, d door, attempt func() error) (err error) {
	if d.guessable {
		err = s.guess(c, attempt)
	} else {
		err = attempt()
	}
	if errors.Is(err, engine.ErrNoStream) {
		return match.ErrNoSuchLink
	}
	return err
}

type codePage struct {
	Code    string
	Refusal *domain.Refusal
}

func (s *Server) enterCode(c echo.Context) error {
	typed := c.QueryParam("code")
	page := func(refusal *domain.Refusal) templates.Page {
		return templates.Page{Title: "Join a game", Body: templates.Part{Name: "code-page", Data: codePage{typed, refusal}}}
	}
	d := codeDoor(typed)
	if d.secret == "" {
		return s.render(c, page(nil))
	}
	if _, err := s.invitation(c, d); domain.CodeOf(err) == domain.NotFound || domain.CodeOf(err) == domain.TooMany {
		return s.renderRefused(c, err, page)
	}
	return c.Redirect(http.StatusSeeOther, "/join/"+url.PathEscape(d.secret))
}

type joinPage struct {
	match.Invitation
	Head match.Header
	Game string
	// Key makes a second press of the button find the first one's seat.
	Key     string
	Name    string
	Refusal *domain.Refusal
	// Closed is set if the door is shut, and Seated if the browser has a seat.
	Closed, Seated bool
}

func (p joinPage) with(refusal *domain.Refusal) templates.Page {
	p.Refusal = refusal
	return templates.Page{Title: "Join " + p.Head.Name, Body: templates.Part{Name: "join", Data: p}}
}

// invitation looks at a door without spending it.
func (s *Server) invitation(c echo.Context, d door) (page joinPage, err error) {
	err = s.knock(c, d, func() error {
		return s.readMatch(contextOf(c), d.ref, domain.Holder(tokens(c, seatCookie)...), func(v visit) (err error) {
			page = joinPage{Head: v.View.Head(), Game: v.hooks().title, Key: rand.Text(), Seated: v.who().Seat != nil}
			if page.Invitation, err = v.Game.Base().Invite(d.secret, v.Now); page.Seated {
				return nil
			}
			page.Closed = err != nil
			return err
		})
	})
	return page, err
}

func (s *Server) showInvitation(c echo.Context) error {
	page, err := s.invitation(c, doorOf(c))
	return s.answerInvitation(c, page, err)
}

func (s *Server) answerInvitation(c echo.Context, page joinPage, err error) error {
	switch {
	case page.Seated:
		return c.Redirect(http.StatusSeeOther, "/play/"+page.Head.ID)
	case err == nil:
		return s.render(c, page.with(nil))
	case page.Head.ID == "" || domain.CodeOf(err) == domain.NotFound:
		return err
	}
	return s.renderRefused(c, err, page.with)
}

func (s *Server) join(c echo.Context) error {
	raw, err := readBody(c, maxBodyBytes)
	if err != nil {
		return err
	}
	if strings.Contains(c.Request().Header.Get("Content-Type"), "form") && !bytes.HasPrefix(trimBody(raw), []byte("{")) {
		return s.joinByForm(c, raw)
	}
	var body struct {
		Name string `json:"name"`
	}
	if err := decodeJSON(raw, &body); err != nil {
		return err
	}
	key, err := once(c, domain.Holder(bearer(c)), raw)
	if err != nil {
		return err
	}
	return sendResult(c, s.takeSeat(c, doorOf(c), body.Name, key))
}

func (s *Server) joinByForm(c echo.Context, raw []byte) error {
	form, err := parseForm(raw)
	if err != nil {
		return err
	}
	// A shut door is tried all the same: this may be the repeat of the press that spent it.
	page, err := s.invitation(c, doorOf(c))
	if page.Seated || page.Head.ID == "" {
		return s.answerInvitation(c, page, err)
	}
	page.Name = form.Get("name")
	key, err := onceWith(c, form.Get("key"), domain.Viewer{}, nil)
	if err != nil {
		return err
	}
	result := s.takeSeat(c, doorOf(c), page.Name, key)
	if result.Err != nil {
		return s.answerInvitation(c, page, result.Err)
	}
	return s.sitDown(c, result.Reply)
}

// sitDown gives the browser the seat in a reply, and sends it to the game.
func (s *Server) sitDown(c echo.Context, reply []byte) error {
	var seat seatReply
	if err := json.Unmarshal(reply, &seat); err != nil {
		return err
	}
	s.setRoomCookie(c, seatCookie, seat.Token)
	return c.Redirect(http.StatusSeeOther, "/play/"+seat.MatchID)
}

func (s *Server) takeSeat(c echo.Context, d door, name string, key *engine.Once) (result engine.Result) {
	result.Err = s.knock(c, d, func() error {
		room := strings.ToUpper(c.Param("room"))
		if room == "" {
			if err := s.readMatch(contextOf(c), d.ref, domain.Viewer{}, func(v visit) error {
				room = v.Game.Base().Room()
				return nil
			}); err != nil {
				return err
			}
		}
		token := newRoomToken(room)
		result = s.Engine.Do(contextOf(c), engine.Request{
			To: d.ref, Command: match.Join{Secret: d.secret, Name: name, Keys: seatKeys(token)},
			By: s.viewer(c), Once: key, Answer: answerSeat(token),
		})
		return result.Err
	})
	return result
}
