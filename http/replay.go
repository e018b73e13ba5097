package http

import (
	"bufio"
	"encoding/json"
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/projections/replay"
)

func (s *Server) replayRoutes() {
	s.echo.GET(matchPath+"/events", s.listEvents)
	s.echo.GET(matchPath+"/replay", s.showPast)
	s.echo.GET(matchPath+"/story", s.showStory)
	s.echo.GET("/replay/:id", s.showReplay)
}

// readHistory lends the history of the match or season in the path to its host or the admin.
func (s *Server) readHistory(c echo.Context, read func(*replay.History) error) error {
	return s.Replays.Read(contextOf(c), c.Param("id"), s.viewer(c), read)
}

func (s *Server) listEvents(c echo.Context) error {
	after, err := number("after", c.QueryParam("after"), 0)
	if err != nil {
		return err
	}
	limit, err := number("limit", c.QueryParam("limit"), 0)
	if err != nil {
		return err
	}
	const bufferSize = 64 << 10
	out := bufio.NewWriterSize(c.Response(), bufferSize)
	lines := json.NewEncoder(out)
	c.Response().Header().Set("Content-Type", "application/x-ndjson")
	for step, err := range s.Replays.Steps(contextOf(c), c.Param("id"), s.viewer(c), int64(after)) {
		if err == nil {
			err = lines.Encode(step)
		}
		if err != nil && c.Response().Committed {
			_ = s.refusalOf(c, err)     // For the log.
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
	version, err := number("version", c.QueryParam("version"), int(fallback))
	return int64(version), err
}

func (s *Server) showPast(c echo.Context) error {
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

func (s *Server) showStory(c echo.Context) error {
	var story replay.Story
	err := s.readHistory(c, func(h *replay.History) (err error) {
		story, err = h.Story(c.QueryParam("playerId"))
		return err
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, story)
}
