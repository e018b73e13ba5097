package guestimport

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"parlor/http/internal/upload"
	"parlor/http/internal/upload/guestlist"
	"parlor/http/internal/web"
	"parlor/templates"
	"parlor/templates/locale"
)

func (g guestUploads) previewGuests(c echo.Context) (templates.Page, error) {
	return upload.Receive(g.receiver, c, func(file []byte) (templates.Page, error) {
		preview, err := g.guestPreview(c, file)
		if err != nil {
			return templates.Page{}, err
		}
		return preview.Page(c), nil
	})
}

func (g guestUploads) previewTickets(c echo.Context) (templates.Page, error) {
	return upload.Receive(g.receiver, c, func(file []byte) (templates.Page, error) {
		return ticketPreview(c, file).Page(c), nil
	})
}

func (g guestUploads) guestPreview(c echo.Context, file []byte) (upload.Preview, error) {
	language := web.Language(c)
	reference := upload.Picker{Name: "reference", Label: language.Say("guests.referenceColumn")}
	name := upload.Picker{Name: "name", Label: language.Say("guests.nameColumn"), None: language.Say("guests.noNameColumn")}
	surname := upload.Picker{Name: "surname", Label: language.Say("guests.surnameColumn"), None: language.Say("guests.noColumn")}

	chosen := guestChoices(c)
	chosen.GuessName = true
	list, err := guestlist.Read(file, chosen)
	if err != nil {
		return upload.Refused(c, file, err, reference, name, surname), nil
	}
	reference.Taken = upload.ColumnOrNone(list.Format.Reference)
	name.Taken = upload.ColumnOrNone(list.Format.Name)
	surname.Taken = upload.ColumnOrNone(list.Format.Surname)
	preview := listPreview(c, list, listWording{
		pick:  language.Say("guests.pick"),
		found: language.Say("guests.found", "Count", len(list.Guests)),
		all:   language.Say("guests.all"),
	})
	preview.Pickers = slices.Insert(preview.Pickers, 0, reference, name, surname)
	if len(list.Guests) == 0 {
		return preview, nil
	}
	preview.Buttons = []upload.Button{{ID: "add-guests-use", Label: language.Say("guests.use")}}
	missing, err := g.missingFrom(c, list)
	if err != nil {
		return upload.Preview{}, err
	}
	if missing.Count > 0 {
		warning := language.Say("guests.replaceWarning", "Number", missing.Count, "In", missing.In)
		if missing.Unmatched > 0 {
			warning += " " + language.Say("guests.replaceUnmatched", "Number", missing.Unmatched)
		}
		preview.Buttons = append(preview.Buttons, upload.Button{
			ID:      "replace-guests",
			Label:   language.Say("guests.replace"),
			Value:   "replace",
			Warning: warning,
		})
	}
	return preview, nil
}

func ticketPreview(c echo.Context, file []byte) upload.Preview {
	language := web.Language(c)
	reference := upload.Picker{Name: "reference", Label: language.Say("tickets.column")}

	chosen := guestChoices(c)
	list, err := guestlist.Read(file, chosen)
	if err != nil {
		return upload.Refused(c, file, err, reference)
	}
	reference.Taken = upload.ColumnOrNone(list.Format.Reference)
	preview := listPreview(c, list, listWording{
		pick:  language.Say("tickets.pick"),
		found: language.Say("tickets.found", "Count", len(list.Guests)),
		all:   language.Say("tickets.all"),
	})
	preview.Pickers = slices.Insert(preview.Pickers, 0, reference)
	if len(list.Guests) == 0 {
		return preview
	}
	references := make([]string, len(list.Guests))
	for i, guest := range list.Guests {
		references[i] = guest.Reference
	}
	// A plain pasted column leaves the host nothing to check.
	plain := len(list.Columns) == 1 && list.Format.Header == 0 && len(list.Problems)+len(list.Skipped) == 0
	picked := chosen.Reference != "" || chosen.Header != "" || chosen.Separator != ""
	preview.Buttons = []upload.Button{{
		ID:     "make-tickets-use",
		Label:  language.Say("tickets.use", "Count", len(references)),
		Value:  string(web.Encode(references)),
		AtOnce: plain && upload.Pasted(c) && !picked,
	}}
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
	preview := upload.Preview{
		Columns:  list.Described,
		Header:   strconv.Itoa(list.Format.Header),
		Sheet:    list.Format.Sheet,
		Sheets:   list.Format.Sheets,
		Ticks:    statusTicks(language, list.Statuses),
		Doubtful: list.Doubtful(),
	}
	if len(list.Columns) > 1 {
		preview.Pickers = []upload.Picker{{
			Name:  "status",
			Label: language.Say("guests.statusColumn"),
			None:  language.Say("guests.noColumn"),
			Taken: upload.ColumnOrNone(list.Format.Status),
			Apart: true,
		}}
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
		problems.Lines = append(problems.Lines, upload.Line{Number: problem.Line, Text: problem.Row, Note: upload.Explain(c, problem.Cause)})
	}
	guests := upload.Group{Label: wording.all}
	for _, guest := range list.Guests {
		guests.Lines = append(guests.Lines, upload.Line{Number: guest.Line, Text: guest.Reference, Note: guest.Name})
	}
	skipped := upload.Group{Label: language.Say("guests.skipped", "Number", len(list.Skipped))}
	for _, line := range list.Skipped {
		skipped.Lines = append(skipped.Lines, upload.Line{Number: line.Line, Text: line.Text})
	}
	preview.Groups = []upload.Group{problems, skipped, guests}
	return preview
}

func statusTicks(language *locale.Language, statuses []guestlist.Status) []upload.Tick {
	admitted := 0
	for _, status := range statuses {
		if status.Admitted {
			admitted++
		}
	}
	var ticks []upload.Tick
	for _, status := range statuses {
		ticks = append(ticks, upload.Tick{
			Value: status.Value,
			Label: cmp.Or(status.Value, language.Say("guests.noStatus")),
			Rows:  status.Rows,
			On:    status.Admitted,
			Last:  status.Admitted && admitted == 1,
		})
	}
	return ticks
}
