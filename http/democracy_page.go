package http

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/templates"
)

func (s *Server) democracyPageRoutes() {
	s.echo.GET("/democracy", s.framed("today", s.showToday))
	s.echo.GET("/democracy/about", s.framed("about", func(c echo.Context, f democracyFrame) error {
		return s.render(c, democracyPage("About Democracy", "democracy-about", f))
	}))
	s.echo.GET("/democracy/faq", s.framed("faq", func(c echo.Context, f democracyFrame) error {
		return s.render(c, democracyPage("Democracy FAQ", "democracy-faq", f))
	}))
	s.echo.GET("/democracy/profile", s.framed("profile", membersOnly(s.showProfile)))
	s.echo.GET("/democracy/history", s.framed("history", membersOnly(s.showDiary)))
	s.echo.GET("/democracy/admin", s.framed("", s.showClerk))
	s.echo.POST("/democracy/admin", s.framed("", s.showClerk))
}

// democracyFrame is what every Democracy page starts from.
type democracyFrame struct {
	// Tab is the page's entry in the "democracy-nav" template.
	Tab  string
	View democracy.View
	// Account is nil for a visitor.
	Account *accounts.Account
}

func (s *Server) democracyFrame(c echo.Context, tab string) (f democracyFrame, err error) {
	f.Tab = tab
	if f.Account, err = s.account(c); err == nil {
		f.View, err = s.seasonView(c, f.Account)
	}
	return f, err
}

type framedHandler func(echo.Context, democracyFrame) error

func (s *Server) framed(tab string, show framedHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		f, err := s.democracyFrame(c, tab)
		if err != nil {
			return err
		}
		return show(c, f)
	}
}

func membersOnly(show framedHandler) framedHandler {
	return func(c echo.Context, f democracyFrame) error {
		if f.View.You == nil {
			return c.Redirect(http.StatusSeeOther, "/democracy/login")
		}
		return show(c, f)
	}
}

func democracyPage[D any](title, name string, data D) templates.Page {
	return templates.Page{Title: title, Body: templates.Part{Name: name, Data: data}, Styles: []string{"democracy.css"}}
}

// following makes a page draw the live counts and scores. It is not fetched
// again for each vote, which would cost a request per vote and watcher.
func (f democracyFrame) following(page templates.Page) templates.Page {
	page.Scripts = []string{"democracy.js"}
	page.Live = templates.Live{URL: democracyAPI, Version: f.View.Version, RemainingMs: f.View.RemainingMs, Scripted: true}
	return page
}

// Own and Rival are the teams as a member sees them.
func (f democracyFrame) Own() democracy.Team   { return f.View.Teams[f.side()] }
func (f democracyFrame) Rival() democracy.Team { return f.View.Teams[1-f.side()] }

func (f democracyFrame) side() int {
	if f.View.You != nil && f.View.You.Team == f.View.Teams[1].ID {
		return 1
	}
	return 0
}

// Shapes lets a template range over the three.
func (democracyFrame) Shapes() [3]domain.Shape { return domain.Shapes }

func pickedShape(c echo.Context) domain.Shape {
	if shape, ok := domain.ParseShape(c.QueryParam("shape")); ok {
		return shape
	}
	return ""
}

func (s *Server) showToday(c echo.Context, f democracyFrame) error {
	data := struct {
		democracyFrame
		Picked domain.Shape
		Voted  bool
		Story  fightStory
	}{democracyFrame: f, Picked: pickedShape(c)}
	if you := f.View.You; you != nil && you.Vote != nil {
		data.Picked, data.Voted = *you.Vote, true
	}
	if f.View.Yesterday != nil {
		data.Story = tellFight(f.View.Yesterday.Fight)
	}
	// Each visit renews the cookie, so whoever keeps playing stays logged in.
	if cookie, err := c.Cookie(accountCookie); err == nil && f.Account != nil {
		s.setCookie(c, accountCookie, cookie.Value)
	}
	return s.render(c, f.following(democracyPage("Democracy", "democracy-today", data)))
}

// question is one of the profile's questions with fixed answers.
type question struct {
	Name, Label, Answer string
	Choices             []string
}

func (s *Server) showProfile(c echo.Context, f democracyFrame) error {
	p := f.Account.Profile
	return s.render(c, f.following(democracyPage("Profile", "democracy-profile", struct {
		democracyFrame
		Questions   []question
		MinPassword int
	}{f, []question{
		{"colour", "Favourite colour", p.Colour, accounts.Colours},
		{"season", "Favourite season", p.Season, accounts.Seasons},
		{"spicy", "Do you like spicy food?", p.Spicy, accounts.YesNo},
		{"pineapple", "Does pineapple belong on pizza?", p.Pineapple, accounts.YesNo},
	}, minPasswordLength})))
}

// clerk is the admin's page.
type clerk struct {
	democracyFrame
	Username string
	Link     resetLink
	Refusal  *domain.Refusal
}

func (k clerk) page(refusal *domain.Refusal) templates.Page {
	k.Refusal = refusal
	return democracyPage("Run Democracy", "democracy-admin", k)
}

// showClerk also answers the page's form for a reset link.
func (s *Server) showClerk(c echo.Context, f democracyFrame) error {
	if !s.viewer(c).Admin {
		return c.Redirect(http.StatusSeeOther, "/signin")
	}
	k := clerk{democracyFrame: f}
	if c.Request().Method == http.MethodPost {
		form, err := readForm(c)
		if err != nil {
			return err
		}
		k.Username = form.Get("username")
		if k.Link, err = s.issueReset(c, k.Username); err != nil {
			return s.renderRefused(c, err, k.page)
		}
	}
	return s.render(c, k.page(nil))
}
