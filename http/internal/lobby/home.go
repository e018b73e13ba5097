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

func (s *Lobby) homeRoutes() []web.Route {
	return []web.Route{
		{Pattern: "GET /", Access: web.Anyone, Handler: web.Page(s.showHome)},
		{Pattern: "POST /", Access: web.Anyone, Handler: web.Raw(s.createFromForm)},
		{Pattern: "GET /rules", Access: web.Anyone, Handler: s.gamesPage("rules", "common.rules")},
		{Pattern: "GET /credits", Access: web.Anyone, Handler: s.gamesPage("credits", "site.credits")},
	}
}

// gamesPage is a page with a section for each game. Its title is a message's id.
func (s *Lobby) gamesPage(template, title string) web.Handler {
	return web.Page(func(c echo.Context) (templates.Page, error) {
		page := templates.Page{Title: web.Say(c, title), Body: templates.Part{Name: template, Data: s.Games}}
		for _, game := range s.Games {
			page.Styles = append(page.Styles, game.RulesStyles...)
		}
		return page, nil
	})
}

func (s *Lobby) showHome(c echo.Context) (templates.Page, error) {
	return s.homePage(c, url.Values{}, nil), nil
}

// homePage is the main page, with its form as it was last sent.
type homePage struct {
	// Games are all on offer, and Hostable those that the form creates.
	Games    []web.Game
	Hostable []*Game
	// Teasers are by kind of game.
	Teasers map[string]templates.Part
	Options []templates.Part
	Form    url.Values
	Key     string
	MayHost bool
	Refusal *domain.Refusal
}

func (s *Lobby) homePage(c echo.Context, form url.Values, refusal *domain.Refusal) templates.Page {
	data := homePage{
		Games:    s.Games,
		Hostable: s.games,
		Form:     form,
		Key:      rand.Text(),
		MayHost:  s.MayHost(c),
		Refusal:  refusal,
	}
	page := templates.Page{Styles: []string{"lobby/home.css"}, Scripts: []string{"lobby/offset.js"}, Wide: true}
	for _, game := range s.games {
		if game.Options != nil {
			data.Options = append(data.Options, page.Include(game.Options(form, refusal)))
		}
	}
	data.Teasers = map[string]templates.Part{}
	for _, game := range data.Games {
		if game.Teaser != nil {
			data.Teasers[game.Kind] = page.Include(game.Teaser(c))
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
		Name:       form.Get("name"),
		Intro:      form.Get("intro"),
		timeFields: timeFields{StartingTime: form.Get("startingTime") + form.Get("offset"), TimeZone: form.Get("timeZone")},
	}
	if own, ok := request.(FormRequest); ok {
		if err := own.Fill(form); err != nil {
			return Created{}, err
		}
	}
	return s.CreateAsHost(c, game.Kind, request, form)
}
