package lobby

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/room"
	"parlor/http/internal/upload"
	"parlor/http/internal/upload/guestlist"
	"parlor/http/internal/web"
	"parlor/projections/admission"
)

// An address may send so many lists at once, and then one in each period. One is read at a time.
const (
	guestListBurst   = 200
	guestListEvery   = 5 * time.Second
	maxListsWaiting  = 8
	shownGuests      = 10
	maxGuestPageSize = 1000
)

type guestRoutes struct {
	*Lobby
	uploads *web.Throttle
	lists   *admission.Queue
}

type referenceBody struct {
	Reference string `json:"reference"`
}

func (s *Lobby) entryRoutes() []web.Route {
	full := domain.Refuse(domain.Unavailable, "refusal.listsBusy")
	g := guestRoutes{s, web.NewThrottle(guestListBurst, guestListEvery), admission.New(admission.Limits{Running: 1, Waiting: maxListsWaiting}, full)}
	s.Echo.POST(MatchPath+"/entry", s.setEntry)
	s.Echo.GET(MatchPath+"/guests", g.list)
	s.Echo.POST(MatchPath+"/guests", g.add)
	s.Echo.POST(MatchPath+"/guests/preview", g.preview)
	s.Echo.POST(MatchPath+"/guests/free", Command(s, func(b referenceBody) domain.Command { return room.FreeGuest{Reference: b.Reference} }))
	s.Echo.POST(MatchPath+"/guests/erase", g.erase)
	return nil
}

func (s *Lobby) setEntry(c echo.Context) error {
	body, _, err := web.ReadJSON[struct {
		Mode room.Mode `json:"mode"`
	}](c)
	if err != nil {
		return err
	}
	if err := s.requireHost(c, roomRef(c)); err != nil {
		return err
	}
	if body.Mode == room.EntrySignIn && len(s.Providers) == 0 {
		return domain.BadField("mode", "api.noSignInProvider")
	}
	return web.SendResult(c, s.Do(c, room.SetEntry{Mode: body.Mode}))
}

// read reads a host's list in the way that the query chooses.
func (g guestRoutes) read(c echo.Context) (list guestlist.List, err error) {
	if err := g.requireHost(c, roomRef(c)); err != nil {
		return list, err
	}
	if !g.uploads.Charge(g.Address(c), g.Engine.Now()) {
		return list, domain.SlowDown(guestListEvery, "refusal.listRate")
	}
	defer func() { g.uploads.RefundIfBusy(g.Address(c), g.Engine.Now(), err) }()
	file, chosen, err := upload.ReadFile(c, guestlist.MaxFileBytes)
	if err != nil {
		return list, err
	}
	if err := g.lists.Enter(web.Context(c)); err != nil {
		return list, err
	}
	defer g.lists.Leave()
	list, err = guestlist.Read(file, guestlist.Choices{
		Choices: chosen, Header: c.QueryParam("header"), Reference: c.QueryParam("reference"),
		Name: c.QueryParam("name"), Surname: c.QueryParam("surname"), GuessName: c.QueryParam("guessName") == "true",
	})
	language := web.Language(c)
	for i, problem := range list.Problems {
		if refusal, ok := errors.AsType[*domain.Refusal](problem.Cause); ok {
			list.Problems[i].Text = language.Explain(refusal)
		}
	}
	return list, err
}

func (g guestRoutes) preview(c echo.Context) error {
	list, err := g.read(c)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, list)
}

// add answers with the preview, so that nobody loses a line without being told.
func (g guestRoutes) add(c echo.Context) error {
	list, err := g.read(c)
	if err == nil {
		err = list.Usable()
	}
	if err != nil {
		return err
	}
	cmd := room.AddGuests{Guests: make([]room.Guest, len(list.Guests))}
	for i, guest := range list.Guests {
		cmd.Guests[i] = guest.Guest
	}
	result := g.Do(c, cmd)
	if result.Err != nil {
		g.uploads.RefundIfBusy(g.Address(c), g.Engine.Now(), result.Err)
		return result.Err
	}
	added := 0
	for _, event := range result.Events {
		if listed, ok := event.(*room.TicketListed); !ok || !listed.Renamed {
			added++
		}
	}
	return c.JSON(http.StatusOK, struct {
		guestlist.List
		Added int `json:"added"`
	}{list, added})
}

type guestReply struct {
	room.GuestView
	URL string `json:"url"`
}

type guestsReply struct {
	Listed int          `json:"listed"`
	In     int          `json:"in"`
	Total  int          `json:"total"`
	Guests []guestReply `json:"guests"`
}

// guestQuery asks for one page of the guests whom a search finds.
type guestQuery struct {
	Search string
	Status string
	Offset int
	Limit  int
}

func (q guestQuery) check() error {
	if !slices.Contains([]string{"", "expected", "in", "removed", "revoked"}, q.Status) {
		return domain.BadField("status", "api.badGuestStatus")
	}
	return nil
}

func (q guestQuery) find(base string, r *room.Room, host room.Host) guestsReply {
	list := host.FindGuests(q.Search, q.Status)
	reply := guestsReply{Listed: list.Listed, In: list.In, Total: len(list.Found), Guests: []guestReply{}}
	page := list.Found[min(q.Offset, reply.Total):]
	for _, guest := range page[:min(q.Limit, len(page))] {
		reply.Guests = append(reply.Guests, guestReply{guest, linkURL(base, r.ID(), guest.Secret)})
	}
	return reply
}

func (g guestRoutes) list(c echo.Context) error {
	offset, err := web.Number("offset", c.QueryParam("offset"), 0)
	if err != nil {
		return err
	}
	limit, err := web.Number("limit", c.QueryParam("limit"), maxGuestPageSize)
	if err != nil {
		return err
	}
	query := guestQuery{Search: c.QueryParam("search"), Status: c.QueryParam("status"), Offset: offset, Limit: min(limit, maxGuestPageSize)}
	reply, err := readAsHost(g.Lobby, c, func(r *room.Room, host room.Host) (guestsReply, error) { return query.find(g.Base(c), r, host), nil })
	if err := cmp.Or(err, query.check()); err != nil {
		return err
	}
	return c.JSON(http.StatusOK, reply)
}

func (g guestRoutes) erase(c echo.Context) error {
	body, _, err := web.ReadJSON[referenceBody](c)
	if err != nil {
		return err
	}
	reply, err := g.sendErasure(c, room.EraseGuest{Reference: body.Reference}, (*room.Room).Matches)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, reply)
}

// entryPanel is the control page's part on who may come in.
type entryPanel struct {
	guestQuery
	guestsReply
	Mode      room.Mode
	Providers []web.Provider
	Previous  int
	Next      int
}

func (s *Lobby) entryPanel(c echo.Context, r *room.Room, host room.Host) (entryPanel, error) {
	offset, err := web.Number("guestOffset", c.QueryParam("guestOffset"), 0)
	if err != nil {
		return entryPanel{}, err
	}
	query := guestQuery{Search: c.QueryParam("guest"), Status: c.QueryParam("guestStatus"), Offset: offset, Limit: shownGuests}
	if err := query.check(); err != nil {
		return entryPanel{}, err
	}
	p := entryPanel{
		guestQuery:  query,
		guestsReply: query.find(s.Base(c), r, host),
		Mode:        r.Entry(),
		Providers:   s.Providers,
		Previous:    max(0, offset-shownGuests),
	}
	if offset+shownGuests < p.Total {
		p.Next = offset + shownGuests
	}
	return p, nil
}
