package democracy

import (
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/http/internal/web"
)

// screenPage is the game on a projector, for a room or a class.
type screenPage struct {
	frame
	People *people
	// Join is the link in the QR code, and Site the same for typing.
	Join string
	Site string
}

func (s *server) showScreen(c echo.Context, _ frame) error {
	// The operator may be a member too, whose own vote the room must not see.
	view, err := s.seasonView(c, nil)
	if err != nil {
		return err
	}
	data := screenPage{frame: frame{View: view, MembersOnly: s.membersOnly}, Join: s.Base(c) + basePath}
	_, host, _ := strings.Cut(s.Base(c), "://")
	data.Site = host + "\u200b" + basePath // A line may break before the path.
	data.People, err = s.readPeople(c, data.frame)
	if err != nil {
		return err
	}
	p := data.following(page(web.Say(c, "site.democracy"), "democracy-screen", data))
	p.Styles = append(p.Styles, "democracy/screen.css")
	p.Scripts = append(p.Scripts, "lobby/fit.js")
	p.Bare = true
	return s.Render(c, p)
}
