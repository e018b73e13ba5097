package account

import (
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/http/internal/web"
	"parlor/templates"
)

const resetCookie = "parlor_reset"

func (s *Accounts) resetPath() string { return s.game.Path + "/reset" }

func (s *Accounts) resetRoutes() {
	s.Echo.POST("/api/accounts/reset-link", func(c echo.Context) error {
		req, _, err := web.ReadJSON[struct {
			Username string `json:"username"`
		}](c)
		if err != nil {
			return err
		}
		link, err := s.IssueReset(c, req.Username)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, link)
	})
	s.Echo.POST("/api/accounts/reset", sendToken(s.resetPassword))
	s.Echo.GET(s.resetPath(), s.showReset)
	s.Echo.POST(s.resetPath(), s.resetFromForm)
}

// ResetLink lets a member set a new password.
type ResetLink struct {
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// IssueReset makes a reset link, if the request is the operator's.
func (s *Accounts) IssueReset(c echo.Context, username string) (link ResetLink, err error) {
	by, err := s.RequireAdmin(c)
	if err != nil {
		return link, err
	}
	token := rand.Text()
	result := s.tell(c, by, accounts.IssueReset{Username: username, Key: domain.KeyOf(token)})
	if result.Err != nil {
		return link, result.Err
	}
	return ResetLink{URL: s.Base(c) + s.resetPath() + "?token=" + token, ExpiresAt: result.Events[0].(*accounts.ResetIssued).ExpiresAt}, nil
}

type resetRequest struct {
	Token    string `json:"token"`
	Password string `json:"password"`
}

// resetting returns the account that a reset token is good for.
func (s *Accounts) resetting(c echo.Context, token string) (account accounts.Account, err error) {
	var good bool
	err = s.Read(c, func(all *accounts.Game, now time.Time) { account, good = all.Resetting(domain.KeyOf(token), now) })
	if err == nil && !good {
		err = accounts.ErrResetSpent
	}
	return account, err
}

func (s *Accounts) resetPassword(c echo.Context, req resetRequest) (token string, err error) {
	link := strings.TrimSpace(req.Token)
	if _, err := s.resetting(c, link); err != nil {
		return "", err
	}
	hash, err := s.newPassword(c, "password", req.Password)
	if err != nil {
		return "", err
	}
	return s.enter(c, func(key domain.Key) domain.Command {
		return accounts.ResetPassword{Key: domain.KeyOf(link), PasswordHash: hash, Session: key}
	})
}

// resetForm returns the page for the reset token in a browser's cookie.
func (s *Accounts) resetForm(c echo.Context) (token string, page func(*domain.Refusal) templates.Page, err error) {
	if cookie, err := c.Cookie(resetCookie); err == nil {
		token = cookie.Value
	}
	account, err := s.resetting(c, token)
	if err != nil {
		return "", nil, err
	}
	form, err := s.framed(c, loginForm{Title: "New password", template: "account-reset", Username: account.Username})
	return token, form.page, err
}

// showReset spends nothing, because chat previews open links too.
func (s *Accounts) showReset(c echo.Context) error {
	if token := web.LinkToken(c); token != "" {
		if _, err := s.resetting(c, token); err != nil {
			return err
		}
		s.SetCookie(c, resetCookie, token)
		return c.Redirect(http.StatusSeeOther, s.resetPath())
	}
	_, page, err := s.resetForm(c)
	if err != nil {
		return err
	}
	return s.Render(c, page(nil))
}

func (s *Accounts) resetFromForm(c echo.Context) error {
	link, page, err := s.resetForm(c)
	if err != nil {
		return err
	}
	form, err := web.ReadForm(c)
	if err != nil {
		return err
	}
	token, err := s.resetPassword(c, resetRequest{Token: link, Password: form.Get("password")})
	if err != nil {
		return s.RenderRefused(c, err, page)
	}
	s.SetCookie(c, resetCookie, "")
	s.SetCookie(c, accountCookie, token)
	return c.Redirect(http.StatusSeeOther, s.game.Path)
}
