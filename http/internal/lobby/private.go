package lobby

import (
	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/http/internal/web"
)

// withholds reports whether the viewer may see only placeholders for names and texts.
func (s *Lobby) withholds(v Visit) bool {
	return s.Views.Private(v.Game, v.Now) && !v.Who().Known()
}

// readShown is readVisit for the routes that show the match in the path to anyone.
func readShown[T any](s *Lobby, c echo.Context, read func(Visit) (T, error)) (T, error) {
	type outcome struct {
		value    T
		withheld *Visit
	}
	var none T
	first, err := readVisit(s, c, Ref(c), s.Reader(c), func(v Visit) (outcome, error) {
		if s.withholds(v) {
			return outcome{withheld: &Visit{View: v.View, Now: v.Now, pages: v.pages}}, nil
		}
		value, err := read(v)
		return outcome{value: value}, err
	})
	if err != nil {
		return none, err
	}
	if first.withheld == nil {
		return first.value, nil
	}
	// The placeholders are made from the log, which must not be read while the match is locked.
	v := *first.withheld
	head := v.View.Head()
	v.Game, err = s.Views.Placeholder(web.Context(c), head.ID, head.Version)
	if err != nil {
		return none, err
	}
	v.View = v.Game.View(domain.Viewer{}, v.Now).(match.View)
	return read(v)
}

// replaceHeldFrame comes before a stream or a poll. While anyone watches a match, the hub
// answers from its last frame, which may be from before the results became private.
func (s *Lobby) replaceHeldFrame(c echo.Context) error {
	id := c.Param("id")
	if !s.PrivateResults || !s.Hub.Wants(id) {
		return nil
	}
	frame, err := s.Views.PrivateFrame(web.Context(c), id)
	if err != nil {
		return err
	}
	if frame.Data != nil {
		s.Hub.Publish(frame)
	}
	return nil
}
