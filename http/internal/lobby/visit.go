package lobby

import (
	"fmt"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
	"parlor/templates"
)

// Visit is one viewer's look at a match.
type Visit struct {
	Game   match.Game
	Viewer domain.Viewer
	View   match.View
	Now    time.Time
	// Query is that of the page's address.
	Query url.Values
	// Recovery is the code that moves the viewer's seat, on the player's page.
	Recovery string
	// ControlLink makes any browser the host. It is empty for everyone but the host.
	ControlLink string

	// pages is the game's entry in the table.
	pages *Game
}

// Who is what the viewer's tokens make them in this match.
func (v Visit) Who() match.Who { return v.Game.Base().Identify(v.Viewer) }

// Early reports whether the match is planned for so much later that Start asks first.
func (v Visit) Early() bool {
	return !v.Game.Base().Rehearsal() && v.View.Head().StartingTime.Sub(v.Now) > earlyStart
}

// goLive makes a page follow the match. Unless it has a script of its own for
// that, it asks the server for itself again at each new version.
func (v Visit) goLive(page templates.Page) templates.Page {
	head := v.View.Head()
	page.Placeholders = v.Game.Base().HasPlaceholders()
	page.Live.URL = "/api/matches/" + head.ID
	page.Live.Version = head.Version
	page.Live.RemainingMs = head.RemainingMs
	return page
}

// Ref is the match in the path.
func Ref(c echo.Context) engine.Ref { return engine.ID(c.Param("id")) }

// readVisit returns what a function makes of a match, which it must not keep.
func readVisit[T any](s *Lobby, c echo.Context, ref engine.Ref, viewer domain.Viewer, read func(Visit) (T, error)) (T, error) {
	return engine.Read(web.Context(c), s.Engine, ref, func(game match.Game, now time.Time) (T, error) {
		view := game.View(viewer, now).(match.View)
		pages := s.game(view.Head().Game)
		if pages == nil {
			var none T
			return none, fmt.Errorf("the game %q has no pages", view.Head().Game)
		}
		v := Visit{Game: game, Viewer: viewer, View: view, Now: now, Query: c.QueryParams(), pages: pages}
		if view.Head().Host != nil && v.Who().Host {
			m := game.Base()
			v.ControlLink = controlURL(s.Base(c), m.ID, roomToken(c, hostCookie, m.Room.ID()))
		}
		return read(v)
	})
}

// ReadGame returns what a function makes of the match in the path, and refuses one that is not of game G.
func ReadGame[G match.Game, T any](s *Matches, c echo.Context, read func(G, domain.Viewer) (T, error)) (T, error) {
	viewer := s.Viewer(c)
	return engine.Read(web.Context(c), s.Engine, Ref(c), func(played match.Game, _ time.Time) (T, error) {
		game, ok := played.(G)
		if !ok {
			var none T
			return none, domain.ErrWrongGame
		}
		return read(game, viewer)
	})
}

// Do sends a command to the match in the path, or a room's command to that
// match's room. The game checks who sent it.
func (s *Matches) Do(c echo.Context, cmd domain.Command) engine.Result {
	return s.Engine.Do(web.Context(c), s.request(c, cmd))
}

func (s *Matches) request(c echo.Context, cmd domain.Command) engine.Request {
	to := Ref(c)
	if _, ofRoom := cmd.(room.Command); ofRoom {
		to = roomRef(c)
	}
	return engine.Request{To: to, Command: cmd, By: s.Viewer(c)}
}

// Send handles a POST to a match by sending the command that build makes of its body.
func Send[B any](s *Matches, build func(B) domain.Command) web.Handler {
	return web.Send(func(c echo.Context, body B) engine.Request { return s.request(c, build(body)) })
}

// SendAsReader is Send for a move that is judged in its sender's language.
func SendAsReader[B any](s *Matches, build func(B) domain.Command) web.Handler {
	return web.Send(func(c echo.Context, body B) engine.Request {
		return engine.Request{To: Ref(c), Command: build(body), By: s.Reader(c)}
	})
}

// SendPlain is Send for a command that needs no body.
func (s *Matches) SendPlain(cmd domain.Command) web.Handler {
	return Send(s, func(struct{}) domain.Command { return cmd })
}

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
