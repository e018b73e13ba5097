package lobby

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
)

// previewedNames is how many of the players that rules would rename are listed.
const previewedNames = 100

func (s *Lobby) nameRoutes() {
	s.Echo.POST(MatchPath+"/rename", s.rename)
	s.Echo.POST(MatchPath+"/names", s.ruleNames)
	s.Echo.POST(MatchPath+"/names/preview", s.previewNames)
}

// rename changes a player's own name in this match or, for the host, anyone's in every
// match of the room.
func (s *Lobby) rename(c echo.Context) error {
	body, _, err := web.ReadJSON[struct {
		PlayerID optional[string] `json:"playerId"`
		Name     string           `json:"name"`
	}](c)
	if err != nil {
		return err
	}
	var own bool
	err = s.ReadMatch(web.Context(c), Ref(c), s.Viewer(c), func(v Visit) error {
		who := v.Who()
		own = who.Seat != nil && (!body.PlayerID.given || !who.Runs() && !who.Moderator && body.PlayerID.value == who.Seat.ID)
		return nil
	})
	if err != nil {
		return err
	}
	if own {
		defer s.Replays.Forget(c.Param("id")) // A cached history holds the old name.
		return web.SendResult(c, s.Do(c, match.RenameSelf{Name: body.Name}))
	}
	cmd := room.Rename{Player: body.PlayerID.value, Name: body.Name}
	result := s.Do(c, cmd)
	for _, event := range result.Events {
		if renamed, ok := event.(*room.PlayerRenamed); ok {
			cmd.Name = renamed.Name
		}
	}
	if result.Err == nil {
		result.Err = s.doInRoom(c, cmd)
	}
	return web.SendResult(c, result)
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

// namesReply counts players who are seated. Removed ones are renamed too, for the replay.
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
	req := engine.Request{To: Ref(c), Command: rules, By: s.Viewer(c)}
	req.Answer = func(game domain.Game, events []domain.Event) []byte {
		reply := namesReply{OK: true}
		for _, event := range events {
			if e, ok := event.(*room.PlayerRenamed); ok && !game.(match.Game).Base().Seat(e.Player).Removed {
				reply.Renamed++
			}
		}
		return web.Encode(reply)
	}
	return web.SendResult(c, s.Engine.Do(web.Context(c), req))
}

func (s *Lobby) previewNames(c echo.Context) error {
	rules, err := readNameRules(c)
	if err != nil {
		return err
	}
	reply := namesReply{OK: true}
	err = ReadGame(s, c, func(game match.Game, viewer domain.Viewer) error {
		seats, err := game.Base().PreviewNames(viewer, rules)
		for _, seat := range seats {
			if seat.Removed {
				continue
			}
			if reply.Renamed++; reply.Renamed <= previewedNames {
				reply.Players = append(reply.Players, seat.View())
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, reply)
}
