package admin

import (
	"bufio"
	"encoding/json"
	"net/url"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/http/internal/web"
	"parlor/projections/replay"
)

const ndjsonType = "application/x-ndjson"

var historyID = map[string]string{"id": "A match's ULID or, for the admin, a season such as democracy-3"}

type eventsQuery struct {
	After int `json:"after" jsonschema:"default=0" doc:"Begin after this version"`
	Limit int `json:"limit" doc:"The most events to list; without it, all"`
}

type versionQuery struct {
	Version int `json:"version" jsonschema:"minimum=1" doc:"An event's version; without it, the last. One below the first event's means the first"`
}

// anyView describes the view of a match or of any other game.
func (s *Area) anyView() web.Variants {
	views := []any{s.MatchView()}
	for _, game := range s.Games {
		if game.View != nil {
			views = append(views, game.View)
		}
	}
	return web.Variants{Of: views}
}

// readHistory returns what a function makes of the history in the path, for its host or the admin.
func readHistory[T any](s *Area, c echo.Context, read func(*replay.History) (T, error)) (T, error) {
	return web.ReadHistory(s.Site, c, s.Viewer(c), read)
}

func (s *Area) listEvents(c echo.Context) error {
	after, err := web.Number("after", c.QueryParam("after"), 0)
	if err != nil {
		return err
	}
	limit, err := web.Number("limit", c.QueryParam("limit"), 0)
	if err != nil {
		return err
	}
	history, err := s.History(c, s.Viewer(c))
	if err != nil {
		return err
	}
	const bufferSize = 64 << 10
	out := bufio.NewWriterSize(c.Response(), bufferSize)
	lines := json.NewEncoder(out)
	// The reply names the file, because a link with the download attribute would hide a refusal.
	web.Download(c, ndjsonType, url.PathEscape(c.Param("id"))+".ndjson")
	for step, err := range history.Steps(int64(after)) {
		if err == nil {
			err = lines.Encode(step)
		}
		if err != nil {
			return s.FailDownload(c, err)
		}
		limit--
		if limit == 0 {
			break
		}
	}
	_ = out.Flush() // A client that has gone needs no answer.
	return nil
}

// versionOf reads the version that a request asks for.
func versionOf(c echo.Context, fallback int64) (int64, error) {
	version, err := web.Number("version", c.QueryParam("version"), int(fallback))
	return int64(version), err
}

func (s *Area) showPast(c echo.Context) (domain.View, error) {
	return readHistory(s, c, func(h *replay.History) (domain.View, error) {
		version, err := versionOf(c, h.Versions())
		if err != nil {
			return nil, err
		}
		return h.ViewAt(version)
	})
}
