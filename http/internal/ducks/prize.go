package ducks

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/eventstore/engine"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
)

func (a *area) prizeRoutes() []web.Route {
	return []web.Route{
		{
			Pattern: "POST " + lobby.MatchPath + "/prizes",
			Access:  web.Host | web.Admin,
			Summary: "Replaces the prizes before the start",
			Params:  web.MatchID,
			Handler: web.Command(a.offerPrizes).Takes(web.JSONBody(offerBody{})),
		},
		{
			Pattern: "POST " + lobby.MatchPath + "/claim",
			Access:  web.Player,
			Summary: "Claims the prize that the player has won",
			Params:  web.MatchID,
			Handler: web.Read(a.claim),
		},
		{
			Pattern: "POST " + lobby.MatchPath + "/check-claim",
			Access:  web.Host | web.Admin | web.Moderator,
			Summary: "Says whose claim a code is, and can release its prize",
			Params:  web.MatchID,
			Handler: web.Command(a.checkClaim),
		},
		{
			Pattern: "POST " + lobby.MatchPath + "/pass-prize",
			Access:  web.Host | web.Admin,
			Summary: "Passes a prize that is unclaimed or held to the best-ranked player without one",
			Params:  web.MatchID,
			Handler: lobby.Send(a.matches, passBody.command),
		},
		{
			Pattern: "GET " + lobby.MatchPath + "/standings",
			Access:  web.Host | web.Admin,
			Summary: "The ranking of a finished match",
			Params:  web.MatchID,
			Handler: web.Raw(a.listStandings, web.JSON(ducks.Standings{})).Compressed(),
		},
		{
			Pattern: "GET " + lobby.MatchPath + "/standings.csv",
			Access:  web.Host | web.Admin,
			Summary: "The ranking as CSV",
			Params:  web.MatchID,
			Handler: web.Raw(a.exportStandings, web.CSV).Compressed(),
		},
	}
}

type prizeBody struct {
	Name    string   `json:"name" jsonschema:"required,maxLength=100"`
	Link    string   `json:"link" doc:"http or https; only its winner sees it"`
	Secret  string   `json:"secret" jsonschema:"maxLength=500" doc:"One text for its winner. For several ranks it needs shared."`
	Shared  bool     `json:"shared" doc:"All of its winners get the same secret"`
	Secrets []string `json:"secrets" doc:"In place of secret: one-line texts such as game keys, at least one for each of its ranks. Each goes to one winner."`
}

// WrongType implements web.MapEntry.
func (prizeBody) WrongType() error {
	return domain.BadField("prizes", "api.prizesNotObjects")
}

type prizeFields struct {
	Prizes map[string]prizeBody `json:"prizes" doc:"At most 20, keyed by rank. A player gets the prize with the smallest key that is at least their rank."`
}

func (f prizeFields) list() ([]ducks.Prize, error) {
	var prizes []ducks.Prize
	for _, key := range slices.Sorted(maps.Keys(f.Prizes)) {
		if strings.TrimSpace(key) == "" {
			return nil, domain.BadField("prizes", "refusal.prizeNeedsRank", "Name", domain.Quote(f.Prizes[key].Name))
		}
		rank, err := web.Number("prizes", key, 0)
		if err != nil || rank == 0 {
			return nil, domain.BadField("prizes", "api.prizeKeyNotRank", "Text", fmt.Sprintf("%.20q", key))
		}
		p := f.Prizes[key]
		prizes = append(prizes, ducks.Prize{
			Rank:    rank,
			Name:    p.Name,
			Link:    p.Link,
			Secret:  p.Secret,
			Shared:  p.Shared,
			Secrets: p.Secrets,
		})
	}
	return prizes, nil
}

type offerBody struct {
	prizeFields
	Version int64 `json:"version" doc:"The view's version when the prizes were read. If they have changed since, it is 409"`
}

