package lobby

import (
	"crypto/rand"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/http/internal/web"
	"parlor/templates"
)

func (s *Lobby) homeRoutes() {
	s.Echo.GET("/", func(c echo.Context) error { return s.Render(c, s.homePage(c, url.Values{}, nil)) })
	s.Echo.POST("/", s.createFromForm)
	s.Echo.GET("/rules", func(c echo.Context) error {
		return s.Render(c, templates.Page{Title: web.Say(c, "common.rules"), Body: templates.Part{Name: "rules", Data: s.Games}})
	})
	s.Echo.GET("/credits", func(c echo.Context) error {
		return s.Render(c, templates.Page{Title: web.Say(c, "site.credits"), Body: templates.Part{Name: "credits", Data: s.Games}})
	})
}

// homePage is the main page, with its form as it was last sent.
type homePage struct {
	// Games are all on offer, and Hostable those that the form creates.
	Games    []web.Game
	Hostable []*Game
	Options  []templates.Part
	Form     url.Values
	Key      string
	MayHost  bool
	Refusal  *domain.Refusal
}

func (s *Lobby) homePage(c echo.Context, form url.Values, refusal *domain.Refusal) templates.Page {
	data := homePage{Games: s.Games, Hostable: s.games, Form: form, Key: rand.Text(), MayHost: s.MayHost(c), Refusal: refusal}
	page := templates.Page{Styles: []string{"lobby/home.css"}, Scripts: []string{"lobby/offset.js"}, Wide: true}
	for _, game := range s.games {
		if game.Options != nil {
			data.Options = append(data.Options, page.Include(game.Options(form, refusal)))
		}
	}
	page.Body = templates.Part{Name: "home", Data: data}
	return page
}

func (s *Lobby) createFromForm(c echo.Context) error {
	form, err := web.ReadForm(c)
	if err != nil {
		return err
	}
	made, err := s.createAsTyped(c, form)
	if err != nil {
		return s.RenderRefused(c, err, func(refusal *domain.Refusal) templates.Page { return s.homePage(c, form, refusal) })
	}
	return c.Redirect(http.StatusSeeOther, "/control/"+made.ID)
}

func (s *Lobby) createAsTyped(c echo.Context, form url.Values) (Created, error) {
	game := s.game(form.Get("game"))
	if game == nil {
		return Created{}, domain.BadField("game", "api.unknownGame", "Text", domain.Quote(form.Get("game")))
	}
	request := game.Request()
	*request.Shared() = MatchFields{
		Name: form.Get("name"), Intro: form.Get("intro"),
		timeFields: timeFields{StartingTime: form.Get("startingTime") + form.Get("offset"), TimeZone: form.Get("timeZone")},
	}
	if own, ok := request.(FormRequest); ok {
		if err := own.Fill(form); err != nil {
			return Created{}, err
		}
	}
	return s.CreateAsHost(c, game.Kind, request, form)
}
