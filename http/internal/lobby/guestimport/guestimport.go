// Package guestimport is the routes that take a guest list, and the previews of guests and of tickets.
package guestimport

import (
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/lobby"
	"parlor/http/internal/upload"
	"parlor/http/internal/upload/guestlist"
	"parlor/http/internal/web"
)

// guestUploads reads the lists from which guests and tickets are made.
type guestUploads struct {
	matches  *lobby.Matches
	receiver *upload.Receiver
}

type guestListQuery struct {
	Reference string   `json:"reference" doc:"A column's heading, or its number from 1"`
	Name      string   `json:"name" doc:"The column of names; without it guests type their own"`
	Surname   string   `json:"surname" doc:"A column to put after the name"`
	GuessName bool     `json:"guessName" doc:"Finds the columns of names by their headings"`
	Status    string   `json:"status" doc:"The column of statuses, or none. Without it, it is found by its heading."`
	Admit     []string `json:"admit" doc:"A value of that column to let in, and repeatable. Without it, all but declined, cancelled, refunded, expired and waiting."`
	Replace   bool     `json:"replace" doc:"Takes the guests whom the list lacks off the room's. Whoever has a seat keeps it."`
	upload.ListQuery
}

type guestListReply struct {
	_ struct{} `schema:"GuestList"`
	guestlist.List
	Added     *int `json:"added,omitempty" doc:"Counts the new guests, after an import"`
	Removed   *int `json:"removed,omitempty" doc:"With replace, counts the guests who come off the list"`
	Seated    *int `json:"seated,omitempty" doc:"With replace, counts those of them who have joined, and keep their seats"`
	Unmatched *int `json:"unmatched,omitempty" doc:"With replace, counts those who have joined and are not found on the list, by reference or name"`
}

// Routes are the previews, and the host's routes.
func Routes(matches *lobby.Matches) []web.Route {
	g := guestUploads{matches: matches, receiver: upload.NewReceiver(matches.Site, upload.ListRules(guestlist.MaxFileBytes))}
	const body = "The body is CSV, pasted text or an .xlsx workbook, of up to 16 MiB. "
	files := []web.Content{{Media: "text/csv"}, {Media: "application/octet-stream"}, upload.Form}
	return []web.Route{
		{
			Pattern: "POST " + lobby.MatchPath + "/guests",
			Access:  web.Host | web.Admin,
			Summary: "Adds the guests of a list who are not listed yet, and gives the others its names",
			Description: body + "Without `reference`, a lone column or a lone column of email addresses is the reference; " +
				"otherwise the reply is 400 and names the columns.",
			Params:  web.RoomID,
			Query:   guestListQuery{},
			Guard:   g.guardHost,
			Handler: web.Read(g.add).Takes(files...).Compressed(),
		},
		{
			Pattern:     "POST " + lobby.MatchPath + "/guests/preview",
			Access:      web.Host | web.Admin,
			Summary:     "Reads a guest list, and saves nothing",
			Description: body + "If no column is the reference, the reply has the columns and no guests.",
			Params:      web.RoomID,
			Query:       guestListQuery{},
			Guard:       g.guardHost,
			Handler:     web.Read(g.read).Takes(files...).Compressed(),
		},
		{
			Pattern: "POST /preview/:id/guests",
			Access:  web.Host | web.Admin,
			Guard:   g.guardHost,
			Handler: web.Page(g.previewGuests),
		},
		{
			Pattern: "POST /preview/:id/tickets",
			Access:  web.Host | web.Admin,
			Guard:   g.guardHost,
			Handler: web.Page(g.previewTickets),
		},
	}
}

// readAsHost lends the room in the path to its host or the admin, and refuses anyone else.
func readAsHost[T any](matches *lobby.Matches, c echo.Context, read func(room.Host) T) (T, error) {
	viewer := matches.Viewer(c)
	return engine.Read(web.Context(c), matches.Engine, engine.Latest(c.Param("id")), func(game match.Game, _ time.Time) (T, error) {
		host, err := game.Base().Room.AsHost(viewer)
		if err != nil {
			var none T
			return none, err
		}
		return read(host), nil
	})
}

func (g guestUploads) guardHost(c echo.Context) error {
	_, err := readAsHost(g.matches, c, func(host room.Host) room.Role { return host.Role })
	return err
}

func guestChoices(c echo.Context) guestlist.Choices {
	return guestlist.Choices{
		Choices:   upload.TableChoices(c),
		Header:    c.QueryParam("header"),
		Reference: c.QueryParam("reference"),
		Name:      c.QueryParam("name"),
		Surname:   c.QueryParam("surname"),
		GuessName: c.QueryParam("guessName") == "true",
		Status:    c.QueryParam("status"),
		Admit:     c.QueryParams()["admit"],
	}
}

func replaces(c echo.Context) bool { return c.QueryParam("replace") == "true" }

func replacementBy(list guestlist.List) room.ReplaceGuests {
	guests := make([]room.Guest, len(list.Guests))
	rows := make([][]string, len(list.Guests))
	for i, guest := range list.Guests {
		guests[i] = guest.Guest
		rows[i] = guest.Cells
	}
	return room.ReplaceGuests{Guests: guests, Rows: rows}
}

// missingFrom counts the room's guests whom a list lacks.
func (g guestUploads) missingFrom(c echo.Context, list guestlist.List) (room.MissingGuests, error) {
	newList, err := replacementBy(list).List()
	if err != nil {
		return room.MissingGuests{}, err
	}
	return readAsHost(g.matches, c, func(host room.Host) room.MissingGuests { return host.MissingFrom(newList) })
}

// read reads a host's list in the way that the query chooses.
func (g guestUploads) read(c echo.Context) (guestListReply, error) {
	list, err := upload.Receive(g.receiver, c, func(file []byte) (guestlist.List, error) {
		return guestlist.Read(file, guestChoices(c))
	})
	if err != nil {
		return guestListReply{}, err
	}
	for i, problem := range list.Problems {
		list.Problems[i].Text = upload.Explain(c, problem.Cause)
	}
	if !replaces(c) {
		return guestListReply{List: list}, nil
	}
	missing, err := g.missingFrom(c, list)
	if err != nil {
		return guestListReply{}, err
	}
	return guestListReply{List: list, Removed: &missing.Count, Seated: &missing.In, Unmatched: &missing.Unmatched}, nil
}

// add answers with the list as it was read, so that nobody loses a line without being told.
func (g guestUploads) add(c echo.Context) (guestListReply, error) {
	reply, err := g.read(c)
	if err != nil {
		return guestListReply{}, err
	}
	if err := reply.Usable(); err != nil {
		return guestListReply{}, err
	}
	replacement := replacementBy(reply.List)
	var command domain.Command = room.AddGuests{Guests: replacement.Guests}
	if replaces(c) {
		command = replacement
	}
	result := g.matches.Do(c, command)
	if result.Err != nil {
		g.receiver.RefundIfBusy(c, result.Err)
		return guestListReply{}, result.Err
	}
	added := room.CountAdded(result.Events)
	reply.Added = &added
	return reply, nil
}
