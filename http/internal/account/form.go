package account

import (
	"context"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/http/internal/web"
	"parlor/templates"
)

// loginForm is the login, the sign-up or the reset form. They are plain forms,
// which password managers understand best.
type loginForm struct {
	Frame
	// Path is the game's.
	Path string
	// Title is a message's id, which framed words.
	Title    string
	template string
	// Query is carried between the forms, from its question mark on.
	Query string
	// New is set for signing up.
	New         bool
	Username    string
	MinPassword int
	MembersOnly bool
	// Token is that of the reset link, or the invitation's code. AskInvite shows a field for the latter.
	Token     string
	AskInvite bool
	// Buttons lead to the providers, and Visitor is whoever has come back from one.
	Buttons []Button
	Visitor *Visitor
	Refusal *domain.Refusal
}

// framed completes a form with the game's surroundings.
func (s *Accounts) framed(c echo.Context, form loginForm) (loginForm, error) {
	form.Title = web.Say(c, form.Title)
	form.Path = s.game.Path
	form.MinPassword = MinPasswordLength
	form.MembersOnly = s.game.MembersOnly
	if query := c.QueryParams().Encode(); query != "" {
		form.Query = "?" + query
	}
	form.Buttons = s.buttons(s.game.Path + "/continue" + form.Query)
	visitor, err := s.visitorOf(c)
	if err != nil {
		return loginForm{}, err
	}
	frame, err := s.game.Frame(c)
	if err != nil {
		return loginForm{}, err
	}
	form.Visitor = visitor
	form.Frame = frame
	return form, nil
}

func (f loginForm) page(refusal *domain.Refusal) templates.Page {
	f.Refusal = refusal
	f.AskInvite = f.AskInvite || refusal != nil && refusal.Field == "invite"
	return templates.Page{
		Title:   f.Title,
		Body:    templates.Part{Name: f.template, Data: f},
		Styles:  f.Styles,
		Scripts: []string{"account/login.js"},
	}
}

// RedirectToLogin sends a visitor to a form that then leads back to the page that they asked for.
func RedirectToLogin(c echo.Context, form string) error {
	return c.Redirect(http.StatusSeeOther, form+"?"+url.Values{"to": {c.Request().URL.RequestURI()}}.Encode())
}

var (
	blankLogin    = loginForm{Title: "account.logIn", template: "account-form"}
	blankSignUp   = loginForm{Title: "account.signUp", template: "account-form", New: true}
	blankContinue = loginForm{Title: "account.continue", template: "account-continue"}
)

func (s *Accounts) logInByForm(ctx context.Context, who caller, req signUpRequest) (token string, err error) {
	return s.service.logIn(ctx, who, req.login())
}

func (s *Accounts) logOutByForm(c echo.Context) error {
	if _, err := s.logOut(c); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, s.game.Path)
}

func (s *Accounts) showForm(blank loginForm) echo.HandlerFunc {
	return func(c echo.Context) error {
		f, err := s.framed(c, blank)
		if err != nil {
			return err
		}
		if f.Enrolled {
			return c.Redirect(http.StatusSeeOther, web.LocalPath(c.QueryParam("to"), f.Home))
		}
		if !f.New {
			return s.Render(c, f.page(nil))
		}
		return s.showNewcomer(c, f, accounts.Identity{})
	}
}

// showNewcomer shows a form that makes an account, and asks for an invitation if that is lacking.
func (s *Accounts) showNewcomer(c echo.Context, f loginForm, identity accounts.Identity) error {
	f.Token = s.invitationOf(c)
	_, err := s.service.admit(web.Context(c), s.callerOf(c), f.Token, identity)
	f.AskInvite = err != nil
	switch {
	case err != nil && f.Token != "":
		return s.RenderRefused(c, err, f.page)
	case f.Token != "":
		s.SetCookie(c, inviteCookie, f.Token)
	}
	return s.Render(c, f.page(nil))
}

// invitationOf is the code in a request's link, or in one that the browser opened earlier.
func (s *Accounts) invitationOf(c echo.Context) string {
	if !s.game.MembersOnly {
		return ""
	}
	if cookie, err := c.Cookie(inviteCookie); err == nil && c.QueryParam("invite") == "" {
		return cookie.Value
	}
	return inviteCode(c.QueryParam("invite"))
}

func (s *Accounts) answerForm(blank loginForm, enter opener[signUpRequest]) echo.HandlerFunc {
	return func(c echo.Context) error {
		f, err := s.framed(c, blank)
		if err != nil {
			return err
		}
		form, err := web.ReadForm(c)
		if err != nil {
			return err
		}
		f.Username = form.Get("username")
		f.Token = form.Get("invite")
		typed := signUpRequest{Username: f.Username, Password: form.Get("password"), Invite: f.Token}
		token, err := enter(web.Context(c), s.callerOf(c), typed)
		if err != nil {
			return s.RenderRefused(c, err, f.page)
		}
		s.SetCookie(c, accountCookie, token)
		if f.Token != "" {
			s.SetCookie(c, inviteCookie, "")
		}
		me, err := s.holder(c, domain.Holder(token))
		if err == nil && me != nil {
			f.Home = s.game.Welcome(c, me.ID)
		}
		return c.Redirect(http.StatusSeeOther, web.LocalPath(c.QueryParam("to"), f.Home))
	}
}
