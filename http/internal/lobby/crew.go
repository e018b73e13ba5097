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
	s.Echo.GET(MatchPath+"/crew", s.listCrew)
	s.Echo.POST(MatchPath+"/crew", s.addCrew)
	s.Echo.POST(MatchPath+"/crew/revoke", s.revokeCrew)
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

func crewReplies(base string, m *match.Match, viewer domain.Viewer) ([]crewReply, error) {
	links, err := m.Crew(viewer)
	replies := []crewReply{}
	for _, link := range links {
		replies = append(replies, newCrewReply(base, m.ID, link))
	}
	return replies, err
}

func (s *Lobby) listCrew(c echo.Context) error {
	var reply struct {
		Crew []crewReply `json:"crew"`
	}
	err := ReadGame(s, c, func(game match.Game, viewer domain.Viewer) (err error) {
		reply.Crew, err = crewReplies(s.Base(c), game.Base(), viewer)
		return err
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
	base, req := s.Base(c), engine.Request{To: Ref(c), Command: room.AddCrew{Role: body.Role}, By: s.Viewer(c)}
	if req.Once, err = web.Once(c, req.By, raw); err != nil {
		return err
	}
	req.Answer = func(game domain.Game, events []domain.Event) []byte {
		m := game.(match.Game).Base()
		return web.Encode(newCrewReply(base, m.ID, events[0].(*room.CrewAdded).Link(m.Room())))
	}
	return web.SendResult(c, s.Engine.Do(web.Context(c), req))
}

// revokeCrew closes a link in every match of the room.
func (s *Lobby) revokeCrew(c echo.Context) error {
	body, _, err := web.ReadJSON[struct {
		ID string `json:"id"`
	}](c)
	if err != nil {
		return err
	}
	cmd := room.RevokeCrew{Crew: body.ID}
	result := s.Do(c, cmd)
	if result.Err == nil {
		result.Err = s.doInRoom(c, cmd)
	}
	return web.SendResult(c, result)
}

var errNotCrew = domain.Refuse(domain.Unauthorized, "this page needs a crew link that the host has not revoked; ask the host for one")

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
			page, data = v.goLive(page), newControlPage(v)
			if data.Panel = page.Body; data.Head.Crew != nil {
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
