package lobby

import (
	"cmp"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/http/internal/web"
	"parlor/templates"
)

// shownLinks is how many links the control page lists at once, each with its QR code.
const shownLinks = 6

func (s *Lobby) controlRoutes() { s.Echo.GET("/control/:id", s.showControl) }

type controlPage struct {
	Head  match.Header
	Game  *Game
	Panel templates.Part
	// Webhooks is their panel.
	Webhooks templates.Part
	// API is the path of the match's routes.
	API, Base, Screen string
	// Token is empty for an admin who does not have the host's.
	Token   string
	JoinAll *linkReply
	Links   []linkReply
	// MoreLinks counts the links after those that are listed.
	MoreLinks                            int
	LinkSearch                           string
	PreviousLinks, LinkOffset, NextLinks int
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

	Entry     entryPanel
	Crew      []crewReply
	Languages []languageChoice

	Roster           match.Roster
	Search           string
	Previous, Offset int
	Next             int
}

func (s *Lobby) showControl(c echo.Context) error {
	if token := web.LinkToken(c); token != "" {
		return s.tradeToken(c, token, hostCookie, func(who match.Who) bool { return who.Host })
	}
	var page templates.Page
	err := s.ReadMatch(web.Context(c), Ref(c), s.Viewer(c), func(v Visit) error {
		if !v.Who().Runs() {
			return domain.Refuse(domain.Unauthorized, "this page is the host's; open it with the control link from when the game was created")
		}
		page = v.goLive(v.pages.Panel(v))
		data, err := s.controlPage(c, v)
		data.Panel = page.Body
		page.Title, page.Wide, page.Body = web.Say(c, "control.title", "Name", data.Head.Name), true, templates.Part{Name: "control", Data: data}
		page.Styles = append([]string{"lobby/control.css"}, page.Styles...)
		page.Scripts = append(page.Scripts, "lobby/control.js", "lobby/guests.js", "lobby/logo.js", "lobby/offset.js")
		return err
	})
	if err != nil {
		return err
	}
	return s.Render(c, page)
}

// newControlPage has what the host's page shares with the crew's.
func newControlPage(v Visit) controlPage {
	m := v.Game.Base()
	p := controlPage{Head: v.View.Head(), Game: v.pages, API: "/api/matches/" + m.ID, Armed: m.WaitingForPlayers(v.Now)}
	if p.Practice = m.InLobby() == nil && p.Head.Phase != match.PhaseLobby; p.Practice {
		p.Head = m.Header(v.Who(), match.PhaseLobby, time.Time{}, v.Now)
	}
	return p
}

func (s *Lobby) controlPage(c echo.Context, v Visit) (p controlPage, err error) {
	m, p := v.Game.Base(), newControlPage(v)
	p.Base, p.Webhooks = s.Base(c), s.WebhookPanel(c, m.Room(), p.API)
	p.Screen, p.OnlyLocal, p.Languages = screenURL(p.Base, m), web.OnlyLocal(p.Base), languageChoices(m.Language())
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
	p.Later = p.Later.Add(5 * time.Minute).Truncate(time.Second)
	if p.Entry, err = s.entryPanel(c, v); err != nil {
		return p, err
	}
	p.Crew, err = crewReplies(p.Base, m, v.Viewer)
	err = cmp.Or(err, p.listLinks(c, v), p.listPlayers(c, v))
	return p, err
}

// listPlayers fills in one page of the roster.
func (p *controlPage) listPlayers(c echo.Context, v Visit) (err error) {
	if p.Offset, err = web.Number("offset", c.QueryParam("offset"), 0); err != nil {
		return err
	}
	p.Search, p.Previous = c.QueryParam("search"), max(0, p.Offset-rosterPageSize)
	if p.Roster, err = v.Game.Base().Roster(v.Viewer, p.Search, p.Offset, rosterPageSize); p.Offset+rosterPageSize < p.Roster.Total {
		p.Next = p.Offset + rosterPageSize
	}
	return err
}

// listLinks fills in the link for everybody, and one page of the others.
func (p *controlPage) listLinks(c echo.Context, v Visit) (err error) {
	m := v.Game.Base()
	if p.LinkOffset, err = web.Number("linkOffset", c.QueryParam("linkOffset"), 0); err != nil {
		return err
	}
	p.LinkSearch, p.PreviousLinks, p.NextLinks = c.QueryParam("link"), max(0, p.LinkOffset-shownLinks), p.LinkOffset+shownLinks
	if secret := m.JoinSecret(v.Viewer, v.Now); secret != "" {
		open, _ := m.FindLinks(v.Viewer, secret) // The viewer runs the match.
		p.JoinAll = &linkReply{open[0], linkURL(p.Base, m.Room(), secret)}
	}
	links, err := m.FindLinks(v.Viewer, p.LinkSearch)
	links = slices.DeleteFunc(links, func(l room.LinkView) bool { return l.JoinAll && (!l.Revoked || l.Used == 0) })
	links = links[min(p.LinkOffset, len(links)):]
	p.Links = linkReplies(p.Base, m.Room(), links[:min(shownLinks, len(links))]).Links
	p.MoreLinks = len(links) - len(p.Links)
	return err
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
