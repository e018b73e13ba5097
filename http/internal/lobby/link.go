package lobby

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
)

// maxLinkBodyBytes has room for the most references, each of full length.
const maxLinkBodyBytes = 4 << 20

func (s *Lobby) linkRoutes() {
	type revokeBody struct {
		LinkID string `json:"linkId"`
	}
	s.Echo.POST("/api/newLink", func(c echo.Context) error {
		return s.newLinks(c, engine.Latest(roomOf(web.Bearer(c))))
	})
	s.Echo.POST(MatchPath+"/links", func(c echo.Context) error { return s.newLinks(c, roomRef(c)) })
	s.Echo.GET(MatchPath+"/links", s.listLinks)
	s.Echo.GET(MatchPath+"/links.csv", s.exportLinks)
	s.Echo.POST(MatchPath+"/revoke", Command(s, func(b revokeBody) domain.Command { return room.RevokeLink{Link: b.LinkID} }))
	s.Echo.POST(MatchPath+"/replace-code", s.replaceCode)
}

func linkURL(base, room, secret string) string { return base + "/j/" + room + "/" + secret }

type linkReply struct {
	room.LinkView
	URL string `json:"url"`
}

type linksReply struct {
	Links []linkReply `json:"links"`
}

func linkReplies(base, room string, views []room.LinkView) linksReply {
	reply := linksReply{Links: make([]linkReply, len(views))}
	for i, view := range views {
		reply.Links[i].LinkView = view
		if view.Secret != "" {
			reply.Links[i].URL = linkURL(base, room, view.Secret)
		}
	}
	return reply
}

type newLinksBody struct {
	Count      *int               `json:"count"`
	Uses       *int               `json:"uses"`
	Reference  optional[string]   `json:"reference"`
	References optional[[]string] `json:"references"`
	Reissue    bool               `json:"reissue"`
}

func (b newLinksBody) command() (room.MakeLinks, error) {
	cmd := room.MakeLinks{Count: 1, Uses: 1, References: b.References.value}
	if b.Reference.given && !b.Reference.null {
		cmd.References = append(cmd.References, b.Reference.value)
	}
	if b.Uses != nil {
		cmd.Uses = *b.Uses
	}
	if b.Count != nil {
		cmd.Count = *b.Count
	}
	if b.References.value != nil && len(cmd.References) == 0 {
		return cmd, domain.BadField("references", "refusal.empty")
	}
	if b.Count != nil && len(cmd.References) > 0 && cmd.Count != len(cmd.References) {
		return cmd, domain.BadField("count", "api.countMismatch", "Number", cmd.Count, "OtherNumber", len(cmd.References))
	}
	if b.Count == nil && len(cmd.References) == 0 {
		// A ticket that nobody can ask for again is not what a null reference was meant to make.
		return cmd, cmp.Or(b.Reference.notNull("reference"), b.References.notNull("references"))
	}
	return cmd, nil
}

func (s *Lobby) newLinks(c echo.Context, ref engine.Ref) error {
	// Only a host may make the server read a body this large.
	err := s.requireHost(c, ref)
	if domain.CodeOf(err) == domain.NotFound && c.Param("id") == "" {
		return domain.Refuse(domain.Unauthorized, "api.bearerTokenNeeded")
	} else if err != nil {
		return err
	}
	raw, err := web.ReadBody(c, maxLinkBodyBytes)
	if err != nil {
		return err
	}
	var body newLinksBody
	if err := web.DecodeJSON(raw, &body); err != nil {
		return err
	}
	cmd, err := body.command()
	if err != nil {
		return err
	}
	req := engine.Request{To: ref, Command: cmd, By: s.Viewer(c)}
	if body.Reissue {
		req.Command = room.ReissueLinks{Uses: cmd.Uses, References: cmd.References}
	}
	return s.sendLinks(c, req, raw, cmd.References)
}

func (s *Lobby) replaceCode(c echo.Context) error {
	return s.sendLinks(c, engine.Request{To: roomRef(c), Command: room.ReplaceCode{}, By: s.Viewer(c)}, nil, nil)
}

// sendLinks answers with the links of the references or, without any, those that the command made.
func (s *Lobby) sendLinks(c echo.Context, req engine.Request, body []byte, references []string) error {
	key, err := web.Once(c, req.By, body)
	if err != nil {
		return err
	}
	base := s.Base(c)
	req.Once = key
	req.Answer = func(game domain.Aggregate, events []domain.Event) []byte {
		r := baseOf(game).Room
		if len(references) == 0 {
			return web.Encode(linkReplies(base, r.ID(), linksMade(events)))
		}
		host, _ := r.AsHost(req.By) // The command has just passed the same check.
		return web.Encode(linkReplies(base, r.ID(), host.LinksOf(references)))
	}
	return web.SendResult(c, s.Engine.Do(web.Context(c), req))
}

func linksMade(events []domain.Event) []room.LinkView {
	var views []room.LinkView
	for _, event := range events {
		if made, ok := event.(*room.LinkMade); ok {
			views = append(views, made.View())
		}
	}
	return views
}

func (s *Lobby) links(c echo.Context) (linksReply, error) {
	var reply linksReply
	search := c.QueryParam("search")
	err := s.readAsHost(c, roomRef(c), func(r *room.Room, host room.Host) {
		if search == "" {
			reply = linkReplies(s.Base(c), r.ID(), host.Links())
		} else {
			reply = linkReplies(s.Base(c), r.ID(), host.FindLinks(search))
		}
	})
	return reply, err
}

func (s *Lobby) listLinks(c echo.Context) error {
	reply, err := s.links(c)
	if err != nil {
		return err
	}
	// A browser saves the links, and shows a refusal.
	c.Response().Header().Set("Content-Disposition", `attachment; filename="links.json"`)
	return c.JSON(http.StatusOK, reply)
}

// exportLinks leaves out the link for everybody and the address of a revoked one,
// which a mail merge must not hand to anyone.
func (s *Lobby) exportLinks(c echo.Context) error {
	reply, err := s.links(c)
	if err != nil {
		return err
	}
	rows := [][]string{{"reference", "url", "uses", "used", "revoked", "id"}}
	for _, l := range reply.Links {
		if l.JoinAll {
			continue
		}
		if l.Revoked {
			l.URL = ""
		}
		rows = append(rows, []string{l.Reference, l.URL, strconv.Itoa(l.Uses), strconv.Itoa(l.Used), strconv.FormatBool(l.Revoked), l.ID})
	}
	return web.SendCSV(c, "links-"+strings.ToLower(c.Param("id"))+".csv", rows)
}
