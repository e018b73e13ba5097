package lobby

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
	"parlor/templates"
)

// A browser keeps each role's link in a cookie of its own, so it can hold both.
const (
	moderatorCookie = "parlor_moderator_"
	stageCookie     = "parlor_stage_"
)

func (s *Lobby) crewRoutes() []web.Route {
	return []web.Route{
		{
			Pattern: "GET " + MatchPath + "/crew",
			Access:  web.Host | web.Admin,
			Summary: "Lists the crew links that work",
			Params:  web.RoomID,
			Handler: web.Read(s.listCrew),
		},
		{
			Pattern:     "POST " + MatchPath + "/crew",
			Access:      web.Host | web.Admin,
			Summary:     "Makes a link for a moderator or a stage hand",
			Description: "A room can have 20. Each works in all its matches, earlier ones included.",
			Params:      web.RoomID,
			Handler:     web.KeyedCommand(s.addCrew),
		},
		{
			Pattern: "POST " + MatchPath + "/crew/revoke",
			Access:  web.Host | web.Admin,
			Summary: "Closes one crew link, in every match of the room",
			Params:  web.RoomID,
			Handler: Send(s.Matches, revokeCrewBody.command),
		},
		{Pattern: "GET /moderator/:id", Access: web.Host | web.Admin | web.Moderator, Handler: s.crewPage(moderatorRole)},
		{Pattern: "GET /stage/:id", Access: web.Host | web.Admin | web.Stage, Handler: s.crewPage(stageRole)},
	}
}

// crewRole is what the pages of the roles differ in.
type crewRole struct {
	name   room.Role
	cookie string
	heldBy func(match.Who) bool
}

var (
	moderatorRole = crewRole{
		name:   room.ByModerator,
		cookie: moderatorCookie,
		heldBy: func(who match.Who) bool { return who.Moderator },
	}
	stageRole = crewRole{
		name:   room.ByStage,
		cookie: stageCookie,
		heldBy: func(who match.Who) bool { return who.Stage },
	}
)

type addCrewBody struct {
	Role room.Role `json:"role" jsonschema:"required,enum=moderator,enum=stage"`
}

type revokeCrewBody struct {
	ID string `json:"id" jsonschema:"required"`
}

func (b revokeCrewBody) command() domain.Command { return room.RevokeCrew{Crew: b.ID} }

func crewPath(role room.Role, id string) string { return "/" + string(role) + "/" + id }

type crewReply struct {
	_ struct{} `schema:"CrewLink"`
	room.CrewLink
	URL string `json:"url" doc:"The role's page; it signs its visitor in"`
}

func newCrewReply(base, id string, link room.CrewLink) crewReply {
	return crewReply{CrewLink: link, URL: base + crewPath(link.Role, id) + "?token=" + link.Token}
}

func crewReplies(base, id string, host room.Host) []crewReply {
	replies := []crewReply{}
	for _, link := range host.Crew() {
		replies = append(replies, newCrewReply(base, id, link))
	}
	return replies
}

type crewList struct {
	Crew []crewReply `json:"crew"`
}

func (s *Lobby) listCrew(c echo.Context) (crewList, error) {
	return readAsHost(s, c, func(r *room.Room, host room.Host) (crewList, error) {
		return crewList{Crew: crewReplies(s.Base(c), r.Latest(), host)}, nil
	})
}

func (s *Lobby) addCrew(c echo.Context, body addCrewBody, raw []byte) (crewReply, error) {
	viewer := s.Viewer(c)
	key, err := web.IdempotencyKey(c, viewer, raw)
	if err != nil {
		return crewReply{}, err
	}
	base := s.Base(c)
	request := engine.Request{To: roomRef(c), Command: room.AddCrew{Role: body.Role}, By: viewer, IdempotencyKey: key}
	return engine.Send(web.Context(c), s.Engine, request, func(game match.Game, events []domain.Event) crewReply {
		m := game.Base()
		return newCrewReply(base, m.ID, events[0].(*room.CrewAdded).Link(m.Room.ID()))
	})
}

var errNotCrew = domain.Refuse(domain.Unauthorized, "refusal.crewLinkNeeded")

// crewPage is the part of the control page that one role may use.
func (s *Lobby) crewPage(role crewRole) web.Handler {
	return web.Page(func(c echo.Context) (templates.Page, error) {
		if token := web.LinkToken(c); token != "" {
			return templates.Page{}, s.tradeToken(c, token, role.cookie, role.heldBy)
		}
		control, err := readVisit(s, c, Ref(c), s.Viewer(c), func(v Visit) (framedControl, error) { return role.control(c, v) })
		if err != nil {
			return templates.Page{}, err
		}
		head := control.data.Head
		// The crew follows a rematch, unless they came back to check a claim.
		if head.Next != "" && c.QueryParam("past") == "" {
			return templates.Page{}, c.Redirect(http.StatusSeeOther, crewPath(role.name, head.Next))
		}
		page := control.page
		page.Title = head.Name
		page.Bare = true
		page.Body = templates.Part{Name: "crew-" + string(role.name), Data: control.data}
		page.Styles = append([]string{"lobby/control.css"}, page.Styles...)
		page.Scripts = append(page.Scripts, "lobby/control.js")
		return page, nil
	})
}

func (role crewRole) control(c echo.Context, v Visit) (framedControl, error) {
	if !role.heldBy(v.Who()) && !v.Who().Runs() {
		return framedControl{}, errNotCrew
	}
	var page templates.Page
	if v.pages.CrewPanel != nil {
		page = v.pages.CrewPanel(v, role.name)
	}
	data := newControlPage(v)
	data.Room = roomStateOf(v.Game.Base(), v.Viewer, v.Now)
	data.Kicker = "crew." + string(role.name)
	data.Panel = page.Body
	if data.Head.Crew != nil {
		data.Head.Host = &data.Head.Crew.Settings
	}
	if role.name == room.ByModerator {
		if err := data.listPlayers(c, v); err != nil {
			return framedControl{}, err
		}
	}
	return framedControl{data: data, page: v.goLive(page)}, nil
}
