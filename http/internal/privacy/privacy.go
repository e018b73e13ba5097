// Package privacy is the page that says what this server keeps, and for how long.
package privacy

import (
	"github.com/labstack/echo/v4"

	"parlor/http/config"
	"parlor/http/internal/web"
	"parlor/templates"
)

type page struct {
	config.Privacy
	// ContactURL is set if the contact is an email address or a web page.
	ContactURL     string
	PrivateResults bool
	Accounts       bool
	MembersOnly    bool
	Providers      []string
	// AnyoneHosts is set if hosts have shares, and so a hash of their address is kept.
	AnyoneHosts bool
}

// Routes has the page.
func Routes(s *web.Site, games web.Games) []web.Route {
	show := func(c echo.Context) (templates.Page, error) {
		p := page{
			Privacy:        s.Privacy,
			ContactURL:     s.ContactURL(),
			PrivateResults: s.PrivateResults,
			AnyoneHosts:    s.HostingKey == "",
		}
		for _, game := range games {
			p.Accounts = p.Accounts || game.Accounts
			p.MembersOnly = p.MembersOnly || game.MembersOnly
		}
		for _, provider := range s.Providers {
			p.Providers = append(p.Providers, provider.Title)
		}
		return templates.Page{Title: web.Say(c, "privacy.title"), Body: templates.Part{Name: "privacy", Data: p}}, nil
	}
	return []web.Route{{Pattern: "GET /privacy", Access: web.Anyone, Handler: web.Page(show)}}
}
