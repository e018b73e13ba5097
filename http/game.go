package http

import (
	"cmp"
	"context"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/eventstore/engine"
	"parlor/templates"
)

// matchGame is what the shared routes and pages need from a game that is
// played in matches. Its functions run while the match is locked for reading.
type matchGame struct {
	kind  domain.Kind
	title string
	// request returns an empty body of POST /api/newMatch.
	request func() matchRequest
	// play is the player's page, and panel the game's part of the control page.
	play  func(visit) templates.Page
	panel func(visit) templates.Page
	// stage is what a projector shows of a view, live or in a replay.
	stage func(match.View) templates.Page
}

// matchGames is keyed by each game's kind.
var matchGames = map[string]*matchGame{
	ducksGame.kind.Name:      ducksGame,
	undercoverGame.kind.Name: undercoverGame,
}

// visit is one viewer's look at a match.
type visit struct {
	Game   match.Game
	Viewer domain.Viewer
	View   match.View
	Now    time.Time
	// Recovery is the code that moves the viewer's seat, on the player's page.
	Recovery string
}

func (v visit) who() match.Who { return v.Game.Base().Identify(v.Viewer) }

func (v visit) hooks() *matchGame { return matchGames[v.View.Head().Game] }

// goLive makes a page follow the match. Unless it has a script of its own for
// that, it asks the server for itself again at each new version.
func (v visit) goLive(page templates.Page) templates.Page {
	head := v.View.Head()
	page.Live.URL, page.Live.Version, page.Live.RemainingMs = "/api/matches/"+head.ID, head.Version, head.RemainingMs
	return page
}

func matchRef(c echo.Context) engine.Ref { return engine.ID(c.Param("id")) }

// readMatch lends a match to a function, which must not keep it.
func (s *Server) readMatch(ctx context.Context, ref engine.Ref, viewer domain.Viewer, read func(visit) error) error {
	return s.Engine.Read(ctx, ref, func(game domain.Game, now time.Time) error {
		m, ok := game.(match.Game)
		if !ok {
			return engine.ErrNoStream
		}
		return read(visit{Game: m, Viewer: viewer, View: m.View(viewer, now).(match.View), Now: now})
	})
}

// readGame is readMatch for the match in the path, which must be of game G.
func readGame[G match.Game](s *Server, c echo.Context, read func(G, domain.Viewer) error) error {
	return s.readMatch(contextOf(c), matchRef(c), s.viewer(c), func(v visit) error {
		game, ok := v.Game.(G)
		if !ok {
			return domain.ErrWrongGame
		}
		return read(game, v.Viewer)
	})
}

// onlyIn guards a player's move in game G. The other game would refuse it as
// it does any command that it leaves to the host, which names the wrong cause.
func onlyIn[G match.Game](s *Server) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			err := next(c)
			if domain.CodeOf(err) != domain.Forbidden {
				return err
			}
			return cmp.Or(readGame(s, c, func(G, domain.Viewer) error { return nil }), err)
		}
	}
}

// command is the handler of a POST to a match whose body is a B.
func command[B any](s *Server, build func(B) domain.Command) echo.HandlerFunc {
	return func(c echo.Context) error {
		body, _, err := readJSON[B](c)
		if err != nil {
			return err
		}
		return sendResult(c, s.do(c, build(body)))
	}
}

// plain is the handler of a POST to a match that needs no body.
func (s *Server) plain(cmd domain.Command) echo.HandlerFunc {
	return command(s, func(struct{}) domain.Command { return cmd })
}

// do sends a command to the match in the path. The game checks who sent it.
func (s *Server) do(c echo.Context, cmd domain.Command) engine.Result {
	return s.Engine.Do(contextOf(c), engine.Request{To: matchRef(c), Command: cmd, By: s.viewer(c)})
}

// roomMatches lists the ids of a match and its rematches, earlier and later, newest first.
func (s *Server) roomMatches(ctx context.Context, id string) ([]string, error) {
	var ref engine.Ref
	err := s.readMatch(ctx, engine.ID(id), domain.Viewer{}, func(v visit) error {
		ref = engine.Alias(match.RoomAlias(v.Game.Base().Room()))
		return nil
	})
	var ids []string
	for more := true; more && err == nil; {
		err = s.readMatch(ctx, ref, domain.Viewer{}, func(v visit) error {
			previous := v.Game.Base().Previous()
			ids, ref, more = append(ids, v.Game.Base().ID), engine.ID(previous), previous != ""
			return nil
		})
	}
	return ids, err
}

// doInRoom repeats a command in the other matches of the room. Those that it
// does not apply to, as when a player was not in them, are passed over.
func (s *Server) doInRoom(c echo.Context, cmd domain.Command) error {
	ctx := context.WithoutCancel(contextOf(c)) // Half a room must not be left undone.
	ids, err := s.roomMatches(ctx, c.Param("id"))
	for _, id := range ids {
		defer s.Replays.Forget(id) // A cached history may hold a name that has just been replaced.
		if id == c.Param("id") {
			continue
		}
		result := s.Engine.Do(ctx, engine.Request{To: engine.ID(id), Command: cmd, By: s.viewer(c)})
		if code := domain.CodeOf(result.Err); result.Err != nil && (code == "" || code == domain.Unavailable) {
			return result.Err
		}
	}
	return err
}
