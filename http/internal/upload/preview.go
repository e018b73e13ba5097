package upload

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/http/internal/upload/table"
	"parlor/http/internal/web"
	"parlor/templates"
	"parlor/templates/locale"
)

// linesAtOnce is how many lines of a group show at first, and at each "Show more".
const linesAtOnce = 200

// Preview shows a host how a list was read, and lets them pick another way.
// Its texts are in the reader's language.
type Preview struct {
	// Columns are what the Pickers offer.
	Columns []table.Column
	Pickers []Picker
	// Header is the line that was read as headings, "0" for none, or empty if the list was refused.
	Header string
	// Messages stand above the Groups.
	Messages []Message
	Groups   []Group
	// Sheet is the one of a workbook's Sheets that was read.
	Sheet  string
	Sheets []table.Sheet
	// Ticks are the values of the column of statuses.
	Ticks []Tick
	// Doubtful opens the pickers for the file's format, which otherwise wait to be asked for.
	Doubtful bool
	// Buttons save the list. There are none if it has nothing to use.
	Buttons []Button
	// readings ask the host for the file's encoding.
	readings []Reading
}

// Picker picks a column, which it sends as the query parameter of its Name.
type Picker struct {
	Name  string
	Label string
	// None labels the choice of no column. It is empty where one is needed.
	None string
	// Taken is the column that was read, from 1, or "none". Empty leaves what the host picked.
	Taken string
	// Apart is set if the column has no bearing on the others, and so is not picked together with them.
	Apart bool
}

// Tick admits the rows that have a value.
type Tick struct {
	Value string
	Label string
	Rows  int
	On    bool
	// Last marks the only one that is on, which cannot be taken off.
	Last bool
}

// ColumnOrNone is a Picker's Taken for a column that counts from 1, where 0 is none.
func ColumnOrNone(column int) string {
	if column == 0 {
		return "none"
	}
	return strconv.Itoa(column)
}

// Message is a paragraph. Role, if set, has a screen reader announce it.
type Message struct {
	Class string
	Role  string
	Text  string
}

// Refused is the preview of a list that could not be read. Another pick may mend that.
func Refused(c echo.Context, file []byte, err error, pickers ...Picker) Preview {
	message := Message{Class: "error", Role: "alert", Text: Explain(c, err)}
	preview := Preview{
		Pickers:  pickers,
		Messages: []Message{message},
		Sheets:   table.SheetsOf(file),
		Doubtful: true,
		readings: readings(c, err),
	}
	if len(preview.readings) > 0 {
		preview.Messages = []Message{{Class: "notice", Role: "alert", Text: web.Language(c).Say("upload.whichEncoding")}}
	}
	return preview
}

// Explain words a reader's refusal in the request's language.
func Explain(c echo.Context, err error) string {
	refusal, ok := errors.AsType[*domain.Refusal](err)
	if !ok {
		return ""
	}
	return web.Language(c).Explain(refusal)
}

// Group is lines of the file under a label. An empty one is not shown.
type Group struct {
	Label string
	Lines []Line
	// LeftOut marks the lines that have a problem.
	LeftOut bool
}

// Batches cuts the lines into the parts that are shown one after another.
func (g Group) Batches() [][]Line { return slices.Collect(slices.Chunk(g.Lines, linesAtOnce)) }

// Line is what one line of the file gave.
type Line struct {
	Number int
	Text   string
	Note   string
}

// Button saves the list.
type Button struct {
	ID    string
	Label string
	// Value is for the form's script.
	Value string
	// AtOnce saves the list without showing the preview.
	AtOnce bool
	// Warning says what a button cannot undo. It stands above the button, which asks again.
	Warning string
}

// Pasted reports a list that upload.js took from the text box, and not from a file.
func Pasted(c echo.Context) bool { return c.QueryParam("pasted") == "true" }

// field is a picker as the template draws it.
type field struct {
	Name    string
	Label   string
	Value   string
	Options []option
	// Picked is set if the host chose the value, so that the next preview keeps it.
	Picked   bool
	Column   bool
	Disabled bool
}

type option struct {
	Value string
	Label string
}

// Offers reports whether one of the field's options has its value.
func (f field) Offers() bool {
	return slices.ContainsFunc(f.Options, func(o option) bool { return o.Value == f.Value })
}

func newField(c echo.Context, name, taken string) field {
	picked := c.QueryParam(name)
	return field{Name: name, Value: cmp.Or(taken, picked), Picked: picked != ""}
}

// Page is the fragment that upload.js puts into the list's form.
func (p Preview) Page(c echo.Context) templates.Page {
	data := struct {
		Preview
		Selects    []field
		Format     []field
		HeaderLine field
	}{
		Preview:    p,
		Selects:    append(p.sheetFields(c), p.columnFields(c)...),
		HeaderLine: newField(c, "header", p.Header),
	}
	if len(p.Sheets) == 0 {
		data.Format = []field{charsetField(c), separatorField(c)}
	}
	if p.Sheet != "" {
		named := Message{Class: "hint", Text: web.Language(c).Say("upload.sheetRead", "Text", p.Sheet)}
		data.Messages = append(slices.Clip(p.Messages), named)
	}
	return templates.Page{Body: templates.Part{Name: "upload-preview", Data: data}}
}

// sheetFields has the picker of sheets, if there is a choice.
func (p Preview) sheetFields(c echo.Context) []field {
	if len(p.Sheets) < 2 {
		return nil
	}
	language := web.Language(c)
	f := newField(c, "sheet", p.Sheet)
	f.Label = language.Say("upload.sheet")
	for _, sheet := range p.Sheets {
		f.Options = append(f.Options, option{Value: sheet.Name, Label: markHidden(language, sheet.Name, sheet.Hidden)})
	}
	return []field{f}
}

func markHidden(language *locale.Language, label string, hidden bool) string {
	if hidden {
		return language.Say("upload.hidden", "Text", label)
	}
	return label
}

func (p Preview) columnFields(c echo.Context) []field {
	language := web.Language(c)
	var columns []option
	for i, column := range p.Columns {
		label := language.Say("upload.column", "Number", i+1, "Text", cmp.Or(column.Heading, column.Sample))
		columns = append(columns, option{Value: strconv.Itoa(i + 1), Label: markHidden(language, label, column.Hidden)})
	}
	var fields []field
	for _, picker := range p.Pickers {
		f := newField(c, picker.Name, picker.Taken)
		f.Label = picker.Label
		f.Column = !picker.Apart
		f.Disabled = len(columns) == 0
		f.Options = slices.Clone(columns)
		if picker.None != "" {
			f.Options = append(f.Options, option{Value: "none", Label: picker.None})
		}
		fields = append(fields, f)
	}
	return fields
}

func separatorField(c echo.Context) field {
	language := web.Language(c)
	f := newField(c, "separator", "")
	f.Label = language.Say("upload.separator")
	f.Options = []option{
		{Value: "", Label: language.Say("upload.automatic")},
		{Value: "comma", Label: language.Say("upload.comma")},
		{Value: "semicolon", Label: language.Say("upload.semicolon")},
		{Value: "tab", Label: language.Say("upload.tab")},
		{Value: "vertical bar", Label: language.Say("upload.bar")},
		{Value: "slash", Label: language.Say("upload.slash")},
		{Value: "dash", Label: language.Say("upload.dash")},
		{Value: "space", Label: language.Say("upload.space")},
		{Value: "none", Label: language.Say("upload.none")},
	}
	return f
}
