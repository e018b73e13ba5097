package http

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/eventstore/engine"
)

const accountCookie = "parlor_account"

var accountsRef = engine.ID(accounts.StreamID)

func (s *Server) accountRoutes() {
	s.echo.POST("/api/accounts", sendToken(s.signUp))
	s.echo.POST("/api/login", sendToken(s.logIn))
	s.echo.POST("/api/logout", func(c echo.Context) error { return sendResult(c, s.logOut(c)) })
	s.echo.GET("/api/account", s.withAccount(func(c echo.Context, me *accounts.Account) error { return c.JSON(http.StatusOK, me) }))
	s.echo.POST("/api/account/profile", s.withAccount(s.saveProfile))
	s.echo.POST("/api/account/password", s.withAccount(s.changePassword))
	s.echo.GET("/api/account/data", s.withAccount(s.downloadAccount))
	s.echo.POST("/api/account/delete", s.withAccount(s.deleteAccount))

	s.loginFormRoutes("/democracy/login", loginForm{Title: "Log in"}, s.logIn)
	s.loginFormRoutes("/democracy/signup", loginForm{Title: "Sign up", New: true}, s.signUp)
	s.echo.POST("/democracy/logout", func(c echo.Context) error {
		if err := s.logOut(c).Err; err != nil {
			return err
		}
		return c.Redirect(http.StatusSeeOther, "/democracy")
	})
	s.resetRoutes()
}

// session is the viewer who shows a request's account token, if it has one.
func session(c echo.Context) domain.Viewer { return domain.Holder(tokens(c, accountCookie)...) }

// account returns whose session a request shows, or nil.
func (s *Server) account(c echo.Context) (*accounts.Account, error) {
	v := session(c)
	if v.Anonymous() {
		return nil, nil //nolint:nilnil // Being signed out is no fault.
	}
	view, err := s.Engine.View(contextOf(c), accountsRef, v)
	if err != nil {
		return nil, err
	}
	return view.(accounts.View).You, nil
}

// signedIn is for the header, which a fault may as well leave saying Login.
func (s *Server) signedIn(c echo.Context) bool {
	me, _ := s.account(c)
	return me != nil
}

// withAccount refuses a request that shows no live session.
func (s *Server) withAccount(handle func(echo.Context, *accounts.Account) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		me, err := s.account(c)
		if err != nil {
			return err
		}
		if me == nil {
			return accounts.ErrSignedOut
		}
		return handle(c, me)
	}
}

func (s *Server) readAccounts(c echo.Context, read func(*accounts.Game, time.Time)) error {
	return s.Engine.Read(contextOf(c), accountsRef, func(game domain.Game, now time.Time) error {
		read(game.(*accounts.Game), now)
		return nil
	})
}

// tell runs a command even if its sender has gone, because several of these
// are one step of two.
func (s *Server) tell(c echo.Context, to engine.Ref, by domain.Viewer, cmd domain.Command) engine.Result {
	return s.Engine.Do(context.WithoutCancel(contextOf(c)), engine.Request{To: to, By: by, Command: cmd})
}

type loginRequest struct {
	Username string `json:"username"`
	Password string `json:"password"`
}

// sendToken is the handler of a POST whose body is a B, and which opens a session.
func sendToken[B any](enter func(echo.Context, B) (token string, err error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		body, _, err := readJSON[B](c)
		if err != nil {
			return err
		}
		token, err := enter(c, body)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, map[string]string{"token": token})
	}
}

// enter sends a command that opens a session, and sees that the account is on a
// team. Doing so at every login repairs a sign-up that was cut short.
func (s *Server) enter(c echo.Context, build func(session domain.Key) domain.Command) (token string, err error) {
	token = rand.Text()
	result := s.tell(c, accountsRef, domain.Viewer{}, build(domain.KeyOf(token)))
	if result.Err != nil {
		return "", result.Err
	}
	opened := result.Events[len(result.Events)-1].(*accounts.SessionOpened)
	return token, s.tell(c, seasonRef, domain.Viewer{Account: opened.Account}, democracy.Enrol{}).Err
}

func (s *Server) logIn(c echo.Context, req loginRequest) (token string, err error) {
	switch {
	case req.Username == "":
		return "", domain.BadField("username", "is empty")
	case req.Password == "":
		return "", domain.BadField("password", "is empty")
	}
	checked, err := s.checkPassword(c, req.Username, req.Password)
	if err != nil {
		return "", err
	}
	return s.enter(c, func(key domain.Key) domain.Command { return accounts.LogIn{Checked: checked, Session: key} })
}

// signUp takes the very same username and password again as a repeat, so that
// a client whose answer was lost still gets its token.
func (s *Server) signUp(c echo.Context, req loginRequest) (token string, err error) {
	if req.Username, err = domain.CleanName("username", req.Username); err != nil {
		return "", err
	}
	if err := checkNewPassword("password", req.Password); err != nil {
		return "", err
	}
	holder, err := s.accountNamed(c, req.Username)
	if err != nil {
		return "", err
	}
	if holder == nil {
		if token, err = s.createAccount(c, req); !errors.Is(err, accounts.ErrNameTaken) {
			return token, err
		}
		if holder, err = s.accountNamed(c, req.Username); err != nil {
			return "", err
		}
	}
	if holder == nil || holder.Username != req.Username {
		return "", accounts.ErrNameTaken
	}
	token, err = s.logIn(c, req)
	if code := domain.CodeOf(err); code == domain.Unauthorized || code == domain.TooMany {
		return "", accounts.ErrNameTaken
	}
	return token, err
}

func (s *Server) accountNamed(c echo.Context, username string) (named *accounts.Account, err error) {
	err = s.readAccounts(c, func(all *accounts.Game, now time.Time) {
		found, _ := all.Credentials(username)
		named = all.View(domain.Viewer{Account: found.Account}, now).(accounts.View).You
	})
	return named, err
}

func (s *Server) createAccount(c echo.Context, req loginRequest) (token string, err error) {
	if !s.doorman.joins.charge(s.address(c), s.Engine.Now()) {
		return "", domain.SlowDown(signUpEvery, "too many accounts have been made from your address; wait a moment")
	}
	hash, err := s.newPassword(c, "password", req.Password)
	if err != nil {
		return "", err
	}
	return s.enter(c, func(key domain.Key) domain.Command {
		return accounts.SignUp{Username: req.Username, PasswordHash: hash, Session: key}
	})
}

func (s *Server) logOut(c echo.Context) engine.Result {
	result := s.tell(c, accountsRef, session(c), accounts.LogOut{})
	if result.Err == nil {
		s.setCookie(c, accountCookie, "")
	}
	return result
}