// offerPrizes refuses null, which a client may send by mistake and which would withdraw every prize.
func (a *area) offerPrizes(c echo.Context, body json.RawMessage) (web.Done, error) {
	// An absent field leaves the map as it is, and null makes it nil.
	fields := offerBody{prizeFields: prizeFields{Prizes: map[string]prizeBody{}}}
	if err := web.DecodeJSON(body, &fields); err != nil {
		return web.Done{}, err
	}
	if fields.Prizes == nil {
		return web.Done{}, domain.BadField("prizes", "api.null")
	}
	prizes, err := fields.list()
	if err != nil {
		return web.Done{}, err
	}
	return web.DoneOf(a.matches.Do(c, ducks.OfferPrizes{Prizes: prizes, Shown: fields.Version}))
}

func (a *area) claim(c echo.Context) (*ducks.Award, error) {
	viewer := a.matches.Viewer(c)
	req := engine.Request{To: lobby.Ref(c), Command: ducks.Claim{}, By: viewer}
	return engine.Send(web.Context(c), a.site.Engine, req, func(game *ducks.Game, _ []domain.Event) *ducks.Award {
		return game.Award(viewer)
	})
}

type claimCodeBody struct {
	Code    string `json:"code" jsonschema:"required"`
	Release bool   `json:"release" doc:"Gives a held claim its link and its secret; not for a moderator"`
}

func (a *area) checkClaim(c echo.Context, body claimCodeBody) (ducks.Standing, error) {
	if body.Release {
		return a.releasePrize(c, body.Code)
	}
	return lobby.ReadGame(a.matches, c, func(game *ducks.Game, viewer domain.Viewer) (ducks.Standing, error) {
		return game.CheckClaim(viewer, body.Code)
	})
}

func (a *area) releasePrize(c echo.Context, code string) (ducks.Standing, error) {
	viewer := a.matches.Viewer(c)
	req := engine.Request{To: lobby.Ref(c), Command: ducks.ReleasePrize{Code: code}, By: viewer}
	return engine.Send(web.Context(c), a.site.Engine, req, func(game *ducks.Game, _ []domain.Event) ducks.Standing {
		standing, _ := game.CheckClaim(viewer, code) // The command has checked the viewer and the code.
		return standing
	})
}

type passBody struct {
	PlayerID string `json:"playerId" jsonschema:"required"`
}

func (b passBody) command() domain.Command { return ducks.PassPrize{Player: b.PlayerID} }

// standings returns a ranking without its players, and the export that has them.
func (a *area) standings(c echo.Context) (ducks.Standings, web.Export[ducks.Standing], error) {
	read := func(offset, limit int) (ducks.Standings, error) {
		return lobby.ReadGame(a.matches, c, func(game *ducks.Game, viewer domain.Viewer) (ducks.Standings, error) {
			return game.StandingsFrom(viewer, offset, limit)
		})
	}
	head, err := read(0, 0)
	if err != nil {
		return ducks.Standings{}, web.Export[ducks.Standing]{}, err
	}
	page := func(offset, limit int) ([]ducks.Standing, error) {
		part, err := read(offset, limit)
		return part.Standings, err
	}
	return head, web.Export[ducks.Standing]{Site: a.site, Job: a.site.NewJob(c, c.Param("id")), Page: page}, nil
}

func (a *area) listStandings(c echo.Context) error {
	head, players, err := a.standings(c)
	if err != nil {
		return err
	}
	return players.SendJSON(c, head, "standings")
}

func (a *area) exportStandings(c echo.Context) error {
	head, players, err := a.standings(c)
	if err != nil {
		return err
	}
	header := []string{"rank", "name", "prize", "claimed", "out_in_round", "timed_out", "bot", "reference", "player_id", "lot"}
	row := func(standing ducks.Standing) []string { return standingRow(standing, head.DrawSeed) }
	return players.SendCSV(c, "standings-"+strings.ToLower(c.Param("id"))+".csv", header, row)
}

func standingRow(s ducks.Standing, drawSeed string) []string {
	prize := ""
	if s.Prize != nil {
		prize = *s.Prize
	}
	outIn := ""
	if s.OutIn > 0 {
		outIn = strconv.Itoa(s.OutIn)
	}
	return []string{
		strconv.Itoa(s.Rank),
		s.Name,
		prize,
		strconv.FormatBool(s.Claimed),
		outIn,
		strconv.FormatBool(s.TimedOut),
		strconv.FormatBool(s.Bot),
		s.Reference,
		s.PlayerID,
		ducks.Lot(drawSeed, s.PlayerID),
	}
}
