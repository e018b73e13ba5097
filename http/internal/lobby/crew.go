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

func (s *Lobby) crewRoutes() {
	type revokeBody struct {
		ID string `json:"id"`
	}
	s.Echo.GET(MatchPath+"/crew", s.listCrew)
	s.Echo.POST(MatchPath+"/crew", s.addCrew)
	s.Echo.POST(MatchPath+"/crew/revoke", Command(s, func(b revokeBody) domain.Command { return room.RevokeCrew{Crew: b.ID} }))
	s.Echo.GET(crewPath(room.ByModerator, ":id"), s.showCrewPage(room.ByModerator, moderatorCookie, func(who match.Who) bool { return who.Moderator }))
	s.Echo.GET(crewPath(room.ByStage, ":id"), s.showCrewPage(room.ByStage, stageCookie, func(who match.Who) bool { return who.Stage }))
}

func crewPath(role room.Role, id string) string { return "/" + string(role) + "/" + id }

type crewReply struct {
	room.CrewLink
	URL string `json:"url"`
}

func newCrewReply(base, id string, link room.CrewLink) crewReply {
	return crewReply{link, base + crewPath(link.Role, id) + "?token=" + link.Token}
}

func crewReplies(base, id string, host room.Host) []crewReply {
	replies := []crewReply{}
	for _, link := range host.Crew() {
		replies = append(replies, newCrewReply(base, id, link))
	}
	return replies
}

func (s *Lobby) listCrew(c echo.Context) error {
	var reply struct {
		Crew []crewReply `json:"crew"`
	}
	err := s.readAsHost(c, roomRef(c), func(r *room.Room, host room.Host) {
		reply.Crew = crewReplies(s.Base(c), r.Latest(), host)
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, reply)
}

func (s *Lobby) addCrew(c echo.Context) error {
	body, raw, err := web.ReadJSON[struct {
		Role room.Role `json:"role"`
	}](c)
	if err != nil {
		return err
	}
	base := s.Base(c)
	req := engine.Request{To: roomRef(c), Command: room.AddCrew{Role: body.Role}, By: s.Viewer(c)}
	req.Once, err = web.Once(c, req.By, raw)
	if err != nil {
		return err
	}
	req.Answer = func(game domain.Aggregate, events []domain.Event) []byte {
		m := baseOf(game)
		return web.Encode(newCrewReply(base, m.ID, events[0].(*room.CrewAdded).Link(m.Room.ID())))
	}
	return web.SendResult(c, s.Engine.Do(web.Context(c), req))
}

var errNotCrew = domain.Refuse(domain.Unauthorized, "refusal.crewLinkNeeded")

// showCrewPage is the part of the control page that one role may use.
func (s *Lobby) showCrewPage(role room.Role, cookie string, holds func(match.Who) bool) echo.HandlerFunc {
	return func(c echo.Context) error {
		if token := web.LinkToken(c); token != "" {
			return s.tradeToken(c, token, cookie, holds)
		}
		var page templates.Page
		var data controlPage
		err := s.ReadMatch(web.Context(c), Ref(c), s.Viewer(c), func(v Visit) (err error) {
			if !holds(v.Who()) && !v.Who().Runs() {
				return errNotCrew
			}
			if v.pages.CrewPanel != nil {
				page = v.pages.CrewPanel(v, role)
			}
			page = v.goLive(page)
			data = newControlPage(v)
			data.Room = roomStateOf(v.Game.Base(), v.Viewer, v.Now)
			data.Panel = page.Body
			if data.Head.Crew != nil {
				data.Head.Host = &data.Head.Crew.Settings
			}
			if role == room.ByModerator {
				err = data.listPlayers(c, v)
			}
			return err
		})
		if err != nil {
			return err
		}
		// The crew follows a rematch, unless they came back to check a claim.
		if data.Head.Next != "" && c.QueryParam("past") == "" {
			return c.Redirect(http.StatusSeeOther, crewPath(role, data.Head.Next))
		}
		page.Title, page.Bare, page.Body = data.Head.Name, true, templates.Part{Name: "crew-" + string(role), Data: data}
		page.Styles, page.Scripts = append([]string{"lobby/control.css"}, page.Styles...), append(page.Scripts, "lobby/control.js")
		return s.Render(c, page)
	}
}
