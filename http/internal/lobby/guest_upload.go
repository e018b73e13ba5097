package lobby

import (
	"strconv"

	"github.com/labstack/echo/v4"

	"parlor/domain/room"
	"parlor/http/internal/upload"
	"parlor/http/internal/upload/guestlist"
	"parlor/http/internal/upload/table"
	"parlor/http/internal/web"
	"parlor/templates"
)

// guestUploads reads the lists from which guests and tickets are made.
type guestUploads struct {
	lobby    *Lobby
	receiver *upload.Receiver
}

func newGuestUploads(s *Lobby) guestUploads {
	rules := upload.ListRules(guestlist.MaxFileBytes)
	return guestUploads{lobby: s, receiver: upload.NewReceiver(s.Site, rules)}
}

type guestListQuery struct {
	Reference string `json:"reference" doc:"A column's heading, or its number from 1"`
	Name      string `json:"name" doc:"The column of names; without it guests type their own"`
	Surname   string `json:"surname" doc:"A column to put after the name"`
	GuessName bool   `json:"guessName" doc:"Finds the columns of names by their headings"`
	upload.ListQuery
}

type guestListReply struct {
	_ struct{} `schema:"GuestList"`
	guestlist.List
	Added *int `json:"added,omitempty" doc:"Counts the new guests, after an import"`
}

func (g guestUploads) routes() []web.Route {
	const body = "The body is CSV, pasted text or an .xlsx workbook, of up to 16 MiB. "
	files := []web.Content{{Media: "text/csv"}, {Media: "application/octet-stream"}, upload.Form}
	return []web.Route{
		{
			Pattern: "POST " + MatchPath + "/guests",
			Access:  web.Host | web.Admin,
			Summary: "Adds the guests of a list who are not listed yet, and gives the others its names",
			Description: body + "Without `reference`, a lone column or a lone column of email addresses is the reference; " +
				"otherwise the reply is 400 and names the columns.",
			Params:  web.RoomID,
			Query:   guestListQuery{},
			Guard:   g.lobby.guardHost,
			Handler: web.Read(g.add).Takes(files...),
		},
		{
			Pattern:     "POST " + MatchPath + "/guests/preview",
			Access:      web.Host | web.Admin,
			Summary:     "Reads a guest list, and saves nothing",
			Description: body + "If no column is the reference, the reply has the columns and no guests.",
			Params:      web.RoomID,
			Query:       guestListQuery{},
			Guard:       g.lobby.guardHost,
			Handler:     web.Read(g.read).Takes(files...),
		},
		{
			Pattern: "POST /preview/:id/guests",
			Access:  web.Host | web.Admin,
			Guard:   g.lobby.guardHost,
			Handler: web.Page(g.previewGuests),
		},
		{
			Pattern: "POST /preview/:id/tickets",
			Access:  web.Host | web.Admin,
			Guard:   g.lobby.guardHost,
			Handler: web.Page(g.previewTickets),
		},
	}
}

// guardHost refuses anyone who does not run the room in the path.
func (s *Lobby) guardHost(c echo.Context) error { return s.requireHost(c, roomRef(c)) }

func guestChoices(c echo.Context) guestlist.Choices {
	return guestlist.Choices{
		Choices:   upload.TableChoices(c),
		Header:    c.QueryParam("header"),
		Reference: c.QueryParam("reference"),
		Name:      c.QueryParam("name"),
		Surname:   c.QueryParam("surname"),
		GuessName: c.QueryParam("guessName") == "true",
	}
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
	return guestListReply{List: list}, nil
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
	guests := make([]room.Guest, len(reply.Guests))
	for i, guest := range reply.Guests {
		guests[i] = guest.Guest
	}
	result := g.lobby.Do(c, room.AddGuests{Guests: guests})
	if result.Err != nil {
		g.receiver.RefundIfBusy(c, result.Err)
		return guestListReply{}, result.Err
	}
	added := 0
	for _, event := range result.Events {
		if listed, ok := event.(*room.TicketListed); !ok || !listed.Renamed {
			added++
		}
	}
	reply.Added = &added
	return reply, nil
}

func (g guestUploads) previewGuests(c echo.Context) (templates.Page, error) {
	return upload.Receive(g.receiver, c, func(file []byte) (templates.Page, error) {
		return guestPreview(c, file).Page(c), nil
	})
}

