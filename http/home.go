package http

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/templates"
)

// homePage is the main page, with its form as it was last sent.
type homePage struct {
	Form      url.Values
	PrizeRows []prizeRow
	Key       string
	MayHost   bool
	Refusal   *domain.Refusal
}

type prizeRow struct{ Rank, Name, Link string }

func blankPrizeRows() []prizeRow {
	return []prizeRow{{Rank: "1"}, {Rank: "2"}, {Rank: "3"}, {Rank: "10"}}
}

func (s *Server) homePage(c echo.Context, form url.Values) func(*domain.Refusal) templates.Page {
	return func(refusal *domain.Refusal) templates.Page {
		data := homePage{Form: form, PrizeRows: prizeRowsOf(form), Key: rand.Text(), MayHost: s.mayHost(c), Refusal: refusal}
		if len(data.PrizeRows) == 0 {
			data.PrizeRows = blankPrizeRows()
		}
		return templates.Page{Body: templates.Part{Name: "home", Data: data}, Styles: []string{"home.css"}, Wide: true}
	}
}

func (s *Server) showHome(c echo.Context) error { return s.render(c, s.homePage(c, url.Values{})(nil)) }

func prizeRowsOf(form url.Values) []prizeRow {
	var rows []prizeRow
	for i := range min(len(form["prizeRank"]), len(form["prizeName"]), len(form["prizeLink"]), ducks.MaxPrizes) {
		rows = append(rows, prizeRow{form["prizeRank"][i], form["prizeName"][i], form["prizeLink"][i]})
	}
	return rows
}

func (s *Server) createFromForm(c echo.Context) error {
	form, err := readForm(c)
	if err != nil {
		return err
	}
	reply, err := s.createAsTyped(c, form)
	if err != nil {
		return s.renderRefused(c, err, s.homePage(c, form))
	}
	s.setRoomCookie(c, hostCookie, reply.Token)
	return c.Redirect(http.StatusSeeOther, "/control/"+reply.ID)
}

func (s *Server) createAsTyped(c echo.Context, form url.Values) (reply newMatchReply, err error) {
	game := matchGames[form.Get("game")]
	if game == nil {
		return reply, domain.BadField("game", "is not one of the games")
	}
	request := game.request()
	*request.shared() = matchFields{
		Name: form.Get("name"), Intro: form.Get("intro"),
		timeFields: timeFields{StartingTime: form.Get("startingTime"), TimeZone: form.Get("timeZone")},
	}
	if r, ok := request.(*ducksRequest); ok {
		if err := r.fill(form); err != nil {
			return reply, err
		}
	}
	// The key covers the fields too: going back and changing them makes a new game.
	key, err := onceWith(c, form.Get("key")+string(domain.KeyOf(form.Encode())), domain.Viewer{}, nil)
	if form.Get("key") == "" {
		key = nil
	}
	if err != nil {
		return reply, err
	}
	return s.createMatch(c, game, request, key)
}

func (r *ducksRequest) fill(form url.Values) error {
	round, err := number("roundSeconds", form.Get("roundSeconds"), ducks.DefaultPace.RoundSeconds)
	if err != nil {
		return err
	}
	result, err := number("resultSeconds", form.Get("resultSeconds"), ducks.DefaultPace.ResultSeconds)
	if err != nil {
		return err
	}
	r.paceFields = paceFields{RoundSeconds: &round, ResultSeconds: &result, FullRounds: new(form.Has("fullRounds"))}
	r.Prizes = map[string]prizeBody{}
	for _, row := range prizeRowsOf(form) {
		if strings.TrimSpace(row.Name+row.Link) == "" {
			continue
		}
		if _, twice := r.Prizes[row.Rank]; twice {
			return domain.BadField("prizes", "has the rank %.20s twice", row.Rank)
		}
		r.Prizes[row.Rank] = prizeBody{Name: row.Name, Link: row.Link}
	}
	return nil
}
