package http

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
	"parlor/templates"
)

func (s *Server) analystTokenRoutes() {
	s.echo.GET("/api/analysts", s.listAnalysts)
	s.echo.POST("/api/analysts", s.issueAnalyst)
	s.echo.POST("/api/analysts/:id/revoke", s.revokeAnalyst)
	s.echo.GET("/admin/analysts", func(c echo.Context) error { return s.showAnalysts(c, analystsPage{}, nil) })
	s.echo.POST("/admin/analysts", s.issueAnalystByForm)
}

type issuedToken struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	Token string `json:"token"`
	// URL signs a browser in.
	URL string `json:"url"`
}

func (s *Server) issueToken(c echo.Context, label, key string) engine.Result {
	by, token := domain.Viewer{Admin: true}, rand.Text()
	repeat, err := onceWith(c, key, by, []byte(label))
	if err != nil {
		return engine.Result{Err: err}
	}
	link := s.base(c) + analystPath + "?token=" + token
	return s.Engine.Do(contextOf(c), engine.Request{
		To: operatorRef, By: by, Once: repeat, Command: operator.IssueAnalystToken{Label: label, Key: domain.KeyOf(token)},
		Answer: func(_ domain.Game, events []domain.Event) []byte {
			issued := events[0].(*operator.AnalystTokenIssued)
			return encode(issuedToken{ID: issued.ID, Label: issued.Label, Token: token, URL: link})
		},
	})
}

func (s *Server) issueAnalyst(c echo.Context) error {
	if _, err := s.requireAdmin(c); err != nil {
		return err
	}
	body, _, err := readJSON[struct {
		Label string `json:"label"`
	}](c)
	if err != nil {
		return err
	}
	return sendResult(c, s.issueToken(c, body.Label, c.Request().Header.Get("Idempotency-Key")))
}

func (s *Server) revokeAnalyst(c echo.Context) error {
	by, err := s.requireAdmin(c)
	if err != nil {
		return err
	}
	cmd := operator.RevokeAnalystToken{ID: strings.ToUpper(c.Param("id"))}
	return sendResult(c, s.Engine.Do(contextOf(c), engine.Request{To: operatorRef, By: by, Command: cmd}))
}

func (s *Server) analysts(c echo.Context) (view operator.View, err error) {
	by, err := s.requireAdmin(c)
	if err == nil {
		err = s.readOperator(c, func(g *operator.Game) { view = g.View(by, s.Engine.Now()).(operator.View) })
	}
	return view, err
}

func (s *Server) listAnalysts(c echo.Context) error {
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
	// Key makes a reload of the posted form show the same token, and not issue another.
	Key, Label string
	Refusal    *domain.Refusal
}

func (s *Server) showAnalysts(c echo.Context, data analystsPage, refused error) error {
	view, err := s.analysts(c)
	if domain.CodeOf(err) == domain.Unauthorized {
		return s.renderRefused(c, err, signInPage)
	} else if err != nil {
		return err
	}
	slices.Reverse(view.Analysts)
	data.Analysts, data.Key = view.Analysts, rand.Text()
	build := func(refusal *domain.Refusal) templates.Page {
		data.Refusal = refusal
		return templates.Page{Title: "Analysts", Body: templates.Part{Name: "analyst-tokens", Data: data}, Styles: []string{"analyst.css"}}
	}
	if refused != nil {
		return s.renderRefused(c, refused, build)
	}
	return s.render(c, build(nil))
}

func (s *Server) issueAnalystByForm(c echo.Context) error {
	if _, err := s.requireAdmin(c); err != nil {
		return s.renderRefused(c, err, signInPage)
	}
	form, err := readForm(c)
	if err != nil {
		return err
	}
	result := s.issueToken(c, form.Get("label"), form.Get("key"))
	if result.Err != nil {
		return s.showAnalysts(c, analystsPage{Label: form.Get("label")}, result.Err)
	}
	var page analystsPage
	if err := json.Unmarshal(result.Reply, &page.Issued); err != nil {
		return err
	}
	return s.showAnalysts(c, page, nil)
}
