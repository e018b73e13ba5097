package lobby

import (
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/http/internal/web"
	"parlor/templates"
)

// shownLinks is how many of the newest links the control page lists. The CSV has all.
const shownLinks = 6

func (s *Lobby) controlRoutes() { s.Echo.GET("/control/:id", s.showControl) }

type controlPage struct {
	Head  match.Header
	Game  *Game
	Panel templates.Part
	// API is the path of the match's routes.
	API, Base, Screen string
	// Token is empty for an admin who does not have the host's.
	Token   string
	JoinAll *linkReply
	Links   []linkReply
	// MoreLinks counts the links that are not listed.
	MoreLinks int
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

	Roster           match.Roster
	Search           string
	Previous, Offset int
	Next             int
}

func (s *Lobby) showControl(c echo.Context) error {
	if token := web.LinkToken(c); token != "" {
		return s.tradeToken(c, token, hostCookie, func(who match.Who) bool { return who.Host })
	}
	offset, err := web.Number("offset", c.QueryParam("offset"), 0)
	if err != nil {
		return err
	}
	var page templates.Page
	err = s.ReadMatch(web.Context(c), Ref(c), s.Viewer(c), func(v Visit) error {
		if !v.Who().Runs() {
			return domain.Refuse(domain.Unauthorized, "this page is the host's; open it with the control link from when the game was created")
		}
		page = v.goLive(v.pages.Panel(v))
		data, err := s.controlPage(c, v, offset)
		data.Panel = page.Body
		page.Title, page.Wide, page.Body = "Hosting "+data.Head.Name, true, templates.Part{Name: "control", Data: data}
		page.Styles, page.Scripts = append([]string{"lobby/control.css"}, page.Styles...), append(page.Scripts, "lobby/control.js")
		return err
	})
	if err != nil {
		return err
	}
	return s.Render(c, page)
}

func (s *Lobby) controlPage(c echo.Context, v Visit, offset int) (controlPage, error) {
	m, base := v.Game.Base(), s.Base(c)
	p := controlPage{
		Head: v.View.Head(), Game: v.pages, API: "/api/matches/" + m.ID, Base: base, Screen: screenURL(base, m),
		OnlyLocal: web.OnlyLocal(base), Search: c.QueryParam("search"), Offset: offset, Previous: max(0, offset-rosterPageSize),
	}
	if v.Who().Host {
		p.Token = roomToken(c, hostCookie, m.Room())
	}
	if p.OnlyLocal && s.LANURL != "" && p.Token != "" {
		p.LANControl = controlURL(s.LANURL, m.ID, p.Token)
	}
	p.Later, p.FromNow = p.Head.StartingTime, !p.Head.StartingTime.After(v.Now)
	if p.FromNow {
		p.Later = v.Now
	}
	p.Armed = m.WaitingForPlayers(v.Now)
	p.Later = p.Later.Add(5 * time.Minute).Truncate(time.Second)
	links, err := m.Links(v.Viewer)
	if err != nil {
		return p, err
	}
	for _, l := range slices.Backward(links) {
		switch {
		case l.JoinAll && p.JoinAll == nil:
			p.JoinAll = &linkReply{l, linkURL(base, m.Room(), l.Secret)}
		case len(p.Links) < shownLinks:
			p.Links = append(p.Links, linkReply{l, linkURL(base, m.Room(), l.Secret)})
		default:
			p.MoreLinks++
		}
	}
	if p.Roster, err = m.Roster(v.Viewer, p.Search, offset, rosterPageSize); offset+rosterPageSize < p.Roster.Total {
		p.Next = offset + rosterPageSize
	}
	return p, err
}

// tradeToken swaps the token in a link for a cookie, if the match accepts it.
func (s *Lobby) tradeToken(c echo.Context, token, cookie string, accepts func(match.Who) bool) error {
	err := s.ReadMatch(web.Context(c), Ref(c), domain.Holder(token), func(v Visit) error {
		if !accepts(v.Who()) {
			return s.WrongToken(c, domain.Refuse(domain.Unauthorized, "this link's token does not work for this game; it may have been replaced"))
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.setRoomCookie(c, cookie, token)
	return web.RedirectWithoutToken(c)
}
