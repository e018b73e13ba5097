package http

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/eventstore/engine"
)

func (s *Server) prizeRoutes() {
	type passBody struct {
		PlayerID string `json:"playerId"`
	}
	s.echo.POST(matchPath+"/prizes", s.offerPrizes)
	s.echo.POST(matchPath+"/claim", s.claim, onlyIn[*ducks.Game](s))
	s.echo.POST(matchPath+"/check-claim", s.checkClaim)
	s.echo.POST(matchPath+"/pass-prize", command(s, func(b passBody) domain.Command { return ducks.PassPrize{Player: b.PlayerID} }))
	s.echo.GET(matchPath+"/standings", s.showStandings)
	s.echo.GET(matchPath+"/standings.csv", s.exportStandings)
}

func (s *Server) offerPrizes(c echo.Context) error {
	body, _, err := readJSON[prizeFields](c)
	if err != nil {
		return err
	}
	prizes, err := body.list()
	if err != nil {
		return err
	}
	return sendResult(c, s.do(c, ducks.OfferPrizes{Prizes: prizes}))
}

func (s *Server) claim(c echo.Context) error {
	viewer := s.viewer(c)
	return sendResult(c, s.Engine.Do(contextOf(c), engine.Request{
		To: matchRef(c), Command: ducks.Claim{}, By: viewer,
		Answer: func(game domain.Game, _ []domain.Event) []byte { return encode(game.(*ducks.Game).Award(viewer)) },
	}))
}

func (s *Server) checkClaim(c echo.Context) error {
	body, _, err := readJSON[struct {
		Code string `json:"code"`
	}](c)
	if err != nil {
		return err
	}
	var holder ducks.Standing
	err = readGame(s, c, func(game *ducks.Game, viewer domain.Viewer) (err error) {
		holder, err = game.CheckClaim(viewer, body.Code)
		return err
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, holder)
}

func (s *Server) standings(c echo.Context) (standings ducks.Standings, err error) {
	err = readGame(s, c, func(game *ducks.Game, viewer domain.Viewer) error {
		standings, err = game.Standings(viewer)
		return err
	})
	return standings, err
}

func (s *Server) showStandings(c echo.Context) error {
	standings, err := s.standings(c)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, standings)
}

func (s *Server) exportStandings(c echo.Context) error {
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
	return sendCSV(c, "standings-"+strings.ToLower(c.Param("id"))+".csv", rows)
}
