package lobby

import (
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/http/internal/web"
	"parlor/templates"
)

// earlyStart is how long before the planned time Start asks first, since a start cannot be undone.
const earlyStart = time.Hour

func (s *Lobby) controlRoutes() []web.Route {
	return []web.Route{
		{Pattern: "GET /control/:id", Access: web.Host | web.Admin, Handler: web.Page(s.showControl)},
	}
}

type controlPage struct {
	Head match.Header
	Game *Game
	// Kicker is the id of the line above the title.
	Kicker string
	Panel  templates.Part
	// Intro is the match's in any phase, and PlanFields the game's part of the form for the next one.
	Intro      string
	PlanFields templates.Part
	// API is the path of the match's routes.
	API  string
	Base string
	// Token and ControlLink are empty for an admin who does not have the host's token.
	Token       string
	ControlLink string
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
	// Early says that Start would begin a real match long before its planned time.
	Early bool
	// KeptTime is the starting time that the next match takes over from a rehearsal, if any.
	KeptTime time.Time
	// TakenDown says that the operator has ended the room.
	TakenDown bool

	// Seated counts the players together with those who are absent, as the roster lists both.
	Seated int
	Roster []rosterRow
	Search string
	web.Pager

	roomPanels
}

// framedControl is a control page's data, and the game's page that it frames.
type framedControl struct {
	data controlPage
	page templates.Page
}

func (s *Lobby) showControl(c echo.Context) (templates.Page, error) {
	if token := web.LinkToken(c); token != "" {
		return templates.Page{}, s.tradeToken(c, token, hostCookie, func(who match.Who) bool { return who.Host })
	}
	control, err := readVisit(s, c, Ref(c), s.Reader(c), func(v Visit) (framedControl, error) {
		if !v.Who().Runs() {
			return framedControl{}, domain.Refuse(domain.Unauthorized, "refusal.hostPageNeedsLink")
		}
		data := s.hostPage(c, v)
		if err := data.listPlayers(c, v); err != nil {
			return framedControl{}, err
		}
		return framedControl{data: data, page: v.goLive(v.pages.Panel(v))}, nil
	})
	if err != nil {
		return templates.Page{}, err
	}
	data := control.data
	data.roomPanels, err = s.roomPanels(c)
	if err != nil {
		return templates.Page{}, err
	}
	page := control.page
	data.Panel = page.Body
	page.Title = web.Say(c, "control.title", "Name", data.Head.Name)
	page.Wide = true
	page.Body = templates.Part{Name: "control", Data: data}
	page.Styles = append([]string{"lobby/control.css"}, page.Styles...)
	page.Scripts = append(page.Scripts, "lobby/control.js", "lobby/guests.js", "lobby/logo.js", "lobby/offset.js")
	return page, nil
}

// newControlPage has what the host's page shares with the crew's.
func newControlPage(v Visit) controlPage {
	m := v.Game.Base()
	p := controlPage{
		Head:      v.View.Head(),
		Game:      v.pages,
		Kicker:    "game." + v.pages.Kind + ".fullTitle",
		API:       "/api/matches/" + m.ID,
		Armed:     m.WaitingForPlayers(v.Now),
		TakenDown: m.Room.TakenDown(),
		Seated:    m.Players,
	}
	p.Practice = m.CheckInLobby() == nil && p.Head.Phase != match.PhaseLobby
	if p.Practice {
		p.Head = m.Header(v.Who(), match.PhaseLobby, time.Time{}, v.Now)
	}
	p.Early = v.Early()
	return p
}

func (s *Lobby) hostPage(c echo.Context, v Visit) controlPage {
	m := v.Game.Base()
	p := newControlPage(v)
	s.learnCode(c, p.Head.Code)
	p.Base = s.Base(c)
	p.Intro = m.Intro()
	p.KeptTime = m.KeptStartingTime(v.Now)
	if p.Plans() && v.pages.PlanFields != nil {
		p.PlanFields = v.pages.PlanFields(v)
	}
	p.ControlLink = v.ControlLink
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
	p.Pager, err = web.ReadPager(c, "offset", rosterPageSize)
	if err != nil {
		return err
	}
	p.Search = c.QueryParam("search")
	// One more than a page tells whether there is another, without counting everyone.
	found := m.FindPlayers(moderator, p.Search, p.Offset, p.Size+1)
	p.Length = p.Offset + len(found)
	for _, seat := range found[:min(p.Size, len(found))] {
		p.Roster = append(p.Roster, rosterRow{SeatView: seat, SameLink: moderator.CameBy(seat.LinkID)})
	}
	return nil
}

// tradeToken swaps the token in a link for a cookie, if the match accepts it.
func (s *Lobby) tradeToken(c echo.Context, token, cookie string, accepts func(match.Who) bool) error {
	accepted, err := readBase(s, c, Ref(c), func(m *match.Match, _ time.Time) (bool, error) {
		return accepts(m.Identify(domain.Holder(token))), nil
	})
	if err != nil {
		return err
	}
	if !accepted {
		return s.WrongToken(c, domain.Refuse(domain.Unauthorized, "refusal.badControlLink"))
	}
	s.setRoomCookie(c, cookie, token)
	return web.RedirectWithoutToken(c)
}
