package democracy

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/http/internal/account"
	"parlor/http/internal/web"
	"parlor/templates"
)

func (s *server) pageRoutes() {
	s.Echo.GET("/democracy", s.framed("today", s.showToday))
	s.Echo.GET("/democracy/about", s.framed("about", func(c echo.Context, f frame) error {
		return s.Render(c, page("About Democracy", "democracy-about", f))
	}))
	s.Echo.GET("/democracy/faq", s.framed("faq", func(c echo.Context, f frame) error {
		return s.Render(c, page("Democracy FAQ", "democracy-faq", f))
	}))
	s.Echo.GET("/democracy/profile", s.framed("profile", membersOnly(s.showProfile)))
	s.Echo.GET("/democracy/history", s.framed("history", membersOnly(s.showDiary)))
	s.Echo.GET("/democracy/admin", s.framed("", s.showAdmin))
	s.Echo.POST("/democracy/admin", s.framed("", s.showAdmin))
}

// frame is what every Democracy page starts from.
type frame struct {
	// Tab is the page's entry in the "democracy-nav" template.
	Tab  string
	View democracy.View
	// Account is nil for a visitor.
	Account *accounts.Account
}

func (s *server) frameOf(c echo.Context, tab string) (f frame, err error) {
	f.Tab = tab
	if f.Account, err = s.accounts.Current(c); err == nil {
		f.View, err = s.seasonView(c, f.Account)
	}
	return f, err
}

// accountFrame carries the shape that a visitor picked through logging in.
func (s *server) accountFrame(c echo.Context) (account.Frame, error) {
	f, err := s.frameOf(c, "")
	around := account.Frame{
		Nav: templates.Part{Name: "democracy-nav", Data: f}, Styles: []string{"democracy/play.css"},
		Icon: "ballot", Enrolled: f.View.You != nil,
	}
	if shape := pickedShape(c); shape != "" {
		around.Icon, around.Query = string(shape), "?shape="+string(shape)
	}
	return around, err
}

type framedHandler func(echo.Context, frame) error

func (s *server) framed(tab string, show framedHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		f, err := s.frameOf(c, tab)
		if err != nil {
			return err
		}
		return show(c, f)
	}
}

func membersOnly(show framedHandler) framedHandler {
	return func(c echo.Context, f frame) error {
		if f.View.You == nil {
			return c.Redirect(http.StatusSeeOther, "/democracy/login")
		}
		return show(c, f)
	}
}

func page[D any](title, name string, data D) templates.Page {
	return templates.Page{Title: title, Body: templates.Part{Name: name, Data: data}, Styles: []string{"democracy/play.css"}}
}

// following makes a page draw the live counts and scores. It is not fetched
// again for each vote, which would cost a request per vote and watcher.
func (f frame) following(p templates.Page) templates.Page {
	p.Scripts = []string{"democracy/play.js"}
	p.Live = templates.Live{URL: apiPath, Version: f.View.Version, RemainingMs: f.View.RemainingMs, Scripted: true}
	return p
}

// Own and Rival are the teams as a member sees them.
func (f frame) Own() democracy.Team   { return f.View.Teams[f.side()] }
func (f frame) Rival() democracy.Team { return f.View.Teams[1-f.side()] }

func (f frame) side() int {
	if f.View.You != nil && f.View.You.Team == f.View.Teams[1].ID {
		return 1
	}
	return 0
}

// Shapes lets a template range over the three.
func (frame) Shapes() [3]domain.Shape { return domain.Shapes }

func pickedShape(c echo.Context) domain.Shape {
	if shape, ok := domain.ParseShape(c.QueryParam("shape")); ok {
		return shape
	}
	return ""
}

func (s *server) showToday(c echo.Context, f frame) error {
	data := struct {
		frame
		Picked domain.Shape
		Voted  bool
		Story  fightStory
	}{frame: f, Picked: pickedShape(c)}
	if you := f.View.You; you != nil && you.Vote != nil {
		data.Picked, data.Voted = *you.Vote, true
	}
	if f.View.Yesterday != nil {
		data.Story = tellFight(f.View.Yesterday.Fight)
	}
	// Each visit renews the cookie, so whoever keeps playing stays logged in.
	if f.Account != nil {
		s.accounts.Renew(c)
	}
	return s.Render(c, f.following(page("Democracy", "democracy-today", data)))
}

// question is one of the profile's questions with fixed answers.
type question struct {
	Name, Label, Answer string
	Choices             []string
}

func (s *server) showProfile(c echo.Context, f frame) error {
	p := f.Account.Profile
	return s.Render(c, f.following(page("Profile", "democracy-profile", struct {
		frame
		Questions   []question
		MinPassword int
	}{f, []question{
		{"colour", "Favourite colour", p.Colour, accounts.Colours},
		{"season", "Favourite season", p.Season, accounts.Seasons},
		{"spicy", "Do you like spicy food?", p.Spicy, accounts.YesNo},
		{"pineapple", "Does pineapple belong on pizza?", p.Pineapple, accounts.YesNo},
	}, account.MinPasswordLength})))
}

// adminPage is the operator's page.
type adminPage struct {
	frame
	Username string
	Link     account.ResetLink
	Refusal  *domain.Refusal
}

func (p adminPage) page(refusal *domain.Refusal) templates.Page {
	p.Refusal = refusal
	return page("Run Democracy", "democracy-admin", p)
}

// showAdmin also answers the page's form for a reset link.
func (s *server) showAdmin(c echo.Context, f frame) error {
	if !s.IsAdmin(c) {
		return c.Redirect(http.StatusSeeOther, "/signin")
	}
	p := adminPage{frame: f}
	if c.Request().Method == http.MethodPost {
		form, err := web.ReadForm(c)
		if err != nil {
			return err
		}
		p.Username = form.Get("username")
		if p.Link, err = s.accounts.IssueReset(c, p.Username); err != nil {
			return s.RenderRefused(c, err, p.page)
		}
	}
	return s.Render(c, p.page(nil))
}
