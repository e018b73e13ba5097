package analyst

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/operator"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
	"parlor/templates"
)

const tokensPath = "/admin/analysts"

func (s *server) analystTokenRoutes() {
	s.Echo.GET("/api/analysts", s.listAnalysts)
	s.Echo.POST("/api/analysts", s.issueAnalyst)
	s.Echo.POST("/api/analysts/:id/revoke", s.revokeAnalyst)
	s.Echo.GET(tokensPath, func(c echo.Context) error { return s.showAnalysts(c, analystsPage{}, nil) })
	s.Echo.POST(tokensPath, s.issueAnalystByForm)
}

type issuedToken struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	Token string `json:"token"`
	// URL signs a browser in.
	URL string `json:"url"`
}

func (s *server) issueToken(c echo.Context, label, idempotencyKey string) (issuedToken, error) {
	by := domain.Viewer{Admin: true}
	once, err := web.OnceWith(c, idempotencyKey, by, []byte(label))
	if err != nil {
		return issuedToken{}, err
	}
	token := rand.Text()
	link := s.Base(c) + analystPath + "?token=" + token
	cmd := operator.IssueAnalystToken{Label: label, Key: domain.KeyOf(token)}
	request := engine.Request{To: operatorRef, By: by, Once: once, Command: cmd}
	return engine.Send(web.Context(c), s.Engine, request, func(_ *operator.Game, events []domain.Event) issuedToken {
		issued := events[0].(*operator.AnalystTokenIssued)
		return issuedToken{ID: issued.ID, Label: issued.Label, Token: token, URL: link}
	})
}

func (s *server) issueAnalyst(c echo.Context) error {
	if _, err := s.RequireAdmin(c); err != nil {
		return err
	}
	body, _, err := web.ReadJSON[struct {
		Label string `json:"label"`
	}](c)
	if err != nil {
		return err
	}
	issued, err := s.issueToken(c, body.Label, c.Request().Header.Get("Idempotency-Key"))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, issued)
}

func (s *server) revokeAnalyst(c echo.Context) error {
	by, err := s.RequireAdmin(c)
	if err != nil {
		return err
	}
	cmd := operator.RevokeAnalystToken{ID: strings.ToUpper(c.Param("id"))}
	return web.SendResult(c, s.Engine.Do(web.Context(c), engine.Request{To: operatorRef, By: by, Command: cmd}))
}

func (s *server) analysts(c echo.Context) (operator.View, error) {
	by, err := s.RequireAdmin(c)
	if err != nil {
		return operator.View{}, err
	}
	return readOperator(c, s.Engine, func(g *operator.Game) operator.View { return g.View(by, s.Engine.Now()).(operator.View) })
}

func (s *server) listAnalysts(c echo.Context) error {
	view, err := s.analysts(c)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, view)
}

type analystsPage struct {
	// Analysts are newest first.
	Analysts []operator.Analyst
	Issued   *issuedToken
	// Key makes a second press show the same token, and not issue another.
	Key     string
	Label   string
	Refusal *domain.Refusal
}

func (s *server) showAnalysts(c echo.Context, data analystsPage, refused error) error {
	view, err := s.analysts(c)
	if domain.CodeOf(err) == domain.Unauthorized {
		return s.RenderRefused(c, err, web.SignInPage(c.Path()))
	}
	if err != nil {
		return err
	}
	slices.Reverse(view.Analysts)
	var issued issuedToken
	if s.TakeFlash(c, &issued) && slices.ContainsFunc(view.Analysts, func(a operator.Analyst) bool { return a.ID == issued.ID }) {
		data.Issued = &issued
	}
	data.Analysts = view.Analysts
	data.Key = rand.Text()
	build := func(refusal *domain.Refusal) templates.Page {
		data.Refusal = refusal
		return templates.Page{
			Title:       "Analysts",
			EnglishOnly: true,
			Body:        templates.Part{Name: "analyst-tokens", Data: data},
			Styles:      []string{"analyst/analyst.css"},
		}
	}
	if refused != nil {
		return s.RenderRefused(c, refused, build)
	}
	return s.Render(c, build(nil))
}

func (s *server) issueAnalystByForm(c echo.Context) error {
	if _, err := s.RequireAdmin(c); err != nil {
		return s.RenderRefused(c, err, web.SignInPage(c.Path()))
	}
	form, err := web.ReadForm(c)
	if err != nil {
		return err
	}
	issued, err := s.issueToken(c, form.Get("label"), form.Get("key"))
	if err != nil {
		return s.showAnalysts(c, analystsPage{Label: form.Get("label")}, err)
	}
	s.SetFlash(c, tokensPath, issued)
	return c.Redirect(http.StatusSeeOther, tokensPath)
}
