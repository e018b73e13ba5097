// Package account is the routes and pages of members' accounts: signing up,
// logging in, the profile and passwords. It knows no game.
package account

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
	"parlor/templates"
)

const accountCookie = "parlor_account"

var accountsRef = engine.ID(accounts.StreamID)

// Game is what accounts need from the game that they are for.
type Game struct {
	// Title is the game's name in English.
	Title string
	// Path is the game's first page. The accounts' pages are below it.
	Path string
	// MembersOnly says that joining needs an invitation.
	MembersOnly bool
	// Enrol and Leave put an account into the game and take it out. Both are safe to repeat.
	Enrol func(ctx context.Context, account string) error
	Leave func(ctx context.Context, account string) error
	// Frame is the game's surroundings for a page of the accounts.
	Frame func(echo.Context) (Frame, error)
	// Welcome does what a visitor was about to do when they were sent to log in,
	// which the form's query says. It returns the page to go on to.
	Welcome func(c echo.Context, account string) (path string)
}

// Frame makes a page of the accounts look like one of the game's.
type Frame struct {
	Nav    templates.Part
	Styles []string
	// Icon heads the form, and Note says what follows it.
	Icon string
	Note templates.Part
	// Home is the game's page for a visitor who is logged in already.
	Home string
	// Enrolled says that the visitor is logged in and in the game.
	Enrolled bool
}

// Accounts serves the members of one game.
type Accounts struct {
	*web.Site
	game    Game
	service *service
}

// New keeps the accounts for a game.
func New(site *web.Site, game Game) *Accounts {
	s := &Accounts{Site: site, game: game}
	s.service = &service{
		engine:         site.Engine,
		log:            site.Log,
		game:           game,
		limits:         newLoginLimits(),
		ownIssuer:      s.OwnProvider().Issuer,
		cleanUsernames: site.CleanUsernames,
	}
	return s
}

func (s *Accounts) callerOf(c echo.Context) caller {
	identity, _, _ := s.identityOf(c)
	return caller{
		address:  s.Address(c),
		language: web.Language(c).Tag,
		admin:    s.IsAdmin(c),
		session:  session(c),
		identity: identity,
	}
}

// session is the viewer who shows a request's account token, if it has one.
func session(c echo.Context) domain.Viewer { return domain.Holder(web.Tokens(c, accountCookie)...) }

// Current returns whose session a request shows, or nil.
func (s *Accounts) Current(c echo.Context) (*accounts.Account, error) { return s.holder(c, session(c)) }

func (s *Accounts) holder(c echo.Context, v domain.Viewer) (*accounts.Account, error) {
	if v.Anonymous() {
		return nil, nil //nolint:nilnil // Being signed out is no fault.
	}
	view, err := engine.View[accounts.View](web.Context(c), s.Engine, accountsRef, v)
	if err != nil {
		return nil, err
	}
	return view.You, nil
}

// Link is the header's way to the profile, or to logging in.
func (s *Accounts) Link(c echo.Context) templates.Link {
	me, err := s.Current(c)
	if err != nil || me == nil {
		return templates.Link{Path: s.game.Path + "/login", Label: "site.login", Account: new(string)}
	}
	return templates.Link{Path: s.game.Path + "/profile", Label: "site.profile", Account: &me.ID}
}

// meKey is where RequireSession leaves the account for the handler.
const meKey = "account.me"

// RequireSession is the guard that refuses a request without a live session.
func (s *Accounts) RequireSession(c echo.Context) error {
	me, err := s.Current(c)
	if err != nil {
		return err
	}
	if me == nil {
		return accounts.ErrSignedOut
	}
	c.Set(meKey, me)
	return nil
}

// Me is the account of a request that has passed RequireSession.
func Me(c echo.Context) *accounts.Account { return c.Get(meKey).(*accounts.Account) }

// OrLogin is RequireSession for an address that a browser may open, which it sends to log in.
func (s *Accounts) OrLogin(handle echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := s.RequireSession(c)
		if errors.Is(err, accounts.ErrSignedOut) && followsLink(c) {
			return c.Redirect(http.StatusSeeOther, s.game.Path+"/login?to="+s.game.Path+"/profile")
		}
		if err != nil {
			return err
		}
		return handle(c)
	}
}

func sendAccount(c echo.Context) error { return c.JSON(http.StatusOK, Me(c)) }

// followsLink tells a browser that opens an address, as for a download, from a script.
func followsLink(c echo.Context) bool {
	r := c.Request()
	return r.Method == http.MethodGet && web.Bearer(c) == "" && r.Header.Get("Upgrade-Insecure-Requests") != ""
}

// Renew extends the cookie of a browser that is logged in.
func (s *Accounts) Renew(c echo.Context) {
	if cookie, err := c.Cookie(accountCookie); err == nil {
		s.SetCookie(c, accountCookie, cookie.Value)
	}
}

// read returns what a function makes of the accounts, under the rules of engine.Read.
func read[T any](ctx context.Context, e *engine.Engine, get func(*accounts.Game) T) (T, error) {
	return engine.Read(ctx, e, accountsRef, func(all *accounts.Game, _ time.Time) (T, error) {
		return get(all), nil
	})
}

// Usernames maps account ids to their usernames. That of a deleted account is empty.
func (s *Accounts) Usernames(c echo.Context, ids []string) (map[string]string, error) {
	return read(web.Context(c), s.Engine, func(all *accounts.Game) map[string]string {
		names := make(map[string]string, len(ids))
		for _, id := range ids {
			names[id] = all.Username(id)
		}
		return names
	})
}

type loginRequest struct {
	Username string `json:"username"`
	Password string `json:"password"`
}

type sessionReply struct {
	Token string `json:"token" jsonschema:"required"`
}

// opener is a step of the service that opens a session.
type opener[B any] func(context.Context, caller, B) (token string, err error)

// sessionCommand is the handler of a POST that opens a session.
func sessionCommand[B any](s *Accounts, open opener[B]) web.Handler {
	return web.Command(func(c echo.Context, body B) (sessionReply, error) {
		token, err := open(web.Context(c), s.callerOf(c), body)
		if err != nil {
			return sessionReply{}, err
		}
		return sessionReply{Token: token}, nil
	})
}

func (s *Accounts) logOut(c echo.Context) (web.Done, error) {
	if err := s.service.send(web.Context(c), session(c), accounts.LogOut{}); err != nil {
		return web.Done{}, err
	}
	s.SetCookie(c, accountCookie, "")
	s.forgetIdentity(c)
	return web.Done{}, nil
}
