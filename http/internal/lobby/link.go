package lobby

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
)

// maxLinkBodyBytes has room for the most references, each of full length.
const maxLinkBodyBytes = 4 << 20

func (s *Lobby) linkRoutes() []web.Route {
	newLinks := web.Read(s.newLinks).Keyed().Takes(web.JSONBody(newLinksBody{}))
	return []web.Route{
		{
			Pattern: "POST /api/newLink",
			Access:  web.Host,
			Summary: "Makes links to the room of the host's token",
			Guard:   s.requireLinkMaker,
			Handler: newLinks.Compressed(),
		},
		{
			Pattern: "POST " + MatchPath + "/links",
			Access:  web.Host | web.Admin,
			Summary: "Makes links",
			Params:  web.RoomID,
			Guard:   s.requireLinkMaker,
			Handler: newLinks.Compressed(),
		},
		{
			Pattern: "GET " + MatchPath + "/links",
			Access:  web.Host | web.Admin,
			Summary: "Lists the links, oldest first",
			Params:  web.RoomID,
			Query:   linkQuery{},
			Handler: web.Raw(s.listLinks, web.JSON(linksReply{})).Compressed(),
		},
		{
			Pattern:     "GET " + MatchPath + "/links.csv",
			Access:      web.Host | web.Admin,
			Summary:     "The links that the host made, for a mail merge",
			Description: "A revoked link has no url.",
			Params:      web.RoomID,
			Handler:     web.Raw(s.exportLinks, web.CSV).Compressed(),
		},
		{
			Pattern: "POST " + MatchPath + "/revoke",
			Access:  web.Host | web.Admin,
			Summary: "Closes a link; revoking joinAll closes the code too",
			Params:  web.RoomID,
			Handler: Send(s.Matches, revokeLinkBody.command),
		},
		{
			Pattern: "POST " + MatchPath + "/replace-code",
			Access:  web.Host | web.Admin,
			Summary: "Revokes joinAll and its code, and makes new ones",
			Params:  web.RoomID,
			Handler: web.Read(s.replaceCode).Keyed(),
		},
	}
}

type linkQuery struct {
	Search string `json:"search" doc:"A link's id, its address or part of its reference; exact matches come first, then the newest"`
}

type revokeLinkBody struct {
	LinkID string `json:"linkId" jsonschema:"required"`
}

func (b revokeLinkBody) command() domain.Command { return room.RevokeLink{Link: b.LinkID} }

func linkURL(base, room, secret string) string { return base + "/j/" + room + "/" + secret }

type linkReply struct {
	room.LinkView
	URL string `json:"url"`
}

type linksReply struct {
	_     struct{}    `schema:"Links"`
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
	_          struct{}               `schema:"NewLinks"`
	Count      *int                   `json:"count" jsonschema:"maximum=10000" doc:"Without it, 1"`
	Uses       *int                   `json:"uses" doc:"0 is unlimited. Without it, 1"`
	Reference  web.Optional[string]   `json:"reference" doc:"Short for references with one entry"`
	References web.Optional[[]string] `json:"references" jsonschema:"maxItems=10000,maxLength=200" doc:"One link for each, in this order. A reference that has a link gets that link again. Email addresses ignore letter case."`
	Reissue    bool                   `json:"reissue" doc:"Revokes the link of each reference and makes a new one. For a ticket that was used, the new one moves that person's seat"`
}

func (b newLinksBody) command() (room.MakeLinks, error) {
	cmd := room.MakeLinks{Count: 1, Uses: 1, References: b.References.Value}
	if b.Reference.Given && !b.Reference.Null {
		cmd.References = append(cmd.References, b.Reference.Value)
	}
	if b.Uses != nil {
		cmd.Uses = *b.Uses
	}
	if b.Count != nil {
		cmd.Count = *b.Count
	}
	if b.References.Value != nil && len(cmd.References) == 0 {
		return room.MakeLinks{}, domain.BadField("references", "refusal.empty")
	}
	if b.Count != nil && len(cmd.References) > 0 && cmd.Count != len(cmd.References) {
		return room.MakeLinks{}, domain.BadField("count", "api.countMismatch", "Number", cmd.Count, "OtherNumber", len(cmd.References))
	}
	if b.Count == nil && len(cmd.References) == 0 {
		// A ticket that nobody can ask for again is not what a null reference was meant to make.
		if err := cmp.Or(b.Reference.NotNull("reference"), b.References.NotNull("references")); err != nil {
			return room.MakeLinks{}, err
		}
	}
	return cmd, nil
}

