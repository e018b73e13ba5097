package lobby

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/http/internal/web"
	"parlor/templates"
)

// pickParameter names the game that the hosting form starts out with.
const pickParameter = "host"

// HostPath leads to the hosting form, with a game picked.
func HostPath(kind string) string { return "/?" + pickParameter + "=" + kind + "#host" }

func (s *Lobby) hostFormRoutes() []web.Route {
	routes := []web.Route{{Pattern: "POST /", Access: web.Anyone, Handler: s.createFromForm("")}}
	for _, game := range s.games {
		if game.FormPath == "" {
			continue
		}
		show := func(c echo.Context) (templates.Page, error) {
			return s.hostFormPage(c, url.Values{"game": {game.Kind}}, nil), nil
		}
		routes = append(routes,
			web.Route{Pattern: "GET " + game.FormPath, Access: web.Anyone, Handler: web.Page(show)},
			web.Route{Pattern: "POST " + game.FormPath, Access: web.Anyone, Handler: s.createFromForm(game.Kind)},
		)
	}
	return routes
}

// hostForm is the form that creates a match, as it was last sent.
type hostForm struct {
	Games   []gameFields
	Picked  string
	Form    url.Values
	Key     string
	Refusal *domain.Refusal
}

// gameFields is a game with its own part of the form, if it has one.
type gameFields struct {
	*Game
	Fields templates.Part
}

// HostForm is the blank form that creates a match, for a page to include.
func (s *Lobby) HostForm(c echo.Context) templates.Page {
	return s.hostForm(c, url.Values{"game": {c.QueryParam(pickParameter)}}, nil)
}

func (s *Lobby) hostForm(c echo.Context, form url.Values, refusal *domain.Refusal) templates.Page {
	page := templates.Page{Styles: []string{"lobby/host.css"}}
	if !s.MayHost(c) {
		page.Body = templates.Part{Name: "host-closed", Data: refusal}
		return page
	}
	data := hostForm{Form: form, Key: rand.Text(), Refusal: refusal}
	for i, game := range s.games {
		if i == 0 || game.Kind == form.Get("game") {
			data.Picked = game.Kind
		}
		own := gameFields{Game: game}
		if game.Options != nil {
			own.Fields = page.Include(game.Options(c, form, refusal))
		}
		data.Games = append(data.Games, own)
	}
	page.Body = templates.Part{Name: "host-form", Data: data}
	page.Scripts = append(page.Scripts, "lobby/host.js")
	return page
}

// hostFormPage has the form alone.
func (s *Lobby) hostFormPage(c echo.Context, form url.Values, refusal *domain.Refusal) templates.Page {
	page := s.hostForm(c, form, refusal)
	page.Title = web.Say(c, "home.host")
	page.Body = templates.Part{Name: "host-page", Data: page.Body}
	return page
}

// createFromForm takes the game from the form, unless it is given a kind.
func (s *Lobby) createFromForm(kind string) web.Handler {
	return web.Raw(func(c echo.Context) error {
		form, err := web.ReadForm(c)
		if err != nil {
			return err
		}
		if kind != "" {
			form.Set("game", kind)
		}
		landing, err := s.createAsTyped(c, form)
		if err != nil {
			return s.RenderRefused(c, err, func(refusal *domain.Refusal) templates.Page {
				return s.hostFormPage(c, form, refusal)
			})
		}
		return c.Redirect(http.StatusSeeOther, landing)
	})
}

// createAsTyped returns the path of the page that the new host goes on to.
func (s *Lobby) createAsTyped(c echo.Context, form url.Values) (string, error) {
	game := s.game(form.Get("game"))
	if game == nil {
		return "", domain.BadField("game", "api.unknownGame", "Text", domain.Quote(form.Get("game")))
	}
	request := game.Request()
	fields := request.Shared()
	fields.Name = form.Get("name")
	fields.Intro = form.Get("intro")
	fields.OnePrizeEach = form.Get("onePrizeEach") != ""
	fields.StartingTime = form.Get("startingTime") + form.Get("offset")
	fields.TimeZone = form.Get("timeZone")
	if strings.TrimSpace(fields.Name) == "" && game.DefaultName != "" {
		fields.Name = web.Say(c, game.DefaultName)
	}
	if own, ok := request.(FormRequest); ok {
		if err := own.Fill(form); err != nil {
			return "", err
		}
	}
	made, err := s.CreateAsHost(c, game.Kind, request, form)
	if err != nil {
		return "", err
	}
	if game.Land != nil {
		return game.Land(c, made, form), nil
	}
	return "/control/" + made.ID, nil
}
