package web

import (
	"bytes"
	"io"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/projections/sheet"
)

// CSVType is the content type of a spreadsheet.
const CSVType = "text/csv; charset=utf-8"

// Download names the file that a response should be saved as. The name must
// not hold a user's text.
func Download(c echo.Context, contentType, name string) {
	c.Response().Header().Set("Content-Type", contentType)
	c.Response().Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
}

// exportPageSize is how many items of an export are in memory at once.
const exportPageSize = 500

// Export is a long list that is sent a page at a time. A page is read and encoded in a
// turn at the gate and sent after it, so a slow client holds one page and no turn.
type Export[T any] struct {
	Site *Site
	Job  Job
	// Page returns up to limit items. Fewer end the list.
	Page func(offset, limit int) ([]T, error)
}

// SendCSV sends a file in which no cell is a formula. It leaves out an item whose row is nil.
func (e Export[T]) SendCSV(c echo.Context, name string, header []string, row func(T) []string) error {
	Download(c, CSVType, name)
	var out bytes.Buffer
	w := sheet.NewWriter(&out)
	if err := w.Write(header); err != nil {
		return err
	}
	return e.send(c, &out, func(items []T) error {
		for _, item := range items {
			cells := row(item)
			if cells == nil {
				continue
			}
			if err := w.Write(cells); err != nil {
				return err
			}
		}
		return w.Flush()
	})
}

// SendJSON sends reply with the items in one field, which must hold an empty list.
func (e Export[T]) SendJSON(c echo.Context, reply any, field string) error {
	c.Response().Header().Set("Content-Type", echo.MIMEApplicationJSON)
	opening := `"` + field + `":[`
	before, after, _ := strings.Cut(string(Encode(reply)), opening)
	out := bytes.NewBufferString(before + opening)
	separator := ""
	err := e.send(c, out, func(items []T) error {
		for _, item := range items {
			out.WriteString(separator)
			out.Write(Encode(item))
			separator = ","
		}
		return nil
	})
	if err != nil {
		return err
	}
	_, _ = io.WriteString(c.Response(), after+"\n") // A client that has gone needs no answer.
	return nil
}

// send has each page encoded into out, and sends that.
func (e Export[T]) send(c echo.Context, out *bytes.Buffer, encode func([]T) error) error {
	job := e.Job
	more := true
	for offset := 0; more; offset += exportPageSize {
		err := e.Site.Work(c, job, func() error {
			items, err := e.Page(offset, exportPageSize)
			if err != nil {
				return err
			}
			more = len(items) == exportPageSize
			return encode(items)
		})
		if err != nil {
			return e.Site.FailDownload(c, err)
		}
		if _, err := out.WriteTo(c.Response()); err != nil {
			panic(http.ErrAbortHandler)
		}
		job.Continued = true
	}
	return nil
}

// FailDownload returns err if nothing has been sent. Otherwise it cuts the
// response off, since a file that ended cleanly would pass for a whole one.
func (s *Site) FailDownload(c echo.Context, err error) error {
	if c.Response().Committed {
		_ = s.RefusalOf(c, err) // For the log.
		panic(http.ErrAbortHandler)
	}
	return err
}
