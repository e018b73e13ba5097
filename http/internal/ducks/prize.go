package ducks

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/eventstore/engine"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
)

func (s *server) prizeRoutes() {
	type passBody struct {
		PlayerID string `json:"playerId"`
	}
	s.Echo.POST(lobby.MatchPath+"/prizes", s.offerPrizes)
	s.Echo.POST(lobby.MatchPath+"/claim", s.claim)
	s.Echo.POST(lobby.MatchPath+"/check-claim", s.checkClaim)
	s.Echo.POST(lobby.MatchPath+"/pass-prize", lobby.Command(s.Lobby, func(b passBody) domain.Command {
		return ducks.PassPrize{Player: b.PlayerID}
	}))
	s.Echo.GET(lobby.MatchPath+"/standings", s.showStandings)
	s.Echo.GET(lobby.MatchPath+"/standings.csv", s.exportStandings)
}

func (s *server) offerPrizes(c echo.Context) error {
	// An absent field leaves the map as it is, and null makes it nil.
	body := prizeFields{Prizes: map[string]prizeBody{}}
	raw, err := web.ReadBody(c, web.MaxBodyBytes)
	if err == nil {
		err = web.DecodeJSON(raw, &body)
	}
	if err != nil {
		return err
	}
	if body.Prizes == nil {
		return domain.BadField("prizes", "api.null")
	}
	prizes, err := body.list()
	if err != nil {
		return err
	}
	return web.SendResult(c, s.Do(c, ducks.OfferPrizes{Prizes: prizes}))
}

func (s *server) claim(c echo.Context) error {
	viewer := s.Viewer(c)
	return web.SendResult(c, s.Engine.Do(web.Context(c), engine.Request{
		To: lobby.Ref(c), Command: ducks.Claim{}, By: viewer,
		Answer: func(game domain.Aggregate, _ []domain.Event) []byte {
			return web.Encode(game.(*ducks.Game).Award(viewer))
		},
	}))
}

func (s *server) checkClaim(c echo.Context) error {
	body, _, err := web.ReadJSON[struct {
		Code string `json:"code"`
	}](c)
	if err != nil {
		return err
	}
	var holder ducks.Standing
	err = lobby.ReadGame(s.Lobby, c, func(game *ducks.Game, viewer domain.Viewer) (err error) {
		holder, err = game.CheckClaim(viewer, body.Code)
		return err
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, holder)
}

func (s *server) standings(c echo.Context) (standings ducks.Standings, err error) {
	err = lobby.ReadGame(s.Lobby, c, func(game *ducks.Game, viewer domain.Viewer) error {
		standings, err = game.Standings(viewer)
		return err
	})
	return standings, err
}

func (s *server) showStandings(c echo.Context) error {
	standings, err := s.standings(c)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, standings)
}

func (s *server) exportStandings(c echo.Context) error {
	all, err := s.standings(c)
	if err != nil {
		return err
	}
	rows := [][]string{{"rank", "name", "prize", "claimed", "out_in_round", "timed_out", "bot", "reference", "player_id", "lot"}}
	for _, p := range all.Standings {
		prize, outIn := "", ""
		if p.Prize != nil {
			prize = *p.Prize
		}
		if p.OutIn > 0 {
			outIn = strconv.Itoa(p.OutIn)
		}
		rows = append(rows, []string{
			strconv.Itoa(p.Rank), p.Name, prize, strconv.FormatBool(p.Claimed), outIn, strconv.FormatBool(p.TimedOut),
			strconv.FormatBool(p.Bot), p.Reference, p.PlayerID, ducks.Lot(all.DrawSeed, p.PlayerID),
		})
	}
	return web.SendCSV(c, "standings-"+strings.ToLower(c.Param("id"))+".csv", rows)
}