// linkRoomID is the room in the path or, without one, that of the bearer token.
func linkRoomID(c echo.Context) string { return cmp.Or(c.Param("id"), roomOf(web.Bearer(c))) }

func linkRoomRef(c echo.Context) engine.Ref { return engine.Latest(linkRoomID(c)) }

// requireLinkMaker keeps a stranger from making the server read a body as large as a list of references.
func (s *Lobby) requireLinkMaker(c echo.Context) error {
	err := s.requireHost(c, linkRoomRef(c))
	if domain.CodeOf(err) == domain.NotFound && c.Param("id") == "" {
		return domain.Refuse(domain.Unauthorized, "api.bearerTokenNeeded")
	}
	return err
}

func (s *Lobby) newLinks(c echo.Context) (linksReply, error) {
	if err := s.AdmitBody(c, s.NewJob(c, linkRoomID(c))); err != nil {
		return linksReply{}, err
	}
	raw, err := web.ReadBody(c, maxLinkBodyBytes)
	if err != nil {
		return linksReply{}, err
	}
	var body newLinksBody
	if err := web.DecodeJSON(raw, &body); err != nil {
		return linksReply{}, err
	}
	cmd, err := body.command()
	if err != nil {
		return linksReply{}, err
	}
	if body.Reissue {
		return s.sendLinks(c, room.ReissueLinks{Uses: cmd.Uses, References: cmd.References}, raw, cmd.References)
	}
	return s.sendLinks(c, cmd, raw, cmd.References)
}

func (s *Lobby) replaceCode(c echo.Context) (linksReply, error) {
	return s.sendLinks(c, room.ReplaceCode{}, nil, nil)
}

// sendLinks answers with the links of the references or, without any, those that the command made.
func (s *Lobby) sendLinks(c echo.Context, cmd room.Command, body []byte, references []string) (linksReply, error) {
	viewer := s.Viewer(c)
	key, err := web.IdempotencyKey(c, viewer, body)
	if err != nil {
		return linksReply{}, err
	}
	base := s.Base(c)
	request := engine.Request{To: linkRoomRef(c), Command: cmd, By: viewer, IdempotencyKey: key}
	return engine.Send(web.Context(c), s.Engine, request, func(game match.Game, events []domain.Event) linksReply {
		r := game.Base().Room
		if len(references) == 0 {
			return linkReplies(base, r.ID(), linksMade(events))
		}
		host, _ := r.AsHost(viewer) // The command has just passed the same check.
		return linkReplies(base, r.ID(), host.LinksOf(references))
	})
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

// links lists the links that a request's search finds, or all of them.
func (s *Lobby) links(c echo.Context) (web.Export[linkReply], error) {
	if err := s.guardHost(c); err != nil {
		return web.Export[linkReply]{}, err
	}
	search := c.QueryParam("search")
	var found []string
	page := func(offset, limit int) ([]linkReply, error) {
		return readAsHost(s, c, func(r *room.Room, host room.Host) ([]linkReply, error) {
			if search == "" {
				return linkReplies(s.Base(c), r.ID(), host.LinksFrom(offset, limit)).Links, nil
			}
			if offset == 0 {
				for _, link := range host.FindLinks(search) {
					found = append(found, link.ID)
				}
			}
			ids := web.PageOf(web.Pager{Offset: offset, Size: limit}, found)
			return linkReplies(s.Base(c), r.ID(), host.LinksByID(ids)).Links, nil
		})
	}
	return web.Export[linkReply]{Site: s.Site, Job: s.NewJob(c, c.Param("id")), Page: page}, nil
}

func (s *Lobby) listLinks(c echo.Context) error {
	links, err := s.links(c)
	if err != nil {
		return err
	}
	// A browser saves the links, and shows a refusal.
	web.Download(c, echo.MIMEApplicationJSON, "links.json")
	return links.SendJSON(c, linksReply{Links: []linkReply{}}, "links")
}

func (s *Lobby) exportLinks(c echo.Context) error {
	links, err := s.links(c)
	if err != nil {
		return err
	}
	header := []string{"reference", "url", "uses", "used", "revoked", "id"}
	return links.SendCSV(c, "links-"+strings.ToLower(c.Param("id"))+".csv", header, linkRow)
}

// linkRow leaves out the link for everybody and the address of a revoked one,
// which a mail merge must not hand to anyone.
func linkRow(l linkReply) []string {
	if l.JoinAll {
		return nil
	}
	if l.Revoked {
		l.URL = ""
	}
	return []string{l.Reference, l.URL, strconv.Itoa(l.Uses), strconv.Itoa(l.Used), strconv.FormatBool(l.Revoked), l.ID}
}
