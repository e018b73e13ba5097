package lobby

import (
	"encoding/json"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/eventstore/engine"
	"parlor/http/internal/lobby/starttime"
	"parlor/http/internal/web"
)

// MatchPath starts the route of everything that is done to a match.
const MatchPath = "/api/matches/:id"

func (s *Lobby) matchRoutes() []web.Route {
	topic := func(c echo.Context) string { return c.Param("id") }
	return []web.Route{
		{
			Pattern:     "POST /api/newMatch",
			Access:      web.Anyone,
			Summary:     "Creates a match",
			Description: "If the operator has restricted hosting, it needs the hosting token or the admin's.",
			Handler: web.Read(s.newMatch).Keyed().
				Takes(web.JSONBody(s.newMatchBody())).
				Sends(web.JSON(s.withWarnings("CreatedMatch", Created{}))),
		},
		{
			Pattern:     "GET " + MatchPath,
			Access:      web.Anyone,
			Summary:     "The match as the caller may see it",
			Description: "A player's token adds `you`, and the host's adds `host` and `code`. It stays readable after the end.",
			Params:      web.MatchID,
			Handler:     web.Read(s.showMatch).Sends(web.JSON(s.MatchView())),
		},
		{
			Pattern: "GET " + MatchPath + "/stream",
			Access:  web.Anyone,
			Summary: "Streams the public view",
			Params:  web.MatchID,
			Guard:   s.replaceHeldFrame,
			Handler: s.StreamHandler(topic),
		},
		{
			Pattern: "GET " + MatchPath + "/poll",
			Access:  web.Anyone,
			Summary: "The public view, with an ETag, for clients that cannot stream",
			Params:  web.MatchID,
			Guard:   s.replaceHeldFrame,
			Handler: s.PollHandler(topic, s.MatchView()),
		},
		{
			Pattern: "POST " + MatchPath + "/start",
			Access:  web.Host | web.Admin | web.Stage,
			Summary: "Starts the match",
			Description: "With one player or none, Ducks waits and starts ten seconds after the second joins. In Undercover a player may " +
				"start a room whose host has gone quiet.",
			Params:  web.MatchID,
			Handler: s.SendPlain(match.Start{}),
		},
		{
			Pattern: "POST " + MatchPath + "/pause",
			Access:  web.Host | web.Admin | web.Stage,
			Summary: "Stops the timers",
			Params:  web.MatchID,
			Handler: s.SendPlain(match.Pause{}),
		},
		{
			Pattern:     "POST " + MatchPath + "/resume",
			Access:      web.Host | web.Admin | web.Stage,
			Summary:     "Goes on with a fresh timer",
			Description: "In Undercover any living player may, once the pause has lasted two minutes.",
			Params:      web.MatchID,
			Handler:     s.SendPlain(match.Resume{}),
		},
		{
			Pattern: "POST " + MatchPath + "/cancel",
			Access:  web.Host | web.Admin,
			Summary: "Ends the match without a winner",
			Params:  web.MatchID,
			Handler: s.SendPlain(match.Cancel{}),
		},
		{
			Pattern: "POST " + MatchPath + "/postpone",
			Access:  web.Host | web.Admin,
			Summary: "Moves the starting time, or clears it",
			Params:  web.MatchID,
			Handler: web.Command(s.postpone),
		},
		{
			Pattern: "POST " + MatchPath + "/details",
			Access:  web.Host | web.Admin,
			Summary: "Changes the name or the intro, in the lobby",
			Params:  web.MatchID,
			Handler: Send(s.Matches, func(b detailsFields) domain.Command {
				return match.ChangeDetails{Details: match.Details(b)}
			}),
		},
		{
			Pattern: "POST " + MatchPath + "/rematch",
			Access:  web.Host | web.Admin,
			Summary: "Opens the room's next match, with a seat for everyone who is in the room",
			Description: "In Undercover any player may ask, and the deal follows at once unless it waits for a starting time, a " +
				"judge's words or those who are absent. If a player was first, the host's words or lobby are 409. In both games, " +
				"so are details other than those that opened the next match.",
			Params: web.MatchID,
			Handler: web.Read(s.rematch).
				Takes(web.JSONBody(s.rematchBody())).
				Sends(web.JSON(s.withWarnings("", rematchReply{}))),
		},
		{
			Pattern: "POST " + MatchPath + "/rotate-token",
			Access:  web.Host | web.Admin,
			Summary: "Replaces the host's token",
			Description: "It also ends the crew, the webhooks, the projector's link, the code and the links of many uses. Tickets still " +
				"admit, but move no seat until they are reissued, and a seat that one takes afterwards needs its prize released.",
			Params:  web.RoomID,
			Handler: web.KeyedCommand(s.rotateToken),
		},
	}
}

