package democracy

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/http/internal/account"
	"parlor/http/internal/web"
	"parlor/templates"
)

const adminPath = basePath + "/admin"

// adminPage is the operator's page.
type adminPage struct {
	frame
	Made     madeLink
	Refusal  *domain.Refusal
	Webhooks templates.Part
	// Provider is the one whose people need no invitation, if any.
	Provider string
}

// Members counts both teams.
func (p adminPage) Members() int { return p.View.Teams[0].Members + p.View.Teams[1].Members }

// madeLink is a reset link, shown once.
type madeLink struct {
	Username string
	Link     account.ResetLink
}

func (p adminPage) page(refusal *domain.Refusal) templates.Page {
	p.Refusal = refusal
	shown := page("Run Democracy", "democracy-admin", p)
	shown.EnglishOnly = true
	return shown
}

func (s *server) forAdmin(show framedHandler) framedHandler {
	return func(c echo.Context, f frame) error {
		if !s.IsAdmin(c) {
			return account.RedirectToLogin(c, "/signin")
		}
		return show(c, f)
	}
}

func (s *server) adminPage(c echo.Context, f frame, made madeLink) adminPage {
	return adminPage{
		frame:    f,
		Made:     made,
		Webhooks: s.WebhookPanel(c, democracy.Alias, apiPath),
		Provider: s.accounts.OwnProvider().Title,
	}
}

func (s *server) showAdmin(c echo.Context, f frame) error {
	id := c.QueryParam("account")
	usernames, err := s.accounts.Usernames(c, []string{id})
	if err != nil {
		return err
	}
	p := s.adminPage(c, f, madeLink{Username: cmp.Or(usernames[id], c.QueryParam("username"))})
	s.TakeFlash(c, &p.Made)
	return s.Render(c, p.page(nil))
}

func (s *server) makeResetLink(c echo.Context, f frame) error {
	form, err := web.ReadForm(c)
	if err != nil {
		return err
	}
	made := madeLink{Username: form.Get("username")}
	made.Link, err = s.accounts.ResetLinkFor(c, made.Username)
	if err != nil {
		return s.RenderRefused(c, err, s.adminPage(c, f, made).page)
	}
	s.SetFlash(c, adminPath, made)
	return c.Redirect(http.StatusSeeOther, adminPath)
}
