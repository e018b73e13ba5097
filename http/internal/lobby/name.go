package lobby

import (
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/http/internal/web"
)

// previewedNames is how many of the players that rules would rename are listed.
const previewedNames = 100

func (s *Lobby) nameRoutes() []web.Route {
	return []web.Route{
		{
			Pattern:     "POST " + MatchPath + "/rename",
			Access:      web.Host | web.Admin | web.Moderator | web.Player,
			Summary:     "Renames a person in every match of the room; without a name they get a generated one",
			Description: "In the lobby a player may send their own new name without playerId, unless the host gave them theirs.",
			Params:      web.RoomID,
			Handler:     Send(s.Matches, renameBody.command),
		},
		{
			Pattern: "POST " + MatchPath + "/names",
			Access:  web.Host | web.Admin | web.Moderator,
			Summary: "Replaces or changes the rules for names, and renames those who break them",
			Params:  web.RoomID,
			Handler: web.Command(s.ruleNames),
		},
		{
			Pattern: "POST " + MatchPath + "/names/preview",
			Access:  web.Host | web.Admin | web.Moderator,
			Summary: "Says whom these rules would rename, and saves nothing",
			Params:  web.RoomID,
			Handler: web.Command(s.previewNames),
		},
	}
}

type renameBody struct {
	PlayerID web.Optional[string] `json:"playerId"`
	Name     string               `json:"name"`
}

func (b renameBody) command() domain.Command {
	cmd := room.Rename{Name: b.Name}
	if b.PlayerID.Given {
		cmd.Player = &b.PlayerID.Value
	}
	return cmd
}

type nameRulesBody struct {
	_          struct{}               `schema:"NameRules"`
	Generated  *bool                  `json:"generatedNames"`
	WholeWords *bool                  `json:"wholeWords" doc:"An entry matches whole words only, except at an end where it has a *"`
	Clean      *bool                  `json:"cleanNames" doc:"Applies the built-in list of offensive words. Without it, that stays as it is. Sent alone, it leaves the other rules"`
	DenyList   web.Optional[[]string] `json:"denyList"`

	OnlyChanges bool     `json:"onlyChanges" doc:"What is left out stays as it is. The list gains and loses the entries by which denyList differs from denyListWas"`
	DenyListWas []string `json:"denyListWas" doc:"With onlyChanges, the list as it was read"`
}

func (b nameRulesBody) command() (room.RuleNames, error) {
	if err := b.DenyList.NotNull("denyList"); err != nil {
		return room.RuleNames{}, err
	}
	if b.DenyListWas != nil && (!b.OnlyChanges || !b.DenyList.Given) {
		return room.RuleNames{}, domain.BadField("denyListWas", "api.denyListWasAlone")
	}
	onlyClean := b.Clean != nil && b.Generated == nil && b.WholeWords == nil && !b.DenyList.Given
	if b.OnlyChanges || onlyClean {
		changes := room.NameChanges{
			Generated:   b.Generated,
			WholeWords:  b.WholeWords,
			DenyList:    b.DenyList.Value,
			DenyListWas: b.DenyListWas,
		}
		return room.RuleNames{Clean: b.Clean, Changes: &changes}, nil
	}
	return room.RuleNames{
		Generated:  b.Generated != nil && *b.Generated,
		WholeWords: b.WholeWords != nil && *b.WholeWords,
		Clean:      b.Clean,
		DenyList:   b.DenyList.Value,
	}, nil
}

// namesReply counts those who are in the room. Those who have gone are renamed too, for the replays.
type namesReply struct {
	_       struct{}         `schema:"Renamed"`
	OK      bool             `json:"ok" jsonschema_extras:"const=true"`
	Renamed int              `json:"renamed" doc:"Counts seated players"`
	Players []match.SeatView `json:"players,omitempty" doc:"The first 100 of them in a preview"`
}

func (s *Lobby) ruleNames(c echo.Context, body nameRulesBody) (namesReply, error) {
	rules, err := body.command()
	if err != nil {
		return namesReply{}, err
	}
	return changeRoom(s, c, rules, func(game match.Game, events []domain.Event) namesReply {
		reply := namesReply{OK: true}
		for _, event := range events {
			renamed, ok := event.(*room.PlayerRenamed)
			if ok && game.Base().Room.Person(renamed.Player).Status() == room.In {
				reply.Renamed++
			}
		}
		return reply
	})
}

func (s *Lobby) previewNames(c echo.Context, body nameRulesBody) (namesReply, error) {
	rules, err := body.command()
	if err != nil {
		return namesReply{}, err
	}
	viewer := s.Viewer(c)
	return readBase(s, c, roomRef(c), func(m *match.Match, _ time.Time) (namesReply, error) {
		moderator, err := m.Room.AsModerator(viewer)
		if err != nil {
			return namesReply{}, err
		}
		people, err := moderator.PreviewNames(rules)
		if err != nil {
			return namesReply{}, err
		}
		return previewOf(m, people), nil
	})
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
