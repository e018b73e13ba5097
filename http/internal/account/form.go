package account

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/http/internal/web"
	"parlor/templates"
)

// loginForm is the login, the sign-up or the reset form. They are plain forms,
// which password managers understand best.
type loginForm struct {
	Frame
	// Path is the game's.
	Path            string
	Title, template string
	// New is set for signing up.
	New         bool
	Username    string
	MinPassword int
	Refusal     *domain.Refusal
}

// framed completes a form with the game's surroundings.
func (s *Accounts) framed(c echo.Context, form loginForm) (_ loginForm, err error) {
	form.Path, form.MinPassword = s.game.Path, MinPasswordLength
	form.Frame, err = s.game.Frame(c)
	return form, err
}

func (f loginForm) page(refusal *domain.Refusal) templates.Page {
	f.Refusal = refusal
	return templates.Page{Title: f.Title, Body: templates.Part{Name: f.template, Data: f}, Styles: f.Styles}
}

func (s *Accounts) loginFormRoutes(path string, blank loginForm, enter func(echo.Context, loginRequest) (string, error)) {
	blank.template = "account-form"
	s.Echo.GET(path, func(c echo.Context) error {
		f, err := s.framed(c, blank)
		if err != nil {
			return err
		}
		if f.Enrolled {
			return c.Redirect(http.StatusSeeOther, f.Path+f.Query)
		}
		return s.Render(c, f.page(nil))
	})
	s.Echo.POST(path, func(c echo.Context) error {
		f, err := s.framed(c, blank)
		if err != nil {
			return err
		}
		form, err := web.ReadForm(c)
		if err != nil {
			return err
		}
		f.Username = form.Get("username")
		token, err := enter(c, loginRequest{Username: f.Username, Password: form.Get("password")})
		if err != nil {
			return s.RenderRefused(c, err, f.page)
		}
		s.SetCookie(c, accountCookie, token)
		return c.Redirect(http.StatusSeeOther, f.Path+f.Query)
	})
}
