package lobby

import (
	"cmp"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/http/internal/web"
)

// previewedNames is how many of the players that rules would rename are listed.
const previewedNames = 100

func (s *Lobby) nameRoutes() {
	s.Echo.POST(MatchPath+"/rename", s.rename)
	s.Echo.POST(MatchPath+"/names", s.ruleNames)
	s.Echo.POST(MatchPath+"/names/preview", s.previewNames)
}

func (s *Lobby) rename(c echo.Context) error {
	body, _, err := web.ReadJSON[struct {
		PlayerID optional[string] `json:"playerId"`
		Name     string           `json:"name"`
	}](c)
	if err != nil {
		return err
	}
	cmd := room.Rename{Name: body.Name}
	if body.PlayerID.given {
		cmd.Player = &body.PlayerID.value
	}
	return web.SendResult(c, s.Do(c, cmd))
}

func readNameRules(c echo.Context) (room.RuleNames, error) {
	body, _, err := web.ReadJSON[struct {
		Generated  *bool              `json:"generatedNames"`
		WholeWords *bool              `json:"wholeWords"`
		Clean      *bool              `json:"cleanNames"`
		DenyList   optional[[]string] `json:"denyList"`
	}](c)
	rules := room.RuleNames{
		Generated: *cmp.Or(body.Generated, new(false)), WholeWords: *cmp.Or(body.WholeWords, new(false)),
		Clean: body.Clean, DenyList: body.DenyList.value,
		OnlyClean: body.Clean != nil && body.Generated == nil && body.WholeWords == nil && !body.DenyList.given,
	}
	return rules, cmp.Or(err, body.DenyList.notNull("denyList"))
}

// namesReply counts those who are in the room. Those who have gone are renamed too, for the replays.
type namesReply struct {
	OK      bool             `json:"ok"`
	Renamed int              `json:"renamed"`
	Players []match.SeatView `json:"players,omitempty"`
}

func (s *Lobby) ruleNames(c echo.Context) error {
	rules, err := readNameRules(c)
	if err != nil {
		return err
	}
	return web.SendResult(c, s.changeRoom(c, rules, func(m *match.Match, events []domain.Event) []byte {
		reply := namesReply{OK: true}
		for _, event := range events {
			if e, ok := event.(*room.PlayerRenamed); ok && m.Room.Person(e.Player).Status() == room.In {
				reply.Renamed++
			}
		}
		return web.Encode(reply)
	}))
}

func (s *Lobby) previewNames(c echo.Context) error {
	rules, err := readNameRules(c)
	if err != nil {
		return err
	}
	var reply namesReply
	viewer := s.Viewer(c)
	err = s.readBase(web.Context(c), roomRef(c), func(m *match.Match, _ time.Time) error {
		moderator, err := m.Room.AsModerator(viewer)
		if err != nil {
			return err
		}
		people, err := moderator.PreviewNames(rules)
		if err != nil {
			return err
		}
		reply = previewOf(m, people)
		return nil
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, reply)
}

func previewOf(latest *match.Match, people []*room.Person) namesReply {
	reply := namesReply{OK: true}
	for _, p := range people {
		if p.Status() != room.In {
			continue
		}
		reply.Renamed++
		if seat := latest.Seat(p.ID); seat != nil && len(reply.Players) < previewedNames {
			reply.Players = append(reply.Players, seat.View())
		}
	}
	return reply
}
