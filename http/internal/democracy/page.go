package democracy

import (
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/http/internal/account"
	"parlor/http/internal/web"
	democracyproj "parlor/projections/democracy"
	"parlor/templates"
)

func (s *server) showAbout(c echo.Context, f frame) error {
	return s.Render(c, page(web.Say(c, "democracy.about.title"), "democracy-about", f))
}

func (s *server) showFAQ(c echo.Context, f frame) error {
	return s.Render(c, page(web.Say(c, "democracy.faq.title"), "democracy-faq", f))
}

// frame is what every Democracy page starts from.
type frame struct {
	// Tab is the page's name in tabs.
	Tab  string
	View democracy.View
	// Account is nil for a visitor.
	Account     *accounts.Account
	MembersOnly bool
}

func (s *server) frameOf(c echo.Context, tab string) (frame, error) {
	me, err := s.accounts.Current(c)
	if err != nil {
		return frame{}, err
	}
	view, err := s.seasonView(c, me)
	if err != nil {
		return frame{}, err
	}
	return frame{Tab: tab, View: view, Account: me, MembersOnly: s.membersOnly}, nil
}

// accountFrame carries the shape that a visitor picked through logging in.
func (s *server) accountFrame(c echo.Context) (account.Frame, error) {
	f, err := s.frameOf(c, "")
	if err != nil {
		return account.Frame{}, err
	}
	around := account.Frame{
		Nav:      templates.Part{Name: "democracy-nav", Data: f},
		Styles:   []string{"democracy/play.css"},
		Icon:     "ballot",
		Enrolled: f.View.You != nil,
		Home:     todayWith(pickedShape(c)),
	}
	if votePromised(c, f.View) {
		shape := pickedShape(c)
		around.Icon = string(shape)
		around.Note = templates.Part{Name: "democracy-vote-waits", Data: shape}
	}
	return around, nil
}

type framedHandler func(echo.Context, frame) error

// framed is the handler of a page under one of the tabs.
func (s *server) framed(tab string, show framedHandler) web.Handler {
	return web.Raw(func(c echo.Context) error {
		f, err := s.frameOf(c, tab)
		if err != nil {
			return err
		}
		return show(c, f)
	})
}

func forMembers(show framedHandler) framedHandler {
	return func(c echo.Context, f frame) error {
		if f.View.You == nil {
			return account.RedirectToLogin(c, basePath+"/login")
		}
		return show(c, f)
	}
}

func page[D any](title, name string, data D) templates.Page {
	return templates.Page{
		Title:  title,
		Body:   templates.Part{Name: name, Data: data},
		Styles: []string{"democracy/play.css"},
		Head:   templates.Part{Name: "democracy-head"},
	}
}

// following makes a page draw the live counts and scores. It is not fetched
// again for each vote, which would cost a request per vote and watcher.
func (f frame) following(p templates.Page) templates.Page {
	p.Scripts = []string{"democracy/play.js"}
	p.Live = templates.Live{URL: apiPath, Version: f.View.Version, RemainingMs: f.View.RemainingMs, Scripted: true}
	return p
}

// accountID is empty for a visitor.
func (f frame) accountID() string {
	if f.Account == nil {
		return ""
	}
	return f.Account.ID
}

// Own and Rival are the teams as a member sees them.
func (f frame) Own() democracy.Team   { return f.View.Teams[f.side()] }
func (f frame) Rival() democracy.Team { return f.View.Teams[f.RivalSide()] }

// RivalSide is the place of the other team in the view.
func (f frame) RivalSide() int { return 1 - f.side() }

func (f frame) side() int {
	if f.View.You != nil && f.View.You.Team == f.View.Teams[1].ID {
		return 1
	}
	return 0
}

// Reopens is the message that names the day on which a weekend ends.
func (f frame) Reopens() string {
	return "democracy.reopens." + weekdayNumber(f.View.Current.Weekday())
}

// RestDays are the messages that name the weekend's days.
func (f frame) RestDays() (ids []string) {
	for _, day := range f.View.Calendar.Weekend.Days() {
		ids = append(ids, "democracy.weekday."+weekdayNumber(day))
	}
	return ids
}

// weekdayNumber is 1 for Monday to 7 for Sunday.
func weekdayNumber(day time.Weekday) string { return strconv.Itoa((int(day)+6)%7 + 1) }

// Story tells the latest fight, of which there must be one.
func (f frame) Story() democracyproj.FightStory {
	return democracyproj.TellFight(f.View.Yesterday.Fight)
}

// Shapes lets a template range over the three.
func (frame) Shapes() [3]domain.Shape { return domain.Shapes }

// question is one of the profile's questions with fixed answers.
type question struct {
	Name    string
	Answer  string
	Choices []string
}

type profilePage struct {
	frame
	Ends        []seasonEnd
	WaysIn      account.WaysIn
	Questions   []question
	MinPassword int
}

func (s *server) showProfile(c echo.Context, f frame) error {
	p := f.Account.Profile
	ends, err := s.untoldEnds(c, f)
	if err != nil {
		return err
	}
	ways, err := s.accounts.WaysIn(c, f.Account)
	if err != nil {
		return err
	}
	data := profilePage{
		frame:  f,
		Ends:   ends,
		WaysIn: ways,
		Questions: []question{
			{Name: "colour", Answer: p.Colour, Choices: accounts.Colours},
			{Name: "season", Answer: p.Season, Choices: accounts.Seasons},
			{Name: "spicy", Answer: p.Spicy, Choices: accounts.YesNo},
			{Name: "pineapple", Answer: p.Pineapple, Choices: accounts.YesNo},
		},
		MinPassword: account.MinPasswordLength,
	}
	return s.Render(c, f.following(page(web.Say(c, "site.profile"), "democracy-profile", data)))
}
