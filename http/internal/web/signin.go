package web

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/templates"
)

func (s *Site) signInRoutes() {
	s.Echo.GET("/signin", func(c echo.Context) error {
		if token := LinkToken(c); token != "" {
			return s.signIn(c, token, c.QueryParam("to"))
		}
		return s.Render(c, SignInPage(c.QueryParam("to"))(nil))
	})
	s.Echo.POST("/signin", func(c echo.Context) error {
		form, err := ReadForm(c)
		if err != nil {
			return err
		}
		return s.signIn(c, strings.TrimSpace(form.Get("token")), form.Get("to"))
	})
	s.Echo.POST("/signout", func(c echo.Context) error {
		s.SetCookie(c, AdminCookie, "")
		s.SetCookie(c, hostingCookie, "")
		return c.Redirect(http.StatusSeeOther, "/")
	})
}

// signIn trades the operator's token, or the one for hosting, for a cookie.
func (s *Site) signIn(c echo.Context, token, to string) error {
	switch v := domain.Holder(token); {
	case s.Shows(c, v, s.AdminKey):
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
		return templates.Page{Title: "Sign in", EnglishOnly: true, Body: templates.Part{Name: "signin", Data: refusedPage{refusal, to}}}
	}
}
