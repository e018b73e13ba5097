package lobby

import (
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
	"parlor/projections/index"
)

// shownOfRoom is how many of a room's matches a host's list has. Each replay
// links to the match before it.
const shownOfRoom = 5

// HostedRoom is a room with its latest matches, newest first.
type HostedRoom struct {
	Matches []index.Entry
	// Older counts the matches before those.
	Older int
	// Rehearsals are the ids of the Matches that bots take part in, or did at the start.
	Rehearsals []string
}

// HasErased reports whether one of the Matches has a placeholder for its name.
func (r HostedRoom) HasErased() bool {
	return slices.ContainsFunc(r.Matches, func(e index.Entry) bool { return e.Erased })
}

// Hosted lists the rooms that a browser holds the host's token for, the one with the newest match first.
func (s *Lobby) Hosted(c echo.Context) ([]HostedRoom, error) {
	var own []HostedRoom
	held := web.Tokens(c, hostCookie)
	for _, token := range held[:min(len(held), maxRoomCookies)] {
		matches, err := s.hostedBy(c, token)
		if domain.CodeOf(err) != "" {
			continue // A token that was replaced, or is from another data folder.
		}
		if err != nil {
			return nil, err
		}
		hosted := HostedRoom{Older: matches.older}
		for _, id := range matches.shown {
			entry, err := s.Index.Get(web.Context(c), id)
			if err != nil {
				return nil, err
			}
			hosted.Matches = append(hosted.Matches, entry)
		}
		hosted.Rehearsals, err = s.rehearsalsAmong(c, matches.withBots)
		if err != nil {
			return nil, err
		}
		own = append(own, hosted)
	}
	slices.SortStableFunc(own, func(a, b HostedRoom) int { return b.Matches[0].OpenedAt.Compare(a.Matches[0].OpenedAt) })
	return own, nil
}

// hostedMatches are the ids of the matches that a host's list shows of one room.
type hostedMatches struct {
	shown []string
	// withBots are those that may be rehearsals, so that no other need be read from the log.
	withBots []string
	older    int
}

// hostedBy lists the matches of the room that has this host's token.
func (s *Lobby) hostedBy(c echo.Context, token string) (hostedMatches, error) {
	return readBase(s, c, engine.Latest(roomOf(token)), func(m *match.Match, _ time.Time) (hostedMatches, error) {
		if _, err := m.Room.AsHost(domain.Holder(token)); err != nil {
			return hostedMatches{}, err
		}
		ids := m.Room.Matches()
		matches := hostedMatches{shown: ids[:min(len(ids), shownOfRoom)]}
		matches.older = len(ids) - len(matches.shown)
		for _, id := range matches.shown {
			if m.Room.HadBots(id) {
				matches.withBots = append(matches.withBots, id)
			}
		}
		return matches, nil
	})
}

// rehearsalsAmong passes over a match that the engine refuses to read, which must not hide the host's list.
func (s *Lobby) rehearsalsAmong(c echo.Context, ids []string) ([]string, error) {
	var rehearsals []string
	for _, id := range ids {
		rehearsal, err := readBase(s, c, engine.ID(id), func(m *match.Match, _ time.Time) (bool, error) {
			return m.Rehearsal(), nil
		})
		if err != nil && domain.CodeOf(err) == "" {
			return nil, err
		}
		if rehearsal {
			rehearsals = append(rehearsals, id)
		}
	}
	return rehearsals, nil
}
