package analyst

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/operator"
	"parlor/http/internal/web"
	"parlor/templates"
)

const (
	analystCookie = "parlor_analyst"
	// maxRedirectQuery keeps a redirect within the 4 KiB of headers that nginx takes by default.
	maxRedirectQuery = 3000
)

var errNotAnalyst = domain.Refuse(domain.Unauthorized, "api.analystTokenNeeded")

func (s *Area) checkAnalyst(c echo.Context, tokens ...string) error {
	keys := domain.Holder(tokens...).Keys
	valid, err := readOperator(c, s.Engine, func(g *operator.Game) bool { return g.IsAnalyst(keys) })
	if err != nil {
		return err
	}
	if !valid {
		return errNotAnalyst
	}
	return nil
}

// requireAnalyst refuses anyone but an analyst or the operator.
func (s *Area) requireAnalyst(c echo.Context) error {
	if s.IsAdmin(c) {
		return nil
	}
	return s.checkAnalyst(c, web.Tokens(c, analystCookie)...)
}

type analystSignIn struct {
	Refusal *domain.Refusal
	// Query is what the visitor came for, as the query part of a URL.
	Query string
}

// askForAnalystToken shows the form to sign in. With explain it says what was wrong with the token that was shown.
func (s *Area) askForAnalystToken(c echo.Context, err error, wanted url.Values, explain bool) error {
	wanted.Del("token")
	return s.RenderRefused(c, err, func(refusal *domain.Refusal) templates.Page {
		data := analystSignIn{Query: wanted.Encode()}
		if explain || refusal.Code != domain.Unauthorized {
			data.Refusal = refusal
		}
		return templates.Page{
			Title:       "Analyst sign-in",
			EnglishOnly: true,
			Body:        templates.Part{Name: "analyst-signin", Data: data},
		}
	})
}

// signInAnalyst trades a token for a cookie.
func (s *Area) signInAnalyst(c echo.Context, token string, wanted url.Values) error {
	cookie := analystCookie
	if s.Shows(c, domain.Holder(token), s.AdminKey.Load()) {
		cookie = web.AdminCookie
	} else if err := s.checkAnalyst(c, token); err != nil {
		if errors.Is(err, errNotAnalyst) {
			err = s.WrongToken(c, domain.Refuse(domain.Unauthorized, "api.badAnalystToken"))
		}
		return s.askForAnalystToken(c, err, wanted, true)
	}
	s.SetCookie(c, cookie, token)
	wanted.Del("token")
	// A link is always redirected, to take its token out of the address bar.
	if c.Request().Method == http.MethodPost && len(wanted.Encode()) > maxRedirectQuery {
		return s.answerQuery(c, wanted)
	}
	to := url.URL{Path: analystPath, RawQuery: wanted.Encode()}
	return c.Redirect(http.StatusSeeOther, to.String())
}

func (s *Area) signInAnalystByForm(c echo.Context) error {
	form, err := web.ReadForm(c)
	if err != nil {
		return err
	}
	token := form.Get("token")
	if _, inLink, ok := strings.Cut(token, "?token="); ok {
		token = inLink
	}
	wanted, _ := url.ParseQuery(form.Get("query")) // What cannot be read is left out.
	return s.signInAnalyst(c, strings.TrimSpace(token), wanted)
}

func (s *Area) signOut(c echo.Context) error {
	s.SetCookie(c, analystCookie, "")
	return c.Redirect(http.StatusSeeOther, analystPath)
}
