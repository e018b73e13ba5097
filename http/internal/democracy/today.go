package democracy

import (
	"context"
	"net/url"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
	"parlor/templates"
)

// todayPage is the whole of a daily visit.
type todayPage struct {
	frame
	Ends []seasonEnd
	// Picked is the shape that is ticked. Uncounted is one that came through logging in, and was not cast.
	Picked    domain.Shape
	Uncounted domain.Shape
	Voted     bool
	// People and Week are nil for a stranger.
	People *people
	Week   *week
}

func (s *server) showToday(c echo.Context, f frame) (err error) {
	data := todayPage{frame: f, Picked: pickedShape(c), Week: s.readWeek(c, f)}
	if you := f.View.You; you != nil {
		data.Uncounted = data.Picked
		if you.Vote != nil {
			data.Picked = *you.Vote
			data.Voted = true
		}
	}
	data.Ends, err = s.untoldEnds(c, f)
	if err != nil {
		return err
	}
	if s.maySeeNames(c, f) {
		data.People, err = s.readPeople(c, f)
		if err != nil {
			return err
		}
	}
	// Each visit renews the cookie, so whoever keeps playing stays logged in.
	if f.Account != nil {
		s.accounts.Renew(c)
	}
	p := f.following(page(web.Say(c, "site.democracy"), "democracy-today", data))
	p.Scripts = append(p.Scripts, "democracy/share.js")
	return s.Render(c, p)
}

// teaser is today's ballot for the main page, which does without it if the game cannot be read.
func (s *server) teaser(c echo.Context) templates.Page {
	f, err := s.frameOf(c, "")
	if err != nil {
		return templates.Page{}
	}
	return templates.Page{Body: templates.Part{Name: "democracy-teaser", Data: f}, Styles: []string{"democracy/teaser.css"}}
}

// VotedNote is the message under a ballot that is cast. It may take the streak as its Count.
func (p todayPage) VotedNote() string {
	switch {
	case p.Uncounted != "" && p.Uncounted != p.Picked:
		return "democracy.ballot.already"
	case p.View.You.Streak > 1:
		return "democracy.ballot.inStreak"
	}
	return "democracy.ballot.in"
}

// WouldEarn is the points under each shape. They count the reader's own vote, whether it is cast or not.
func (p todayPage) WouldEarn() democracy.Tally {
	if p.Voted {
		return p.View.Forecast
	}
	return p.View.Prospect
}

func pickedShape(c echo.Context) domain.Shape {
	if shape, ok := domain.ParseShape(c.QueryParam("shape")); ok {
		return shape
	}
	return ""
}

// votePromised reports whether the vote that a visitor brings to logging in can still be cast.
func votePromised(c echo.Context, view democracy.View) bool {
	day, err := web.Number("day", c.QueryParam("day"), view.Day)
	return err == nil && pickedShape(c) != "" && day == view.Day && !view.Weekend()
}

// todayWith is the path of Today with a shape ticked.
func todayWith(shape domain.Shape) string {
	if shape == "" {
		return basePath
	}
	return basePath + "?" + url.Values{"shape": {string(shape)}}.Encode()
}

// welcome casts the vote of a visitor who pressed Vote and has now logged in.
// If it is refused, as when the day has closed meanwhile, Today says so.
func (s *server) welcome(c echo.Context, account string) (path string) {
	shape := pickedShape(c)
	day, err := web.Number("day", c.QueryParam("day"), 0)
	if shape != "" && err == nil {
		vote := engine.Request{
			To:      seasonRef,
			By:      domain.Viewer{Account: account},
			Command: democracy.CastVote{Shape: shape, Day: day},
		}
		if s.Engine.Do(context.WithoutCancel(web.Context(c)), vote).Err == nil {
			return basePath
		}
	}
	return todayWith(shape)
}
