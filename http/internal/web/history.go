package web

import (
	"slices"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/projections/replay"
)

// History returns a reader of the history in the path, for its host or the admin.
// Each of its reads takes a turn at the gate.
func (s *Site) History(c echo.Context, viewer domain.Viewer) (replay.Reader, error) {
	return s.gatedHistory(c, viewer, func(read func(*replay.History) error) error {
		return s.Replays.Read(Context(c), c.Param("id"), viewer, read)
	})
}

// HistoryOf is History for a reader who follows one player: see replay.Library.ReadAbout.
func (s *Site) HistoryOf(c echo.Context, viewer domain.Viewer, player string) (replay.Reader, error) {
	return s.gatedHistory(c, viewer, func(read func(*replay.History) error) error {
		return s.Replays.ReadAbout(Context(c), c.Param("id"), viewer, player, read)
	})
}

func (s *Site) gatedHistory(c echo.Context, viewer domain.Viewer, reader replay.Reader) (replay.Reader, error) {
	if viewer.Admin {
		if err := s.revealID(c); err != nil {
			return nil, err
		}
	}
	id := c.Param("id")
	large, err := s.Replays.IsLarge(Context(c), id, viewer)
	if err != nil {
		return nil, err
	}
	job := s.NewJob(c, id)
	job.Large = large
	return func(read func(*replay.History) error) error {
		err := s.Work(c, job, func() error { return reader(read) })
		job.Continued = true
		return err
	}, nil
}

// revealID puts a match's own id in the path's place, if that has the one that analysts know.
func (s *Site) revealID(c echo.Context) error {
	id, err := s.Stats.MatchID(Context(c), c.Param("id"))
	if err != nil || id == c.Param("id") {
		return err
	}
	values := slices.Clone(c.ParamValues())
	values[slices.Index(c.ParamNames(), "id")] = id
	c.SetParamValues(values...)
	return nil
}

// ReadHistory returns what a function makes of the history in the path, for its host or the admin.
func ReadHistory[T any](s *Site, c echo.Context, viewer domain.Viewer, read func(*replay.History) (T, error)) (T, error) {
	reader, err := s.History(c, viewer)
	if err != nil {
		var none T
		return none, err
	}
	return replay.Read(reader, read)
}
