package admin

import (
	"bufio"
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	ducksproj "parlor/projections/ducks"
	"parlor/projections/replay"
	"parlor/templates/locale"
)

func (s *server) replayRoutes() {
	s.Echo.GET(lobby.MatchPath+"/events", s.listEvents)
	s.Echo.GET(lobby.MatchPath+"/replay", s.showPast)
	s.Echo.GET(lobby.MatchPath+"/story", s.showStory)
	s.Echo.GET("/replay/:id", s.showReplay)
}

// readHistory lends the history of the match or season in the path to its host or the admin.
func (s *server) readHistory(c echo.Context, read func(*replay.History) error) error {
	return s.Replays.Read(web.Context(c), c.Param("id"), s.Viewer(c), read)
}

func (s *server) listEvents(c echo.Context) error {
	after, err := web.Number("after", c.QueryParam("after"), 0)
	if err != nil {
		return err
	}
	limit, err := web.Number("limit", c.QueryParam("limit"), 0)
	if err != nil {
		return err
	}
	const bufferSize = 64 << 10
	out := bufio.NewWriterSize(c.Response(), bufferSize)
	lines := json.NewEncoder(out)
	// The reply names the file, because a link with the download attribute would hide a refusal.
	web.Download(c, "application/x-ndjson", url.PathEscape(c.Param("id"))+".ndjson")
	for step, err := range s.Replays.Steps(web.Context(c), c.Param("id"), s.Viewer(c), int64(after)) {
		if err == nil {
			err = lines.Encode(step)
		}
		if err != nil && c.Response().Committed {
			_ = s.RefusalOf(c, err)     // For the log.
			panic(http.ErrAbortHandler) // A listing that ended cleanly would pass for a whole one.
		} else if err != nil {
			return err
		}
		if limit--; limit == 0 {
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

func (s *server) showPast(c echo.Context) error {
	var view domain.View
	err := s.readHistory(c, func(h *replay.History) error {
		version, err := versionOf(c, h.Versions())
		if err == nil {
			view, err = h.ViewAt(version)
		}
		return err
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, view)
}

func (s *server) showStory(c echo.Context) error {
	var story ducksproj.Story
	err := s.readHistory(c, func(h *replay.History) (err error) {
		story, err = ducksproj.StoryOf(h, c.QueryParam("playerId"), locale.English.Say)
		return err
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, story)
}
