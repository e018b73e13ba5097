package lobby

import (
	"context"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
	"parlor/projections/index"
)

// shownOfRoom is how many of a room's matches a host's list has. Each replay
// links to the match before it.
const shownOfRoom = 5

// roomRef is the latest match of the room that the match in the path belongs to.
func roomRef(c echo.Context) engine.Ref { return engine.Latest(c.Param("id")) }

// baseOf is the shared part of a game that has just taken a room's command.
func baseOf(game domain.Aggregate) *match.Match { return game.(match.Game).Base() }

// readBase is ReadMatch for a caller that needs no view.
func (s *Lobby) readBase(ctx context.Context, ref engine.Ref, read func(*match.Match, time.Time) error) error {
	return s.Engine.Read(ctx, ref, func(game domain.Aggregate, now time.Time) error {
		played, ok := game.(match.Game)
		if !ok {
			return engine.ErrNoStream
		}
		return read(played.Base(), now)
	})
}

// readAsHost lends a room to its host or the admin, and refuses anyone else.
func (s *Lobby) readAsHost(c echo.Context, ref engine.Ref, read func(*room.Room, room.Host)) error {
	viewer := s.Viewer(c)
	return s.readBase(web.Context(c), ref, func(m *match.Match, _ time.Time) error {
		host, err := m.Room.AsHost(viewer)
		if err != nil {
			return err
		}
		read(m.Room, host)
		return nil
	})
}

// requireHost refuses anyone who does not run a room, before work that a stranger must not cause.
func (s *Lobby) requireHost(c echo.Context, ref engine.Ref) error {
	return s.readAsHost(c, ref, func(*room.Room, room.Host) {})
}

// newToken makes a token for the room that a reference leads to.
func (s *Lobby) newToken(c echo.Context, ref engine.Ref) (string, error) {
	var token string
	err := s.readBase(web.Context(c), ref, func(m *match.Match, _ time.Time) error {
		token = newRoomToken(m.Room.ID())
		return nil
	})
	return token, err
}

// changeRoom sends a command to the room in the path. Answer makes the reply from its latest match.
func (s *Lobby) changeRoom(c echo.Context, cmd room.Command, answer func(*match.Match, []domain.Event) []byte) engine.Result {
	return s.Engine.Do(web.Context(c), engine.Request{
		To:      roomRef(c),
		Command: cmd,
		By:      s.Viewer(c),
		Answer:  func(game domain.Aggregate, events []domain.Event) []byte { return answer(baseOf(game), events) },
	})
}

// Hosted lists the matches that a browser holds the host's token for, newest first.
func (s *Lobby) Hosted(c echo.Context) ([]index.Entry, error) {
	var own []index.Entry
	held := web.Tokens(c, hostCookie)
	for _, token := range held[:min(len(held), maxRoomCookies)] {
		ids, err := s.hostedBy(web.Context(c), token)
		if domain.CodeOf(err) != "" {
			continue // A token that was replaced, or is from another data folder.
		}
		if err != nil {
			return nil, err
		}
		for _, id := range ids[:min(len(ids), shownOfRoom)] {
			entry, err := s.Index.Get(web.Context(c), id)
			if err != nil {
				return nil, err
			}
			own = append(own, entry)
		}
	}
	slices.SortStableFunc(own, func(a, b index.Entry) int { return b.OpenedAt.Compare(a.OpenedAt) })
	return own, nil
}

// hostedBy lists the matches of the room that has this host's token.
func (s *Lobby) hostedBy(ctx context.Context, token string) ([]string, error) {
	var ids []string
	err := s.readBase(ctx, engine.Latest(roomOf(token)), func(m *match.Match, _ time.Time) error {
		if _, err := m.Room.AsHost(domain.Holder(token)); err != nil {
			return err
		}
		ids = m.Room.Matches()
		return nil
	})
	return ids, err
}
