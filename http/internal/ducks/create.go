package ducks

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	"parlor/templates"
)

type paceFields struct {
	RoundSeconds  *int  `json:"roundSeconds"`
	ResultSeconds *int  `json:"resultSeconds"`
	FullRounds    *bool `json:"fullRounds"`
}

func (f paceFields) change() ducks.SetPace {
	return ducks.SetPace{RoundSeconds: f.RoundSeconds, ResultSeconds: f.ResultSeconds, FullRounds: f.FullRounds}
}

type prizeBody struct {
	Name string `json:"name"`
	Link string `json:"link"`
}

// WrongType implements web.MapEntry.
func (prizeBody) WrongType() error {
	return domain.BadField("prizes", `must each be an object, such as {"1": {"name": "Mug"}}`)
}

type prizeFields struct {
	Prizes map[string]prizeBody `json:"prizes"`
}

func (f prizeFields) list() ([]ducks.Prize, error) {
	var prizes []ducks.Prize
	for _, key := range slices.Sorted(maps.Keys(f.Prizes)) {
		rank, err := web.Number("prizes", key, 0)
		if err != nil || rank == 0 {
			return nil, domain.BadField("prizes", `must be keyed by rank, such as "1" or "10", not %.20q`, key)
		}
		prizes = append(prizes, ducks.Prize{Rank: rank, Name: f.Prizes[key].Name, Link: f.Prizes[key].Link})
	}
	return prizes, nil
}

type request struct {
	lobby.MatchFields
	paceFields
	prizeFields
}

// Command implements lobby.Request.
func (r *request) Command(setup match.Setup) (domain.Command, json.RawMessage, error) {
	prizes, err := r.list()
	return ducks.Create{Setup: setup, Pace: r.change().Over(ducks.DefaultPace), Prizes: prizes}, nil, err
}

type prizeRow struct{ Rank, Name, Link string }

func blankPrizeRows() []prizeRow {
	return []prizeRow{{Rank: "1"}, {Rank: "2"}, {Rank: "3"}, {Rank: "10"}}
}

func prizeRowsOf(form url.Values) []prizeRow {
	var rows []prizeRow
	for i := range min(len(form["prizeRank"]), len(form["prizeName"]), len(form["prizeLink"]), ducks.MaxPrizes) {
		rows = append(rows, prizeRow{form["prizeRank"][i], form["prizeName"][i], form["prizeLink"][i]})
	}
	return rows
}

// Fill implements lobby.FormRequest.
func (r *request) Fill(form url.Values) error {
	round, err := web.Number("roundSeconds", form.Get("roundSeconds"), ducks.DefaultPace.RoundSeconds)
	if err != nil {
		return err
	}
	result, err := web.Number("resultSeconds", form.Get("resultSeconds"), ducks.DefaultPace.ResultSeconds)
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

// optionsForm is Ducks' part of the main page's form.
type optionsForm struct {
	Form      url.Values
	PrizeRows []prizeRow
	Refusal   *domain.Refusal
}

func options(form url.Values, refusal *domain.Refusal) templates.Page {
	data := optionsForm{Form: form, PrizeRows: prizeRowsOf(form), Refusal: refusal}
	if len(data.PrizeRows) == 0 {
		data.PrizeRows = blankPrizeRows()
	}
	return templates.Page{Body: templates.Part{Name: "ducks-options", Data: data}, Styles: []string{"ducks/create.css"}}
}

// readRematch takes the fields that other games' rematches have, so that one
// body can serve every game, as long as they ask for nothing.
func readRematch(body []byte) (domain.Command, json.RawMessage, error) {
	var fields struct {
		Words *json.RawMessage `json:"words"`
		Lobby bool             `json:"lobby"`
	}
	err := web.DecodeJSON(body, &fields)
	if err == nil && (fields.Words != nil || fields.Lobby) {
		err = domain.ErrWrongGame
	}
	return match.Rematch{}, nil, err
}
