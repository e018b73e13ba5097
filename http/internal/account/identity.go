package account

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/http/internal/web"
)

var errNoIdentity = domain.Refuse(domain.Conflict, "your sign-in with the provider has lapsed; sign in there again")

func (s *Accounts) identityRoutes() {
	s.Echo.POST("/api/account/link", s.Required(s.link))
	s.Echo.POST("/api/account/unlink", s.Required(s.unlink))
	if len(s.Providers) == 0 {
		return
	}
	form := loginForm{Title: "account.continue", template: "account-continue"}
	s.Echo.GET(s.game.Path+"/continue", func(c echo.Context) error {
		f, err := s.framed(c, form)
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
	})
	s.Echo.POST(s.game.Path+"/continue", s.answerForm(form, s.enterByIdentity))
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

// enterByIdentity logs in to the identity's account, and makes one if there is none.
func (s *Accounts) enterByIdentity(c echo.Context, req signUpRequest) (token string, err error) {
	identity, _, ok := s.identityOf(c)
	if !ok {
		return "", errNoIdentity
	}
	if token, err = s.logInByIdentity(c, identity); !errors.Is(err, accounts.ErrNotLinked) {
		return token, err
	}
	cmd := accounts.SignUp{Identity: identity}
	if cmd.Username, err = domain.CleanName("username", req.Username); err != nil {
		return "", err
	}
	var refusal error
	if cmd.Invite, refusal = s.admit(c, req.Invite, identity); refusal == nil {
		token, refusal = s.createAccount(c, cmd, func(*accounts.SignUp) error { return nil })
	}
	if refusal == nil {
		return token, nil
	}
	// A second press may have lost the race with the first, for the identity or for the invitation.
	if token, err = s.logInByIdentity(c, identity); errors.Is(err, accounts.ErrNotLinked) {
		return "", refusal
	}
	return token, err
}

func (s *Accounts) logInByIdentity(c echo.Context, identity accounts.Identity) (token string, err error) {
	var account string
	if err := s.Read(c, func(all *accounts.Game, _ time.Time) { account = all.Linked(identity) }); err != nil {
		return "", err
	}
	if account == "" {
		return "", accounts.ErrNotLinked
	}
	if err := s.limits.matched(account, s.Engine.Now()); err != nil {
		return "", err
	}
	token, err = s.enter(c, func(key domain.Key) domain.Command {
		return accounts.LogInByIdentity{Identity: identity, Session: key}
	})
	s.limits.logins.RefundIfBusy(account, s.Engine.Now(), err)
	return token, err
}

// confirmOwner is confirmPassword for an account that may have none. Its session must then do,
// because its provider may be down or gone.
func (s *Accounts) confirmOwner(c echo.Context, me *accounts.Account, password string) (accounts.Credentials, error) {
	var hasPassword bool
	if err := s.Read(c, func(all *accounts.Game, _ time.Time) { _, hasPassword = all.WaysIn(me.ID) }); err != nil {
		return accounts.Credentials{}, err
	}
	if hasPassword {
		return s.confirmPassword(c, me, password)
	}
	return accounts.Credentials{Account: me.ID}, s.limits.matched(me.ID, s.Engine.Now())
}

func (s *Accounts) link(c echo.Context, me *accounts.Account) error {
	req, _, err := web.ReadJSON[struct {
		Password string `json:"password"`
	}](c)
	if err != nil {
		return err
	}
	identity, _, ok := s.identityOf(c)
	if !ok {
		return errNoIdentity
	}
	checked, err := s.confirmOwner(c, me, req.Password)
	if err != nil {
		return err
	}
	return web.SendResult(c, s.tell(c, session(c), accounts.LinkIdentity{Checked: checked, Identity: identity}))
}

func (s *Accounts) unlink(c echo.Context, me *accounts.Account) error {
	req, _, err := web.ReadJSON[struct {
		ID       string `json:"id"`
		Password string `json:"password"`
	}](c)
	if err != nil {
		return err
	}
	if req.ID == "" {
		return domain.BadField("id", "is empty")
	}
	checked, err := s.confirmOwner(c, me, req.Password)
	if err != nil {
		return err
	}
	result := s.tell(c, session(c), accounts.UnlinkIdentity{Checked: checked, Link: req.ID})
	if result.Err == nil {
		s.forgetIdentity(c)
	}
	return web.SendResult(c, result)
}

// Visitor is someone whom a provider has just vouched for.
type Visitor struct {
	Name, Provider string
	// Username is that of the account that they are linked to, if any.
	Username string
}

// visitorOf returns nil for a request without an identity.
func (s *Accounts) visitorOf(c echo.Context) (*Visitor, error) {
	identity, name, ok := s.identityOf(c)
	if !ok {
		return nil, nil //nolint:nilnil // Being signed out is no fault.
	}
	v := &Visitor{Name: name, Provider: s.titleOf(identity.Issuer)}
	return v, s.Read(c, func(all *accounts.Game, _ time.Time) { v.Username = all.Username(all.Linked(identity)) })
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
type Button struct{ ID, Title, URL string }

// buttons lead to a path by way of each provider that has none of these links.
func (s *Accounts) buttons(to string, linked ...accounts.Link) (buttons []Button) {
	for _, p := range s.Providers {
		if !slices.ContainsFunc(linked, func(l accounts.Link) bool { return l.Issuer == p.Issuer }) {
			buttons = append(buttons, Button{p.ID, p.Title, "/auth/" + p.ID + "?" + url.Values{"to": {to}}.Encode()})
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

// WaysIn reads a member's.
func (s *Accounts) WaysIn(c echo.Context, me *accounts.Account) (ways WaysIn, err error) {
	var links []accounts.Link
	if err := s.Read(c, func(all *accounts.Game, _ time.Time) { links, ways.HasPassword = all.WaysIn(me.ID) }); err != nil {
		return ways, err
	}
	for _, l := range links {
		ways.Links = append(ways.Links, TitledLink{l, s.titleOf(l.Issuer)})
	}
	ways.Username, ways.Buttons = me.Username, s.buttons(s.game.Path+"/profile#ways-in", links...)
	ways.Visitor, err = s.visitorOf(c)
	return ways, err
}
