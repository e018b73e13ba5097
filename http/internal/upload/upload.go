// Package upload receives the files that hosts send, and previews their lists.
// The packages below it know the file formats.
package upload

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/http/internal/upload/table"
	"parlor/http/internal/web"
)

// formOverhead is the room that a multipart form may take around its file.
const formOverhead = 8 << 10

// ReadFile reads a file of at most limit bytes from the body, or from the first part of a multipart form.
func ReadFile(c echo.Context, limit int) ([]byte, error) {
	tooLarge := domain.Refuse(domain.TooLarge, "refusal.listTooLarge", "Most", limit>>20)
	body, err := web.ReadBody(c, int64(limit+formOverhead))
	if domain.CodeOf(err) == domain.TooLarge {
		return nil, tooLarge
	}
	if err != nil {
		return nil, err
	}
	file, err := fileIn(body, c.Request().Header.Get("Content-Type"))
	if err != nil {
		return nil, err
	}
	if len(file) > limit {
		return nil, tooLarge
	}
	return file, nil
}

func fileIn(body []byte, contentType string) ([]byte, error) {
	media, params, _ := mime.ParseMediaType(contentType)
	if media == "multipart/form-data" {
		file, err := firstPart(body, params["boundary"])
		if err != nil {
			return nil, domain.Refuse(domain.Invalid, "api.formHasNoFile")
		}
		return file, nil
	}
	// JSON has commas enough to pass for a very odd list.
	start := web.TrimBody(body)
	if bytes.HasPrefix(start, []byte(`{"`)) || media == "application/json" && bytes.IndexAny(start, "[{") == 0 {
		return nil, domain.Refuse(domain.Invalid, "api.listSentAsJSON")
	}
	return body, nil
}

func firstPart(form []byte, boundary string) ([]byte, error) {
	part, err := multipart.NewReader(bytes.NewReader(form), boundary).NextPart()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(part)
}

// ListQuery describes what the query may say of any list.
type ListQuery struct {
	Charset   string `json:"charset" doc:"The file's encoding, as a WHATWG label such as gbk or windows-1250. Needed unless the file is UTF-8 or has a byte order mark."`
	Separator string `json:"separator" doc:"What stands between cells" jsonschema:"enum=comma,enum=semicolon,enum=tab,enum=vertical bar,enum=slash,enum=dash,enum=space,enum=none"`
	Sheet     string `json:"sheet" doc:"A workbook's sheet, by its name or its number from 1. Without it, the first visible one."`
	Header    int    `json:"header" doc:"The line of the headings, or 0 for none"`
}

// TableChoices is what the query says of a list's encoding, separator and sheet.
func TableChoices(c echo.Context) table.Choices {
	return table.Choices{Charset: c.QueryParam("charset"), Separator: c.QueryParam("separator"), Sheet: c.QueryParam("sheet")}
}

// Form describes a file that comes in a multipart form.
var Form = web.Content{Media: "multipart/form-data", Type: form{}}

type form struct {
	File string `json:"file" jsonschema:"format=binary"`
}
