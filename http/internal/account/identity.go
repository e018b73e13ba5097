package account

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/http/internal/web"
)

var errNoIdentity = domain.Refuse(domain.Conflict, "refusal.signInLapsed")

// showContinue is where a visitor comes back from a provider.
func (s *Accounts) showContinue(c echo.Context) error {
	f, err := s.framed(c, blankContinue)
	if err != nil {
		return err
	}
	if f.Enrolled || f.Visitor == nil {
		return c.Redirect(http.StatusSeeOther, s.game.Path+"/login"+f.Query)
	}
	if f.Visitor.Username != "" {
		return s.Render(c, f.page(nil))
	}
	f.Username = f.Visitor.Name
	identity, _, _ := s.identityOf(c)
	return s.showNewcomer(c, f, identity)
}

// identityOf returns whom a provider has vouched for in this request.
func (s *Accounts) identityOf(c echo.Context) (_ accounts.Identity, name string, ok bool) {
	if s.Identity == nil {
		return accounts.Identity{}, "", false
	}
	who, ok := s.Identity(c)
	return accounts.Identity{Issuer: who.Issuer, Subject: who.Subject}, who.Name, ok
}

// forgetIdentity keeps the next person at this browser from logging in with it.
func (s *Accounts) forgetIdentity(c echo.Context) {
	if _, err := c.Cookie(web.IdentityCookie); err == nil {
		s.SetCookie(c, web.IdentityCookie, "")
	}
}

// confirmation is the body of a request that only an account's owner may make.
type confirmation struct {
	Password string `json:"password"`
}

func (s *Accounts) link(c echo.Context, req confirmation) (web.Done, error) {
	return web.Done{}, s.service.link(web.Context(c), s.callerOf(c), Me(c), req.Password)
}

type unlinkRequest struct {
	ID       string `json:"id" jsonschema:"required"`
	Password string `json:"password"`
}

func (s *Accounts) unlink(c echo.Context, req unlinkRequest) (web.Done, error) {
	if req.ID == "" {
		return web.Done{}, domain.BadField("id", "refusal.empty")
	}
	if err := s.service.unlink(web.Context(c), s.callerOf(c), Me(c), req); err != nil {
		return web.Done{}, err
	}
	s.forgetIdentity(c)
	return web.Done{}, nil
}

// Visitor is someone whom a provider has just vouched for.
type Visitor struct {
	Name     string
	Provider string
	// Username is that of the account that they are linked to, if any.
	Username string
}

// visitorOf returns nil for a request without an identity.
func (s *Accounts) visitorOf(c echo.Context) (*Visitor, error) {
	identity, name, ok := s.identityOf(c)
	if !ok {
		return nil, nil //nolint:nilnil // Being signed out is no fault.
	}
	return read(web.Context(c), s.Engine, func(all *accounts.Game) *Visitor {
		return &Visitor{Name: name, Provider: s.titleOf(identity.Issuer), Username: all.Username(all.Linked(identity))}
	})
}

// titleOf is the issuer itself for a provider that is no longer set up.
func (s *Accounts) titleOf(issuer string) string {
	for _, p := range s.Providers {
		if p.Issuer == issuer {
			return p.Title
		}
	}
	return issuer
}

// Button starts a sign-in.
type Button struct {
	ID    string
	Title string
	URL   string
}

// buttons lead to a path by way of each provider that has none of these links.
func (s *Accounts) buttons(to string, linked ...accounts.Link) (buttons []Button) {
	for _, p := range s.Providers {
		if !slices.ContainsFunc(linked, func(l accounts.Link) bool { return l.Issuer == p.Issuer }) {
			link := "/auth/" + p.ID + "?" + url.Values{"to": {to}}.Encode()
			buttons = append(buttons, Button{ID: p.ID, Title: p.Title, URL: link})
		}
	}
	return buttons
}

// WaysIn is how a member logs in, for the template "account-ways-in".
type WaysIn struct {
	Username    string
	HasPassword bool
	Links       []TitledLink
	Buttons     []Button
	Visitor     *Visitor
}

// TitledLink is a link, with the name of its provider.
type TitledLink struct {
	accounts.Link
	Provider string `json:"provider"`
}

// WaysIn reads how a member can log in, and which providers they could add.
func (s *Accounts) WaysIn(c echo.Context, me *accounts.Account) (WaysIn, error) {
	visitor, err := s.visitorOf(c)
	if err != nil {
		return WaysIn{}, err
	}
	return read(web.Context(c), s.Engine, func(all *accounts.Game) WaysIn {
		links, hasPassword := all.WaysIn(me.ID)
		ways := WaysIn{
			Username:    me.Username,
			HasPassword: hasPassword,
			Buttons:     s.buttons(s.game.Path+"/profile#ways-in", links...),
			Visitor:     visitor,
		}
		for _, link := range links {
			ways.Links = append(ways.Links, TitledLink{Link: link, Provider: s.titleOf(link.Issuer)})
		}
		return ways
	})
}
