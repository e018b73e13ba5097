package http

import (
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/templates"
)

const (
	resetCookie = "parlor_reset"
	resetPath   = "/democracy/reset"
)

func (s *Server) resetRoutes() {
	s.echo.POST("/api/accounts/reset-link", func(c echo.Context) error {
		req, _, err := readJSON[struct {
			Username string `json:"username"`
		}](c)
		if err != nil {
			return err
		}
		link, err := s.issueReset(c, req.Username)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, link)
	})
	s.echo.POST("/api/accounts/reset", sendToken(s.resetPassword))
	s.echo.GET(resetPath, s.showReset)
	s.echo.POST(resetPath, s.resetFromForm)
}

type resetLink struct {
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expiresAt"`
}

func (s *Server) issueReset(c echo.Context, username string) (link resetLink, err error) {
	by, err := s.requireAdmin(c)
	if err != nil {
		return link, err
	}
	token := rand.Text()
	result := s.tell(c, accountsRef, by, accounts.IssueReset{Username: username, Key: domain.KeyOf(token)})
	if result.Err != nil {
		return link, result.Err
	}
	return resetLink{URL: s.base(c) + resetPath + "?token=" + token, ExpiresAt: result.Events[0].(*accounts.ResetIssued).ExpiresAt}, nil
}

type resetRequest struct {
	Token    string `json:"token"`
	Password string `json:"password"`
}

// resetting returns the account that a reset token is good for.
func (s *Server) resetting(c echo.Context, token string) (account accounts.Account, err error) {
	var good bool
	err = s.readAccounts(c, func(all *accounts.Game, now time.Time) { account, good = all.Resetting(domain.KeyOf(token), now) })
	if err == nil && !good {
		err = accounts.ErrResetSpent
	}
	return account, err
}

func (s *Server) resetPassword(c echo.Context, req resetRequest) (token string, err error) {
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
func (s *Server) resetForm(c echo.Context) (token string, page func(*domain.Refusal) templates.Page, err error) {
	if cookie, err := c.Cookie(resetCookie); err == nil {
		token = cookie.Value
	}
	account, err := s.resetting(c, token)
	if err != nil {
		return "", nil, err
	}
	frame, err := s.democracyFrame(c, "")
	return token, func(refusal *domain.Refusal) templates.Page {
		d := loginForm{democracyFrame: frame, Username: account.Username, MinPassword: minPasswordLength, Refusal: refusal}
		return democracyPage("New password", "account-reset", d)
	}, err
}

// showReset spends nothing, because chat previews open links too.
func (s *Server) showReset(c echo.Context) error {
	if token := linkToken(c); token != "" {
		if _, err := s.resetting(c, token); err != nil {
			return err
		}
		s.setCookie(c, resetCookie, token)
		return c.Redirect(http.StatusSeeOther, resetPath)
	}
	_, page, err := s.resetForm(c)
	if err != nil {
		return err
	}
	return s.render(c, page(nil))
}

func (s *Server) resetFromForm(c echo.Context) error {
	link, page, err := s.resetForm(c)
	if err != nil {
		return err
	}
	form, err := readForm(c)
	if err != nil {
		return err
	}
	token, err := s.resetPassword(c, resetRequest{Token: link, Password: form.Get("password")})
	if err != nil {
		return s.renderRefused(c, err, page)
	}
	s.setCookie(c, resetCookie, "")
	s.setCookie(c, accountCookie, token)
	return c.Redirect(http.StatusSeeOther, "/democracy")
}