func (s *Lobby) showMatch(c echo.Context) (match.View, error) {
	return readShown(s, c, func(v Visit) (match.View, error) {
		if web.Bearer(c) != "" && !v.Who().Known() {
			_ = s.WrongToken(c, nil) // The public view answers a guess as well as a 401 would.
		}
		return v.View, nil
	})
}

type timeFields struct {
	StartingTime string `json:"startingTime" doc:"ISO 8601, in extended or basic form. Without an offset it needs timeZone or a suffix such as [Europe/Paris]. Over a minute in the past is refused."`
	TimeZone     string `json:"timeZone" doc:"An IANA name"`
}

func (s *Lobby) postpone(c echo.Context, body timeFields) (web.Done, error) {
	startingTime, err := starttime.Parse(body.StartingTime, body.TimeZone)
	if err != nil {
		return web.Done{}, err
	}
	return web.DoneOf(s.Do(c, match.Schedule{StartingTime: startingTime}))
}

type detailsFields struct {
	Name  *string `json:"name" jsonschema:"maxLength=100" doc:"Left out, it stays as it is"`
	Intro *string `json:"intro" jsonschema:"maxLength=2000" doc:"Left out, it stays as it is"`
}

// PlanFields are the fields of a rematch that every game has. Only the host and the admin may send them.
type PlanFields struct {
	detailsFields
	timeFields
	OnePrizeEach *bool `json:"onePrizeEach" doc:"Left out, the room keeps its rule"`
}

// Plan is what the fields ask of the next match.
func (f PlanFields) Plan() (match.Plan, error) {
	startingTime, err := starttime.Parse(f.StartingTime, f.TimeZone)
	if err != nil {
		return match.Plan{}, err
	}
	return match.Plan{Details: match.Details(f.detailsFields), StartingTime: startingTime, OnePrizeEach: f.OnePrizeEach}, nil
}

type rematchReply struct {
	Next     string          `json:"next"`
	Warnings json.RawMessage `json:"warnings,omitzero"`
	// made is false if an earlier request had made the match.
	made bool
}

func (s *Lobby) rematch(c echo.Context) (rematchReply, error) {
	cmd, warnings, err := s.readRematch(c)
	if err != nil {
		return rematchReply{}, err
	}
	if s.creations.Blocked(s.Address(c), s.Engine.Now()) {
		return rematchReply{}, errTooManyGames
	}
	request := engine.Request{To: Ref(c), Command: cmd, By: s.Viewer(c)}
	reply, err := engine.Send(web.Context(c), s.Engine, request, func(game match.Game, events []domain.Event) rematchReply {
		return rematchReply{Next: game.Base().Successor(), Warnings: warnings, made: len(events) > 0}
	})
	if err != nil {
		return rematchReply{}, err
	}
	// A whole table may press the button, and only the first press makes a match.
	if reply.made {
		s.creations.ChargeAfter(s.Address(c), s.Engine.Now())
	}
	return reply, nil
}

// readRematch has the match's own game read the body.
func (s *Lobby) readRematch(c echo.Context) (cmd domain.Command, warnings json.RawMessage, err error) {
	body, err := web.ReadBody(c, web.MaxBodyBytes)
	if err != nil {
		return nil, nil, err
	}
	game, err := readVisit(s, c, Ref(c), domain.Viewer{}, func(v Visit) (*Game, error) { return v.pages, nil })
	if err != nil {
		return nil, nil, err
	}
	if game.Rematch != nil {
		return game.Rematch(body)
	}
	var fields PlanFields
	if err := web.DecodeJSON(body, &fields); err != nil {
		return nil, nil, err
	}
	plan, err := fields.Plan()
	if err != nil {
		return nil, nil, err
	}
	return match.Rematch{Plan: plan}, nil, nil
}
