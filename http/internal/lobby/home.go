package lobby

import (
	"crypto/rand"

	"github.com/labstack/echo/v4"

	"parlor/http/internal/web"
	"parlor/templates"
)

func (s *Lobby) homeRoutes() []web.Route {
	return []web.Route{
		{Pattern: "GET /", Access: web.Anyone, Handler: web.Page(s.showHome)},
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

type homePage struct {
	Cards []gameCard
	Form  templates.Part
}

// gameCard is a game as the main page offers it.
type gameCard struct {
	web.Game
	// FirstMove is what its Teaser drew.
	FirstMove templates.Part
	// Try is where Try it posts, if it is offered. Key makes a second press find the first one's game.
	Try string
	Key string
}

// PathLabel is the id of the words on the link to the game's Path.
func (card gameCard) PathLabel() string {
	if card.Listing.InMatches() {
		return "home.hostIt"
	}
	return "home.play"
}

func (s *Lobby) showHome(c echo.Context) (templates.Page, error) {
	page := templates.Page{Styles: []string{"lobby/home.css"}, Wide: true}
	data := homePage{Form: page.Include(s.HostForm(c))}
	for _, game := range s.Games {
		if game.Path == "" {
			continue
		}
		card := gameCard{Game: game, Key: rand.Text()}
		if played := s.game(game.Kind); played != nil && played.Trial != nil && s.HostingKey == "" {
			card.Try = trialPath(played)
		}
		if game.Teaser != nil {
			card.FirstMove = page.Include(game.Teaser(c))
		}
		data.Cards = append(data.Cards, card)
	}
	page.Body = templates.Part{Name: "home", Data: data}
	return page, nil
}
