// Package analyst is the analysts' page and API, and the tokens that open them.
package analyst

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/operator"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
	"parlor/projections/analyst"
	"parlor/templates"
)

const (
	analystCookie = "parlor_analyst"
	analystPath   = "/analyst"
	// maxRedirectQuery keeps a redirect within the 4 KiB of headers that nginx takes by default.
	maxRedirectQuery = 3000
)

var (
	operatorRef   = engine.OrNew(operator.Kind, operator.StreamID)
	errNotAnalyst = domain.Refuse(domain.Unauthorized, "api.analystTokenNeeded")
)

// Area is the analysts' part of the site.
type Area struct {
	*web.Site
	games web.Games
	desk  *analyst.Desk
}

// New reads the site's statistics.
func New(site *web.Site, games web.Games) *Area {
	return &Area{Site: site, games: games, desk: analyst.NewDesk(site.Stats, site.Log)}
}

// readOperator returns what a function makes of the operator's stream, which is empty until a token is stored.
func readOperator[T any](c echo.Context, e *engine.Engine, read func(*operator.Game) T) (T, error) {
	value, err := engine.Read(web.Context(c), e, operatorRef, func(g *operator.Game, _ time.Time) (T, error) {
		return read(g), nil
	})
	if errors.Is(err, engine.ErrNoStream) {
		return read(&operator.Game{}), nil
	}
	return value, err
}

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
	return c.Redirect(http.StatusSeeOther, (&url.URL{Path: analystPath, RawQuery: wanted.Encode()}).String())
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
