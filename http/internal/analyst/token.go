package analyst

import (
	"crypto/rand"
	"encoding/json"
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

func (s *server) issueToken(c echo.Context, label, key string) engine.Result {
	by, token := domain.Viewer{Admin: true}, rand.Text()
	repeat, err := web.OnceWith(c, key, by, []byte(label))
	if err != nil {
		return engine.Result{Err: err}
	}
	link := s.Base(c) + analystPath + "?token=" + token
	return s.Engine.Do(web.Context(c), engine.Request{
		To: operatorRef, By: by, Once: repeat, Command: operator.IssueAnalystToken{Label: label, Key: domain.KeyOf(token)},
		Answer: func(_ domain.Aggregate, events []domain.Event) []byte {
			issued := events[0].(*operator.AnalystTokenIssued)
			return web.Encode(issuedToken{ID: issued.ID, Label: issued.Label, Token: token, URL: link})
		},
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
	return web.SendResult(c, s.issueToken(c, body.Label, c.Request().Header.Get("Idempotency-Key")))
}

func (s *server) revokeAnalyst(c echo.Context) error {
	by, err := s.RequireAdmin(c)
	if err != nil {
		return err
	}
	cmd := operator.RevokeAnalystToken{ID: strings.ToUpper(c.Param("id"))}
	return web.SendResult(c, s.Engine.Do(web.Context(c), engine.Request{To: operatorRef, By: by, Command: cmd}))
}

func (s *server) analysts(c echo.Context) (view operator.View, err error) {
	by, err := s.RequireAdmin(c)
	if err == nil {
		err = s.readOperator(c, func(g *operator.Game) { view = g.View(by, s.Engine.Now()).(operator.View) })
	}
	return view, err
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
	Key, Label string
	Refusal    *domain.Refusal
}

func (s *server) showAnalysts(c echo.Context, data analystsPage, refused error) error {
	view, err := s.analysts(c)
	if domain.CodeOf(err) == domain.Unauthorized {
		return s.RenderRefused(c, err, web.SignInPage(c.Path()))
	} else if err != nil {
		return err
	}
	slices.Reverse(view.Analysts)
	var issued issuedToken
	if s.TakeFlash(c, &issued) && slices.ContainsFunc(view.Analysts, func(a operator.Analyst) bool { return a.ID == issued.ID }) {
		data.Issued = &issued
	}
	data.Analysts, data.Key = view.Analysts, rand.Text()
	build := func(refusal *domain.Refusal) templates.Page {
		data.Refusal = refusal
		return templates.Page{
			Title: "Analysts", EnglishOnly: true, Body: templates.Part{Name: "analyst-tokens", Data: data}, Styles: []string{"analyst/analyst.css"},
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
	result := s.issueToken(c, form.Get("label"), form.Get("key"))
	if result.Err != nil {
		return s.showAnalysts(c, analystsPage{Label: form.Get("label")}, result.Err)
	}
	s.SetFlash(c, tokensPath, json.RawMessage(result.Reply))
	return c.Redirect(http.StatusSeeOther, tokensPath)
}
