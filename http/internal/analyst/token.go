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

type issuedToken struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	Token string `json:"token"`
	URL   string `json:"url" doc:"Signs a browser in"`
}

func (s *Area) issueToken(c echo.Context, label, idempotencyKey string) (issuedToken, error) {
	by := domain.Viewer{Admin: true}
	key, err := web.IdempotencyKeyFrom(c, idempotencyKey, by, []byte(label))
	if err != nil {
		return issuedToken{}, err
	}
	token := rand.Text()
	link := s.Base(c) + analystPath + "?token=" + token
	cmd := operator.IssueAnalystToken{Label: label, Key: domain.KeyOf(token)}
	request := engine.Request{To: operatorRef, By: by, IdempotencyKey: key, Command: cmd}
	return engine.Send(web.Context(c), s.Engine, request, func(_ *operator.Game, events []domain.Event) issuedToken {
		issued := events[0].(*operator.AnalystTokenIssued)
		return issuedToken{ID: issued.ID, Label: issued.Label, Token: token, URL: link}
	})
}

type issueRequest struct {
	Label string `json:"label" jsonschema:"required,maxLength=80"`
}

func (s *Area) issueAnalyst(c echo.Context, req issueRequest) (issuedToken, error) {
	return s.issueToken(c, req.Label, c.Request().Header.Get("Idempotency-Key"))
}

func (s *Area) revokeAnalyst(c echo.Context) (web.Done, error) {
	cmd := operator.RevokeAnalystToken{ID: strings.ToUpper(c.Param("id"))}
	request := engine.Request{To: operatorRef, By: domain.Viewer{Admin: true}, Command: cmd}
	return web.DoneOf(s.Engine.Do(web.Context(c), request))
}

func (s *Area) analysts(c echo.Context) (operator.View, error) {
	by, err := s.RequireAdmin(c)
	if err != nil {
		return operator.View{}, err
	}
	return readOperator(c, s.Engine, func(g *operator.Game) operator.View { return g.View(by, s.Engine.Now()).(operator.View) })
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

func (s *Area) showTokens(c echo.Context) error { return s.showAnalysts(c, analystsPage{}, nil) }

func (s *Area) showAnalysts(c echo.Context, data analystsPage, refused error) error {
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

func (s *Area) issueAnalystByForm(c echo.Context) error {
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
