package web

import (
	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/projections/replay"
)

// History returns a reader of the history in the path, for its host or the admin.
// Each of its reads takes a turn at the gate.
func (s *Site) History(c echo.Context, viewer domain.Viewer) (replay.Reader, error) {
	id := c.Param("id")
	large, err := s.Replays.IsLarge(Context(c), id, viewer)
	if err != nil {
		return nil, err
	}
	job := s.NewJob(c, id)
	job.Large = large
	return func(read func(*replay.History) error) error {
		err := s.Work(c, job, func() error { return s.Replays.Read(Context(c), id, viewer, read) })
		job.Continued = true
		return err
	}, nil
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
