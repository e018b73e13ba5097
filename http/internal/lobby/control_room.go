package lobby

import (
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

// roomPanels are the parts of the control page that act on the room. They are read from
// its latest match, so that every match's page shows what a press would change.
type roomPanels struct {
	Room       roomState
	Screen     string
	Report     string
	Webhooks   templates.Part
	Entry      entryPanel
	Crew       []crewReply
	CrewIsFull bool
	Languages  []languageChoice

	JoinAll    *linkReply
	Links      []linkReply
	LinkSearch string
	LinkPager  web.Pager

	Table      room.Table
	TablePager web.Pager
}

// roomState is the room's settings, and what can still be done to it.
type roomState struct {
	match.Header
	// Open says that people can join, Playing that a match is under way, and Closed that the room is erased.
	Open    bool
	Playing bool
	Closed  bool
	// People counts those who are in the room, present or not.
	People int
}

func roomStateOf(m *match.Match, viewer domain.Viewer, now time.Time) roomState {
	head := m.Header(m.Identify(viewer), "", time.Time{}, now)
	if head.Crew != nil {
		head.Host = &head.Crew.Settings
	}
	return roomState{
		Header:  head,
		Open:    m.CheckJoinable(now) == nil,
		Playing: m.CheckInPlay() == nil,
		Closed:  m.Room.Closed(),
		People:  m.Room.PeopleIn(),
	}
}

func (s *Lobby) roomPanels(c echo.Context) (roomPanels, error) {
	id := c.Param("id")
	base := s.Base(c)
	viewer := s.Viewer(c)
	return readBase(s, c, roomRef(c), func(m *match.Match, now time.Time) (roomPanels, error) {
		host, err := m.Room.AsHost(viewer)
		if err != nil {
			return roomPanels{}, err
		}
		entry, err := s.entryPanel(c, m.Room, host)
		if err != nil {
			return roomPanels{}, err
		}
		p := roomPanels{
			Room:       roomStateOf(m, viewer, now),
			Screen:     screenURL(base, id, host),
			Report:     ReportURL(base, m.Room, host),
			Webhooks:   s.WebhookPanel(c, m.Room.ID(), "/api/matches/"+id),
			Entry:      entry,
			Crew:       crewReplies(base, m.ID, host),
			CrewIsFull: host.CrewIsFull(),
			Languages:  languageChoices(m.Language()),
		}
		if secret := m.JoinAll(m.Identify(viewer), now).Secret; secret != "" {
			p.JoinAll = &linkReply{LinkView: host.FindLinks(secret)[0], URL: linkURL(base, m.Room.ID(), secret)}
		}
		if err := p.listLinks(c, base, m.Room, host); err != nil {
			return roomPanels{}, err
		}
		if err := p.readTable(c, m.Room, viewer); err != nil {
			return roomPanels{}, err
		}
		return p, nil
	})
}

// listLinks fills in one page of the links, without the one for everybody.
func (p *roomPanels) listLinks(c echo.Context, base string, r *room.Room, host room.Host) error {
	pager, err := web.ReadPager(c, "linkOffset", shownLinks)
	if err != nil {
		return err
	}
	p.LinkSearch = c.QueryParam("link")
	links, total := host.OtherLinks(p.LinkSearch, pager.Offset, pager.Size)
	pager.Length = total
	p.LinkPager = pager
	p.Links = linkReplies(base, r.ID(), links).Links
	return nil
}

// readTable fills in one page of the room's table.
func (p *roomPanels) readTable(c echo.Context, r *room.Room, viewer domain.Viewer) error {
	pager, err := web.ReadPager(c, "tableOffset", room.TopPlaces)
	if err != nil {
		return err
	}
	p.Table, err = r.Table(viewer, pager.Offset, pager.Size)
	if err != nil {
		return err
	}
	pager.Length = p.Table.Total
	p.TablePager = pager
	return nil
}

// ReportURL is empty while the report has no link.
func ReportURL(base string, r *room.Room, host room.Host) string {
	if host.ReportSecret() == "" {
		return ""
	}
	return base + "/report/" + r.ID() + "/" + host.ReportSecret()
}
