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

// ReadFile reads a list of at most limit bytes from the body, or from the first
// part of a multipart form, with what ?charset= and ?separator= say of it.
func ReadFile(c echo.Context, limit int) ([]byte, table.Choices, error) {
	const envelope = 8 << 10
	chosen := table.Choices{Charset: c.QueryParam("charset"), Separator: c.QueryParam("separator")}
	tooLarge := domain.Refuse(domain.TooLarge, "refusal.listTooLarge", "Most", limit>>20)
	file, err := web.ReadBody(c, int64(limit+envelope))
	if domain.CodeOf(err) == domain.TooLarge {
		err = tooLarge
	}
	if err != nil {
		return nil, chosen, err
	}
	switch kind, params, _ := mime.ParseMediaType(c.Request().Header.Get("Content-Type")); {
	case kind == "multipart/form-data":
		part, err := multipart.NewReader(bytes.NewReader(file), params["boundary"]).NextPart()
		if err == nil {
			file, err = io.ReadAll(part)
		}
		if err != nil {
			return nil, chosen, domain.Refuse(domain.Invalid, "api.formHasNoFile")
		}
	case bytes.HasPrefix(web.TrimBody(file), []byte(`{"`)) || kind == "application/json" && bytes.IndexAny(web.TrimBody(file), "[{") == 0:
		// JSON has commas enough to pass for a very odd list.
		return nil, chosen, domain.Refuse(domain.Invalid, "api.listSentAsJSON")
	}
	if len(file) > limit {
		return nil, chosen, tooLarge
	}
	return file, chosen, nil
}
