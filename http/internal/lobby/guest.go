package lobby

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/guestlist"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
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

func (s *Lobby) entryRoutes() {
	full := domain.Refuse(domain.Unavailable, "many lists are being read just now; try again in a moment")
	g := guestRoutes{s, web.NewThrottle(guestListBurst, guestListEvery), admission.New(admission.Limits{Running: 1, Waiting: maxListsWaiting}, full)}
	s.Echo.POST(MatchPath+"/entry", s.setEntry)
	s.Echo.GET(MatchPath+"/guests", g.list)
	s.Echo.POST(MatchPath+"/guests", g.add)
	s.Echo.POST(MatchPath+"/guests/preview", g.preview)
	s.Echo.POST(MatchPath+"/guests/free", g.free)
	s.Echo.POST(MatchPath+"/guests/erase", g.erase)
}

// requireHost refuses anyone who does not run the match in the path.
func (s *Lobby) requireHost(c echo.Context) error {
	return ReadGame(s, c, func(game match.Game, viewer domain.Viewer) error {
		_, err := game.Base().AsHost(viewer)
		return err
	})
}

func (s *Lobby) setEntry(c echo.Context) error {
	body, _, err := web.ReadJSON[struct {
		Mode room.Mode `json:"mode"`
	}](c)
	if err != nil {
		return err
	}
	if err := s.requireHost(c); err != nil {
		return err
	}
	if body.Mode == room.EntrySignIn && len(s.Providers) == 0 {
		return domain.BadField("mode", "cannot be sign-in, because this server’s operator has set up no provider")
	}
	return web.SendResult(c, s.Do(c, room.SetEntry{Mode: body.Mode}))
}

// read reads a host's list in the way that the query chooses.
func (g guestRoutes) read(c echo.Context) (list guestlist.List, err error) {
	if err := g.requireHost(c); err != nil {
		return list, err
	}
	if !g.uploads.Charge(g.Address(c), g.Engine.Now()) {
		return list, domain.SlowDown(guestListEvery, "too many lists have come from your address; wait a moment")
	}
	defer func() { g.uploads.RefundIfBusy(g.Address(c), g.Engine.Now(), err) }()
	file, chosen, err := web.ReadUpload(c, guestlist.MaxFileBytes)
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

func findGuests(v Visit, base, search, status string, offset, limit int) (guestsReply, error) {
	m := v.Game.Base()
	list, err := m.FindGuests(v.Viewer, search, status)
	if err == nil && !slices.Contains([]string{"", "expected", "in", "removed", "revoked"}, status) {
		err = domain.BadField("status", `must be "expected", "in", "removed" or "revoked"`)
	}
	reply := guestsReply{Listed: list.Listed, In: list.In, Total: len(list.Found), Guests: []guestReply{}}
	page := list.Found[min(offset, reply.Total):]
	for _, guest := range page[:min(limit, len(page))] {
		reply.Guests = append(reply.Guests, guestReply{guest, linkURL(base, m.Room(), guest.Secret)})
	}
	return reply, err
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
	var reply guestsReply
	err = g.ReadMatch(web.Context(c), Ref(c), g.Viewer(c), func(v Visit) (err error) {
		reply, err = findGuests(v, g.Base(c), c.QueryParam("search"), c.QueryParam("status"), offset, min(limit, maxGuestPageSize))
		return err
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, reply)
}

// free has the game remove whoever holds a guest's seat, and then opens the seat again.
func (g guestRoutes) free(c echo.Context) error {
	body, _, err := web.ReadJSON[referenceBody](c)
	if err != nil {
		return err
	}
	var holder string
	err = ReadGame(g.Lobby, c, func(game match.Game, viewer domain.Viewer) error {
		holder = game.Base().GuestSeat(body.Reference)
		_, err := game.Base().AsHost(viewer)
		return err
	})
	if err == nil && holder != "" {
		err = g.Do(c, room.Remove{Player: holder}).Err
	}
	if err != nil {
		return err
	}
	defer g.Replays.Forget(c.Param("id")) // A cached history holds the seat's old name.
	return web.SendResult(c, g.Do(c, room.FreeGuest{Reference: body.Reference}))
}

// erase wipes a guest from every match of the room.
func (g guestRoutes) erase(c echo.Context) error {
	body, _, err := web.ReadJSON[referenceBody](c)
	if err != nil {
		return err
	}
	if err := g.requireHost(c); err != nil {
		return err
	}
	ctx := context.WithoutCancel(web.Context(c)) // Half a room must not be left undone.
	ids, err := g.roomMatches(ctx, c.Param("id"))
	if err != nil {
		return err
	}
	reply := eraseReply{}
	for _, id := range ids {
		err = g.Engine.Do(ctx, engine.Request{To: engine.ID(id), Command: room.EraseGuest{Reference: body.Reference}, By: g.Viewer(c)}).Err
		if err == nil {
			g.Replays.Forget(id)
			reply.Matches = append(reply.Matches, id)
		} else if domain.CodeOf(err) != domain.NotFound {
			return err
		}
	}
	if len(reply.Matches) == 0 {
		return err
	}
	_ = g.AwaitStats(c) // If the statistics are far behind, they follow by themselves.
	return c.JSON(http.StatusOK, reply)
}

// entryPanel is the control page's part on who may come in.
type entryPanel struct {
	guestsReply
	Mode                   room.Mode
	Providers              []web.Provider
	Search, Status         string
	Previous, Offset, Next int
}

func (s *Lobby) entryPanel(c echo.Context, v Visit) (p entryPanel, err error) {
	p = entryPanel{Mode: v.Game.Base().Entry(), Providers: s.Providers, Search: c.QueryParam("guest"), Status: c.QueryParam("guestStatus")}
	if p.Offset, err = web.Number("guestOffset", c.QueryParam("guestOffset"), 0); err != nil {
		return p, err
	}
	p.guestsReply, err = findGuests(v, s.Base(c), p.Search, p.Status, p.Offset, shownGuests)
	if p.Previous = max(0, p.Offset-shownGuests); p.Offset+shownGuests < p.Total {
		p.Next = p.Offset + shownGuests
	}
	return p, err
}
