package http

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/templates"
)

func (s *Server) signInRoutes() {
	s.echo.GET("/signin", func(c echo.Context) error {
		if token := linkToken(c); token != "" {
			return s.signIn(c, token)
		}
		return s.render(c, signInPage(nil))
	})
	s.echo.POST("/signin", func(c echo.Context) error {
		form, err := readForm(c)
		if err != nil {
			return err
		}
		return s.signIn(c, strings.TrimSpace(form.Get("token")))
	})
	s.echo.POST("/signout", func(c echo.Context) error {
		s.setCookie(c, adminCookie, "")
		s.setCookie(c, hostingCookie, "")
		return c.Redirect(http.StatusSeeOther, "/")
	})
}

func signInPage(refusal *domain.Refusal) templates.Page {
	return templates.Page{Title: "Sign in", Body: templates.Part{Name: "signin", Data: refusal}}
}

// signIn trades the operator's token, or the one for hosting, for a cookie.
func (s *Server) signIn(c echo.Context, token string) error {
	switch v := domain.Holder(token); {
	case s.shows(c, v, s.AdminKey):
		s.setCookie(c, adminCookie, token)
		return c.Redirect(http.StatusSeeOther, "/admin")
	case s.shows(c, v, s.HostingKey):
		s.setCookie(c, hostingCookie, token)
		return c.Redirect(http.StatusSeeOther, "/#host")
	}
	return s.renderRefused(c, s.wrongToken(c, domain.Refuse(domain.Unauthorized, "that is not a token for this server")), signInPage)
}

// mayHost reports whether a request may create matches.
func (s *Server) mayHost(c echo.Context) bool {
	return s.HostingKey == "" || s.viewer(c).Admin || s.shows(c, domain.Holder(tokens(c, hostingCookie)...), s.HostingKey)
}
