package lobby

import (
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/http/internal/web"
	"parlor/templates"
)

func (s *Lobby) controlRoutes() { s.Echo.GET("/control/:id", s.showControl) }

type controlPage struct {
	Head  match.Header
	Game  *Game
	Panel templates.Part
	// API is the path of the match's routes.
	API  string
	Base string
	// Token is empty for an admin who does not have the host's.
	Token string
	// Practice says that the game is playing a round in its lobby.
	Practice bool
	// OnlyLocal is set if phones cannot follow the links, and LANControl then
	// opens this page at an address where they can.
	OnlyLocal  bool
	LANControl string
	// Later is the time that a postponement of five minutes leads to.
	// FromNow says that it counts from now, not from a planned start.
	Later   time.Time
	FromNow bool
	// Armed says that the game starts by itself once it has enough players.
	Armed bool

	Roster   match.Roster
	Search   string
	Previous int
	Offset   int
	Next     int

	roomPanels
}

func (s *Lobby) showControl(c echo.Context) error {
	if token := web.LinkToken(c); token != "" {
		return s.tradeToken(c, token, hostCookie, func(who match.Who) bool { return who.Host })
	}
	var page templates.Page
	var data controlPage
	err := s.ReadMatch(web.Context(c), Ref(c), s.Reader(c), func(v Visit) error {
		if !v.Who().Runs() {
			return domain.Refuse(domain.Unauthorized, "refusal.hostPageNeedsLink")
		}
		page = v.goLive(v.pages.Panel(v))
		data = s.hostPage(c, v)
		return data.listPlayers(c, v)
	})
	if err != nil {
		return err
	}
	data.roomPanels, err = s.roomPanels(c)
	if err != nil {
		return err
	}
	data.Panel = page.Body
	page.Title = web.Say(c, "control.title", "Name", data.Head.Name)
	page.Wide = true
	page.Body = templates.Part{Name: "control", Data: data}
	page.Styles = append([]string{"lobby/control.css"}, page.Styles...)
	page.Scripts = append(page.Scripts, "lobby/control.js", "lobby/guests.js", "lobby/logo.js", "lobby/offset.js")
	return s.Render(c, page)
}

// newControlPage has what the host's page shares with the crew's.
func newControlPage(v Visit) controlPage {
	m := v.Game.Base()
	p := controlPage{Head: v.View.Head(), Game: v.pages, API: "/api/matches/" + m.ID, Armed: m.WaitingForPlayers(v.Now)}
	p.Practice = m.InLobby() == nil && p.Head.Phase != match.PhaseLobby
	if p.Practice {
		p.Head = m.Header(v.Who(), match.PhaseLobby, time.Time{}, v.Now)
	}
	return p
}

func (s *Lobby) hostPage(c echo.Context, v Visit) controlPage {
	m := v.Game.Base()
	p := newControlPage(v)
	p.Base = s.Base(c)
	p.OnlyLocal = web.OnlyLocal(p.Base)
	if v.Who().Host {
		p.Token = roomToken(c, hostCookie, m.Room.ID())
	}
	if p.OnlyLocal && s.LANURL != "" && p.Token != "" {
		p.LANControl = controlURL(s.LANURL, m.ID, p.Token)
	}
	p.Later = p.Head.StartingTime
	p.FromNow = !p.Later.After(v.Now)
	if p.FromNow {
		p.Later = v.Now
	}
	p.Later = p.Later.Add(5 * time.Minute).Truncate(time.Second)
	return p
}

// listPlayers fills in one page of the roster.
func (p *controlPage) listPlayers(c echo.Context, v Visit) error {
	m := v.Game.Base()
	moderator, err := m.Room.AsModerator(v.Viewer)
	if err != nil {
		return err
	}
	p.Offset, err = web.Number("offset", c.QueryParam("offset"), 0)
	if err != nil {
		return err
	}
	p.Search = c.QueryParam("search")
	p.Previous = max(0, p.Offset-rosterPageSize)
	p.Roster = m.Roster(moderator, p.Search, p.Offset, rosterPageSize)
	if p.Offset+rosterPageSize < p.Roster.Total {
		p.Next = p.Offset + rosterPageSize
	}
	return nil
}

// tradeToken swaps the token in a link for a cookie, if the match accepts it.
func (s *Lobby) tradeToken(c echo.Context, token, cookie string, accepts func(match.Who) bool) error {
	err := s.ReadMatch(web.Context(c), Ref(c), domain.Holder(token), func(v Visit) error {
		if !accepts(v.Who()) {
			return s.WrongToken(c, domain.Refuse(domain.Unauthorized, "refusal.badControlLink"))
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.setRoomCookie(c, cookie, token)
	return web.RedirectWithoutToken(c)
}
