package http

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/templates"
)

// loginForm is the login or the sign-up form. They are plain forms, which password
// managers understand best.
type loginForm struct {
	democracyFrame
	Title string
	// New is set for signing up.
	New      bool
	Username string
	// Shape is what a visitor picked before being asked to log in.
	Shape       domain.Shape
	MinPassword int
	Refusal     *domain.Refusal
}

func (d loginForm) page(refusal *domain.Refusal) templates.Page {
	d.Refusal, d.MinPassword = refusal, minPasswordLength
	return democracyPage(d.Title, "account-form", d)
}

func (d loginForm) onward() string {
	if d.Shape == "" {
		return "/democracy"
	}
	return "/democracy?shape=" + string(d.Shape)
}

func (s *Server) loginFormRoutes(path string, blank loginForm, enter func(echo.Context, loginRequest) (string, error)) {
	prepare := func(c echo.Context) (d loginForm, err error) {
		d = blank
		d.Shape = pickedShape(c)
		d.democracyFrame, err = s.democracyFrame(c, "")
		return d, err
	}
	s.echo.GET(path, func(c echo.Context) error {
		d, err := prepare(c)
		if err != nil {
			return err
		}
		if d.View.You != nil {
			return c.Redirect(http.StatusSeeOther, d.onward())
		}
		return s.render(c, d.page(nil))
	})
	s.echo.POST(path, func(c echo.Context) error {
		d, err := prepare(c)
		if err != nil {
			return err
		}
		form, err := readForm(c)
		if err != nil {
			return err
		}
		d.Username = form.Get("username")
		token, err := enter(c, loginRequest{Username: d.Username, Password: form.Get("password")})
		if err != nil {
			return s.renderRefused(c, err, d.page)
		}
		s.setCookie(c, accountCookie, token)
		return c.Redirect(http.StatusSeeOther, d.onward())
	})
}
