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

// readShown is ReadMatch for the routes that show the match in the path to anyone.
func (s *Lobby) readShown(c echo.Context, read func(Visit) error) error {
	var withheld Visit
	err := s.ReadMatch(web.Context(c), Ref(c), s.Reader(c), func(v Visit) error {
		if !s.withholds(v) {
			return read(v)
		}
		withheld = v
		return nil
	})
	if err != nil || withheld.View == nil {
		return err
	}
	head := withheld.View.Head()
	game, err := s.Views.Placeholder(web.Context(c), head.ID, head.Version)
	if err != nil {
		return err
	}
	return read(Visit{Game: game, View: game.View(domain.Viewer{}, withheld.Now).(match.View), Now: withheld.Now, pages: withheld.pages})
}

// replaceHeldFrame comes before a stream or a poll. While anyone watches a match, the hub
// answers from its last frame, which may be from before the results became private.
func (s *Lobby) replaceHeldFrame(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if id := c.Param("id"); s.PrivateResults && s.Hub.Wants(id) {
			frame, err := s.Views.PrivateFrame(web.Context(c), id)
			if err != nil {
				return err
			}
			if frame.Data != nil {
				s.Hub.Publish(frame)
			}
		}
		return next(c)
	}
}
