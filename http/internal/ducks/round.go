package ducks

import (
	"encoding/json"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
)

func (a *area) roundRoutes() []web.Route {
	return []web.Route{
		{
			Pattern:     "POST " + lobby.MatchPath + "/choice",
			Access:      web.Player,
			Summary:     "Chooses, or changes the choice, in a round of Ducks",
			Description: "409 if that round is not open. Repeating a choice that was recorded succeeds even after its round has closed.",
			Params:      web.MatchID,
			Batched:     true,
			Handler:     lobby.Send(a.matches, choiceBody.command),
		},
		{
			Pattern: "POST " + lobby.MatchPath + "/practice",
			Access:  web.Host | web.Admin | web.Stage,
			Summary: "Plays a round in the lobby that puts nobody out",
			Params:  web.MatchID,
			Handler: a.matches.SendPlain(ducks.Practice{}),
		},
		{
			Pattern: "POST " + lobby.MatchPath + "/pace",
			Access:  web.Host | web.Admin,
			Summary: "Changes the timing from the next round on",
			Params:  web.MatchID,
			Handler: web.Command(a.setPace).Takes(web.JSONBody(ducks.Pace{})),
		},
		{
			Pattern:     "POST " + lobby.MatchPath + "/next",
			Access:      web.Host | web.Admin | web.Stage,
			Summary:     "Opens a round that waits for its cue",
			Description: "Naming a round that has opened already succeeds, and changes nothing.",
			Params:      web.MatchID,
			Handler:     lobby.Send(a.matches, cueBody.command),
		},
		{
			Pattern: "POST " + lobby.MatchPath + "/finish",
			Access:  web.Host | web.Admin | web.Stage,
			Summary: "Ends a running match, and lets the draw rank the living",
			Params:  web.MatchID,
			Handler: a.matches.SendPlain(ducks.FinishNow{}),
		},
		{
			Pattern: "POST " + lobby.MatchPath + "/arrivals",
			Access:  web.Host | web.Admin,
			Summary: "Says whether the projector names the players as they join",
			Params:  web.MatchID,
			Handler: lobby.Send(a.matches, arrivalsBody.command),
		},
	}
}

type choiceBody struct {
	Round  int          `json:"round" jsonschema:"required"`
	Choice ducks.Option `json:"choice" jsonschema:"required"`
}

func (b choiceBody) command() domain.Command {
	return ducks.Choose{Round: b.Round, Choice: string(b.Choice)}
}

type cueBody struct {
	Round int `json:"round" jsonschema:"required"`
}

func (b cueBody) command() domain.Command { return ducks.Cue{Round: b.Round} }

type arrivalsBody struct {
	Names bool `json:"names" jsonschema:"required"`
}

func (b arrivalsBody) command() domain.Command { return ducks.ShowArrivals{Names: b.Names} }

// setPace decodes the body only to refuse an unknown field or a wrong type. The game applies the patch.
func (a *area) setPace(c echo.Context, body json.RawMessage) (web.Done, error) {
	if err := web.DecodeJSON(body, &ducks.Pace{}); err != nil {
		return web.Done{}, err
	}
	return web.DoneOf(a.matches.Do(c, ducks.SetPace{Patch: ducks.Patch(body)}))
}