func (g guestUploads) previewTickets(c echo.Context) (templates.Page, error) {
	return upload.Receive(g.receiver, c, func(file []byte) (templates.Page, error) {
		return ticketPreview(c, file).Page(c), nil
	})
}

func guestPreview(c echo.Context, file []byte) upload.Preview {
	language := web.Language(c)
	reference := upload.Picker{Name: "reference", Label: language.Say("guests.referenceColumn")}
	name := upload.Picker{Name: "name", Label: language.Say("guests.nameColumn"), None: language.Say("guests.noNameColumn")}
	surname := upload.Picker{Name: "surname", Label: language.Say("guests.surnameColumn"), None: language.Say("guests.noColumn")}

	chosen := guestChoices(c)
	chosen.GuessName = true
	list, err := guestlist.Read(file, chosen)
	if err != nil {
		return upload.Refused(c, err, reference, name, surname)
	}
	reference.Taken = upload.ColumnOrNone(list.Format.Reference)
	name.Taken = upload.ColumnOrNone(list.Format.Name)
	surname.Taken = upload.ColumnOrNone(list.Format.Surname)
	preview := listPreview(c, list, listWording{
		pick:  language.Say("guests.pick"),
		found: language.Say("guests.found", "Count", len(list.Guests)),
		all:   language.Say("guests.all"),
	})
	preview.Pickers = []upload.Picker{reference, name, surname}
	if len(list.Guests) > 0 {
		preview.Use = &upload.Button{ID: "add-guests-use", Label: language.Say("guests.use")}
	}
	return preview
}

func ticketPreview(c echo.Context, file []byte) upload.Preview {
	language := web.Language(c)
	reference := upload.Picker{Name: "reference", Label: language.Say("tickets.column")}

	chosen := guestChoices(c)
	list, err := guestlist.Read(file, chosen)
	if err != nil {
		return upload.Refused(c, err, reference)
	}
	reference.Taken = upload.ColumnOrNone(list.Format.Reference)
	preview := listPreview(c, list, listWording{
		pick:  language.Say("tickets.pick"),
		found: language.Say("tickets.found", "Count", len(list.Guests)),
		all:   language.Say("tickets.all"),
	})
	preview.Pickers = []upload.Picker{reference}
	if len(list.Guests) == 0 {
		return preview
	}
	references := make([]string, len(list.Guests))
	for i, guest := range list.Guests {
		references[i] = guest.Reference
	}
	// A plain pasted column leaves the host nothing to check.
	plain := len(list.Columns) == 1 && list.Format.Header == 0 && len(list.Problems) == 0
	picked := chosen.Reference != "" || chosen.Header != "" || chosen.Separator != ""
	preview.Use = &upload.Button{
		ID:     "make-tickets-use",
		Label:  language.Say("tickets.use", "Count", len(references)),
		Value:  string(web.Encode(references)),
		AtOnce: plain && upload.Pasted(c) && !picked,
	}
	return preview
}

// listWording has the sentences in which the previews of guests and of tickets differ.
type listWording struct {
	pick  string
	found string
	all   string
}

// listPreview is what the previews of guests and of tickets share.
func listPreview(c echo.Context, list guestlist.List, wording listWording) upload.Preview {
	language := web.Language(c)
	preview := upload.Preview{Header: strconv.Itoa(list.Format.Header)}
	for i, heading := range list.Columns {
		preview.Columns = append(preview.Columns, table.Column{Heading: heading, Sample: list.Samples[i]})
	}

	summary := upload.Message{Class: "done", Role: "status", Text: wording.found}
	if len(list.Guests) == 0 {
		summary.Class = "notice"
	}
	if list.Format.Reference == 0 {
		summary.Text = wording.pick
	}
	preview.Messages = []upload.Message{summary}
	if list.Format.Header > 0 {
		hint := upload.Message{Class: "hint", Text: language.Say("guests.header", "Number", list.Format.Header)}
		preview.Messages = append(preview.Messages, hint)
	}

	problems := upload.Group{Label: language.Say("guests.problems", "Count", len(list.Problems)), LeftOut: true}
	for _, problem := range list.Problems {
		problems.Lines = append(problems.Lines, upload.Line{Number: problem.Line, Text: upload.Explain(c, problem.Cause)})
	}
	guests := upload.Group{Label: wording.all}
	for _, guest := range list.Guests {
		guests.Lines = append(guests.Lines, upload.Line{Number: guest.Line, Text: guest.Reference, Note: guest.Name})
	}
	preview.Groups = []upload.Group{problems, guests}
	return preview
}
