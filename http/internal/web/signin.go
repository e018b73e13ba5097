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
			return s.signIn(c, token)
		}
		return s.Render(c, SignInPage(nil))
	})
	s.Echo.POST("/signin", func(c echo.Context) error {
		form, err := ReadForm(c)
		if err != nil {
			return err
		}
		return s.signIn(c, strings.TrimSpace(form.Get("token")))
	})
	s.Echo.POST("/signout", func(c echo.Context) error {
		s.SetCookie(c, AdminCookie, "")
		s.SetCookie(c, hostingCookie, "")
		return c.Redirect(http.StatusSeeOther, "/")
	})
}

// SignInPage asks for the operator's token.
func SignInPage(refusal *domain.Refusal) templates.Page {
	return templates.Page{Title: "Sign in", Body: templates.Part{Name: "signin", Data: refusal}}
}

// signIn trades the operator's token, or the one for hosting, for a cookie.
func (s *Site) signIn(c echo.Context, token string) error {
	switch v := domain.Holder(token); {
	case s.Shows(c, v, s.AdminKey):
		s.SetCookie(c, AdminCookie, token)
		return c.Redirect(http.StatusSeeOther, "/admin")
	case s.Shows(c, v, s.HostingKey):
		s.SetCookie(c, hostingCookie, token)
		return c.Redirect(http.StatusSeeOther, "/#host")
	}
	return s.RenderRefused(c, s.WrongToken(c, domain.Refuse(domain.Unauthorized, "that is not a token for this server")), SignInPage)
}

// MayHost reports whether a request may create matches.
func (s *Site) MayHost(c echo.Context) bool {
	return s.HostingKey == "" || s.IsAdmin(c) || s.Shows(c, domain.Holder(Tokens(c, hostingCookie)...), s.HostingKey)
}
