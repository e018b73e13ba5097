package web

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/templates"
)

// OperatorRoutes sign the operator and the hosts in and out.
func (s *Site) OperatorRoutes() []Route {
	return []Route{
		{Pattern: "GET /signin", Access: Anyone, Handler: Raw(s.signInByLink)},
		{Pattern: "POST /signin", Access: Anyone, Handler: Raw(s.signInByForm)},
		{Pattern: "POST /signout", Access: Anyone, Handler: Raw(s.signOut)},
	}
}

// signInByLink shows the form if the link has no token.
func (s *Site) signInByLink(c echo.Context) error {
	if token := LinkToken(c); token != "" {
		return s.signIn(c, token, c.QueryParam("to"))
	}
	return s.Render(c, SignInPage(c.QueryParam("to"))(nil))
}

func (s *Site) signInByForm(c echo.Context) error {
	form, err := ReadForm(c)
	if err != nil {
		return err
	}
	return s.signIn(c, strings.TrimSpace(form.Get("token")), form.Get("to"))
}

func (s *Site) signOut(c echo.Context) error {
	s.SetCookie(c, AdminCookie, "")
	s.SetCookie(c, hostingCookie, "")
	return c.Redirect(http.StatusSeeOther, "/")
}

// signIn trades the operator's token, or the one for hosting, for a cookie.
func (s *Site) signIn(c echo.Context, token, to string) error {
	v := domain.Holder(token)
	switch {
	case s.Shows(c, v, s.AdminKey.Load()):
		s.SetCookie(c, AdminCookie, token)
		return c.Redirect(http.StatusSeeOther, LocalPath(to, "/admin"))
	case s.Shows(c, v, s.HostingKey):
		s.SetCookie(c, hostingCookie, token)
		return c.Redirect(http.StatusSeeOther, LocalPath(to, "/#host"))
	}
	return s.RenderRefused(c, s.WrongToken(c, domain.Refuse(domain.Unauthorized, "api.badServerToken")), SignInPage(to))
}

// MayHost reports whether a request may create matches.
func (s *Site) MayHost(c echo.Context) bool {
	return s.HostingKey == "" || s.IsAdmin(c) || s.Shows(c, domain.Holder(Tokens(c, hostingCookie)...), s.HostingKey)
}

// refusedPage is a refusal, and the page that it kept a visitor from.
type refusedPage struct {
	Refusal *domain.Refusal
	To      string
}

// SignInPage asks for the operator's token, and then leads to a path.
func SignInPage(to string) func(*domain.Refusal) templates.Page {
	return func(refusal *domain.Refusal) templates.Page {
		return templates.Page{
			Title:       "Sign in",
			EnglishOnly: true,
			Body:        templates.Part{Name: "signin", Data: refusedPage{refusal, to}},
		}
	}
}
