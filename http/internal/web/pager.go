package web

import (
	"encoding/base64"

	"github.com/labstack/echo/v4"

	"parlor/domain"
)

// Pager is the part of a long list that a request asks for.
type Pager struct {
	Offset int
	Size   int
	// Length is that of the whole list, once it is known.
	Length int
}

// PagerQuery describes the parameters that ReadLimitedPager reads.
type PagerQuery struct {
	Offset int `json:"offset"`
	Limit  int `json:"limit"`
}

// ReadPager reads the offset in one parameter of the query, for pages of a fixed size.
func ReadPager(c echo.Context, parameter string, size int) (Pager, error) {
	offset, err := Number(parameter, c.QueryParam(parameter), 0)
	if err != nil {
		return Pager{}, err
	}
	return Pager{Offset: offset, Size: size}, nil
}

// ReadLimitedPager reads ?offset= and ?limit=, which it holds to a maximum.
func ReadLimitedPager(c echo.Context, maximum int) (Pager, error) {
	pager, err := ReadPager(c, "offset", maximum)
	if err != nil {
		return Pager{}, err
	}
	limit, err := Number("limit", c.QueryParam("limit"), maximum)
	if err != nil {
		return Pager{}, err
	}
	pager.Size = min(limit, maximum)
	return pager, nil
}

// PageOf returns the part of a list that a pager asks for.
func PageOf[T any](p Pager, list []T) []T {
	rest := list[min(p.Offset, len(list)):]
	return rest[:min(p.Size, len(rest))]
}

// Previous is the offset of the page before.
func (p Pager) Previous() int { return max(0, p.Offset-p.Size) }

// Next is the offset of the page after, or 0 if there is none.
func (p Pager) Next() int {
	if p.Remaining() == 0 {
		return 0
	}
	return p.Offset + p.Size
}

// Remaining counts the items after this page.
func (p Pager) Remaining() int { return max(0, max(0, p.Length-p.Offset)-p.Size) }

// Cursor is a page of a sorted list that may change between pages. Unlike an offset, it
// neither skips an item nor repeats one.
type Cursor struct {
	// After is the sort key of the last item on the page before.
	After string
	Size  int
}

// ReadCursor reads ?cursor= and ?limit=, and refuses a limit above the maximum.
func ReadCursor(c echo.Context, usual, maximum int) (Cursor, error) {
	limit, err := Number("limit", c.QueryParam("limit"), usual)
	if err != nil {
		return Cursor{}, err
	}
	if limit < 1 || limit > maximum {
		return Cursor{}, domain.BadField("limit", "api.range", "Most", maximum)
	}
	after, err := base64.RawURLEncoding.DecodeString(c.QueryParam("cursor"))
	if err != nil {
		return Cursor{}, domain.BadField("cursor", "api.cursorNotNext")
	}
	return Cursor{After: string(after), Size: limit}, nil
}

// CursorAfter is the cursor of the page that follows a sort key. It is empty for none.
func CursorAfter(sortKey string) string { return base64.RawURLEncoding.EncodeToString([]byte(sortKey)) }
