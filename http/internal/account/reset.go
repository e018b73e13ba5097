package account

import (
	"cmp"
	"crypto/rand"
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

const resetCookie = "parlor_reset"

func (s *Accounts) resetPath() string { return s.game.Path + "/reset" }

func (s *Accounts) issueReset(c echo.Context, req memberRequest) (ResetLink, error) {
	return s.ResetLinkFor(c, req.Username)
}

// ResetLink lets a member set a new password.
type ResetLink struct {
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// ResetLinkFor makes a reset link, if the request is the operator's.
func (s *Accounts) ResetLinkFor(c echo.Context, username string) (ResetLink, error) {
	by, err := s.RequireAdmin(c)
	if err != nil {
		return ResetLink{}, err
	}
	token := rand.Text()
	link := s.Base(c) + s.resetPath() + "?token=" + token
	request := engine.Request{
		To:      accountsRef,
		By:      by,
		Command: accounts.IssueReset{Username: username, Key: domain.KeyOf(token)},
	}
	return engine.Send(web.Context(c), s.Engine, request, func(_ *accounts.Game, events []domain.Event) ResetLink {
		return ResetLink{URL: link, ExpiresAt: events[0].(*accounts.ResetIssued).ExpiresAt}
	})
}

type resetRequest struct {
	Token    string `json:"token" jsonschema:"required"`
	Password string `json:"password" jsonschema:"required,minLength=8,maxLength=256"`
}

// resetForm carries its own token, because the browser may open another link before it is sent.
func (s *Accounts) resetForm(c echo.Context, token string) (loginForm, error) {
	account, err := s.service.resetting(web.Context(c), token)
	if err != nil {
		return loginForm{}, err
	}
	return s.framed(c, loginForm{
		Title:    "account.newPassword",
		template: "account-reset",
		Username: account.Username,
		Token:    token,
	})
}

// openedReset is the token of the link that the browser opened last.
func openedReset(c echo.Context) string {
	if cookie, err := c.Cookie(resetCookie); err == nil {
		return cookie.Value
	}
	return ""
}

// refuseReset answers a link that is of no more use. Its owner has most likely set a password with it.
func (s *Accounts) refuseReset(c echo.Context, err error) error {
	if !errors.Is(err, accounts.ErrResetSpent) {
		return err
	}
	return s.RenderRefused(c, err, func(refusal *domain.Refusal) templates.Page {
		form := loginForm{Path: s.game.Path, Refusal: refusal}
		return templates.Page{Title: web.Say(c, "error.gone"), Body: templates.Part{Name: "account-reset-spent", Data: form}}
	})
}

// showReset spends nothing, because chat previews open links too.
func (s *Accounts) showReset(c echo.Context) error {
	token := web.LinkToken(c)
	form, err := s.resetForm(c, cmp.Or(token, openedReset(c)))
	if err != nil {
		return s.refuseReset(c, err)
	}
	if token != "" {
		s.SetCookie(c, resetCookie, token)
		return c.Redirect(http.StatusSeeOther, s.resetPath())
	}
	return s.Render(c, form.page(nil))
}

func (s *Accounts) resetFromForm(c echo.Context) error {
	typed, err := web.ReadForm(c)
	if err != nil {
		return err
	}
	link := cmp.Or(typed.Get("token"), openedReset(c))
	token, refusal := s.service.resetPassword(web.Context(c), s.callerOf(c), resetRequest{Token: link, Password: typed.Get("password")})
	if refusal != nil {
		form, err := s.resetForm(c, link)
		if err != nil {
			return s.refuseReset(c, refusal)
		}
		return s.RenderRefused(c, refusal, form.page)
	}
	if link == openedReset(c) {
		s.SetCookie(c, resetCookie, "")
	}
	s.SetCookie(c, accountCookie, token)
	return c.Redirect(http.StatusSeeOther, s.game.Path)
}

type memberRequest struct {
	Username string `json:"username" jsonschema:"required"`
}
