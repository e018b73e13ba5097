package lobby

import (
	"cmp"
	"slices"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/room"
	"parlor/http/internal/web"
)

const (
	shownGuests      = 10
	maxGuestPageSize = 1000
)

type entryBody struct {
	Mode room.Mode `json:"mode" jsonschema:"required,enum=open,enum=guests,enum=signIn"`
}

type referenceBody struct {
	_         struct{} `schema:"GuestReference"`
	Reference string   `json:"reference" jsonschema:"required"`
}

func (s *Lobby) entryRoutes() []web.Route {
	return []web.Route{
		{
			Pattern:     "POST " + MatchPath + "/entry",
			Access:      web.Host | web.Admin,
			Summary:     "Sets what the links that many share ask of whoever joins",
			Description: "Seats that are taken stay, and a link of one use asks nothing. signIn is refused on a server without a provider.",
			Params:      web.RoomID,
			Handler:     web.Command(s.setEntry),
		},
		{
			Pattern: "GET " + MatchPath + "/guests",
			Access:  web.Host | web.Admin,
			Summary: "Lists the guests with their ticket links, at most 1,000 at a time",
			Params:  web.RoomID,
			Query:   guestPageQuery{},
			Handler: web.Read(s.listGuests).Compressed(),
		},
		{
			Pattern: "POST " + MatchPath + "/guests/free",
			Access:  web.Host | web.Admin,
			Summary: "Removes whoever holds a guest's seat, and lets the reference join again",
			Params:  web.RoomID,
			Handler: Send(s.Matches, func(body referenceBody) domain.Command { return room.FreeGuest{Reference: body.Reference} }),
		},
		{
			Pattern: "POST " + MatchPath + "/guests/erase",
			Access:  web.Host | web.Admin,
			Summary: "Takes a guest off the list, and erases their reference, name and texts in every match of the room",
			Params:  web.RoomID,
			Handler: web.Command(s.eraseGuest),
		},
	}
}

func (s *Lobby) setEntry(c echo.Context, body entryBody) (web.Done, error) {
	if body.Mode == room.EntrySignIn && len(s.Providers) == 0 {
		// A stranger is refused as one, and learns nothing of the server.
		return web.Done{}, cmp.Or(s.guardHost(c), domain.BadField("mode", "api.noSignInProvider"))
	}
	return web.DoneOf(s.Do(c, room.SetEntry{Mode: body.Mode}))
}

type guestReply struct {
	room.GuestView
	URL string `json:"url" doc:"The guest's ticket link"`
}

type guestsReply struct {
	_      struct{}     `schema:"Guests"`
	Listed int          `json:"listed"`
	In     int          `json:"in" doc:"Counts the listed guests who have a seat"`
	Total  int          `json:"total" doc:"Counts those that the search finds"`
	Guests []guestReply `json:"guests"`
}

// guestQuery asks for the guests whom a search finds.
type guestQuery struct {
	Search string `json:"search" doc:"Part of a reference or a name"`
	Status string `json:"status" jsonschema:"enum=expected,enum=in,enum=removed,enum=revoked"`
}

type guestPageQuery struct {
	guestQuery
	web.PagerQuery
}

func (q guestQuery) check() error {
	if !slices.Contains([]string{"", "expected", "in", "removed", "revoked"}, q.Status) {
		return domain.BadField("status", "api.badGuestStatus")
	}
	return nil
}

// find returns one page of the guests, and how many the query finds. Only a search reads them all.
func (q guestQuery) find(host room.Host, pager web.Pager) (page room.GuestList, total int) {
	if q == (guestQuery{}) {
		page = host.GuestsFrom(pager.Offset, pager.Size)
		return page, page.Listed
	}
	page = host.FindGuests(q.Search, q.Status)
	total = len(page.Found)
	page.Found = web.PageOf(pager, page.Found)
	return page, total
}

func (s *Lobby) findGuests(c echo.Context, r *room.Room, host room.Host, query guestQuery, pager web.Pager) (guestsReply, error) {
	if err := query.check(); err != nil {
		return guestsReply{}, err
	}
	list, total := query.find(host, pager)
	reply := guestsReply{Listed: list.Listed, In: list.In, Total: total, Guests: []guestReply{}}
	base := s.Base(c)
	for _, guest := range list.Found {
		reply.Guests = append(reply.Guests, guestReply{GuestView: guest, URL: linkURL(base, r.ID(), guest.Secret)})
	}
	return reply, nil
}

func (s *Lobby) listGuests(c echo.Context) (guestsReply, error) {
	pager, err := web.ReadLimitedPager(c, maxGuestPageSize)
	if err != nil {
		return guestsReply{}, err
	}
	query := guestQuery{Search: c.QueryParam("search"), Status: c.QueryParam("status")}
	return readAsHost(s, c, func(r *room.Room, host room.Host) (guestsReply, error) {
		return s.findGuests(c, r, host, query, pager)
	})
}

func (s *Lobby) eraseGuest(c echo.Context, body referenceBody) (eraseReply, error) {
	return s.sendErasure(c, room.EraseGuest{Reference: body.Reference}, (*room.Room).Matches)
}

// entryPanel is the control page's part on who may come in.
type entryPanel struct {
	guestQuery
	guestsReply
	web.Pager
	Mode      room.Mode
	Providers []web.Provider
}

func (s *Lobby) entryPanel(c echo.Context, r *room.Room, host room.Host) (entryPanel, error) {
	pager, err := web.ReadPager(c, "guestOffset", shownGuests)
	if err != nil {
		return entryPanel{}, err
	}
	query := guestQuery{Search: c.QueryParam("guest"), Status: c.QueryParam("guestStatus")}
	found, err := s.findGuests(c, r, host, query, pager)
	if err != nil {
		return entryPanel{}, err
	}
	pager.Length = found.Total
	return entryPanel{
		guestQuery:  query,
		guestsReply: found,
		Pager:       pager,
		Mode:        r.Entry(),
		Providers:   s.Providers,
	}, nil
}
