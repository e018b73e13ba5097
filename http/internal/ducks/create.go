package ducks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	"parlor/templates"
)

type paceFields struct {
	RoundSeconds        *int  `json:"roundSeconds"`
	ResultSeconds       *int  `json:"resultSeconds"`
	FullRounds          *bool `json:"fullRounds"`
	FinishWithinSeconds *int  `json:"finishWithinSeconds"`
	IdleRoundsOut       *int  `json:"idleRoundsOut"`
	CueRounds           *bool `json:"cueRounds"`
}

func (f paceFields) change() ducks.SetPace {
	return ducks.SetPace{
		RoundSeconds: f.RoundSeconds, ResultSeconds: f.ResultSeconds, FullRounds: f.FullRounds,
		FinishWithinSeconds: f.FinishWithinSeconds, IdleRoundsOut: f.IdleRoundsOut, CueRounds: f.CueRounds,
	}
}

type prizeBody struct {
	Name   string `json:"name"`
	Link   string `json:"link"`
	Secret string `json:"secret"`
}

// WrongType implements web.MapEntry.
func (prizeBody) WrongType() error {
	return domain.BadField("prizes", "api.prizesNotObjects")
}

type prizeFields struct {
	Prizes map[string]prizeBody `json:"prizes"`
}

func (f prizeFields) list() ([]ducks.Prize, error) {
	var prizes []ducks.Prize
	for _, key := range slices.Sorted(maps.Keys(f.Prizes)) {
		rank, err := web.Number("prizes", key, 0)
		if err != nil || rank == 0 {
			return nil, domain.BadField("prizes", "api.prizeKeyNotRank", "Text", fmt.Sprintf("%.20q", key))
		}
		p := f.Prizes[key]
		prizes = append(prizes, ducks.Prize{Rank: rank, Name: p.Name, Link: p.Link, Secret: p.Secret})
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

type prizeRow struct{ Rank, Name, Link, Secret string }

// prizeForm has a row for every prize that a match may have. More are the blank ones that are folded away.
type prizeForm struct{ Rows, More []prizeRow }

func (r prizeRow) blank() bool { return strings.TrimSpace(r.Name+r.Link+r.Secret) == "" }

// newPrizeForm shows the prizes or, without any, one row. The next rows suggest the usual ranks.
func newPrizeForm(rows []prizeRow) prizeForm {
	rows = slices.DeleteFunc(rows, prizeRow.blank)
	shown := max(1, len(rows))
	for _, rank := range []string{"1", "2", "3", "10"} {
		if !slices.ContainsFunc(rows, func(r prizeRow) bool { return r.Rank == rank }) {
			rows = append(rows, prizeRow{Rank: rank})
		}
	}
	rows = append(rows, make([]prizeRow, ducks.MaxPrizes)...)
	return prizeForm{Rows: rows[:shown], More: rows[shown:ducks.MaxPrizes]}
}

func prizeRowsOf(form url.Values) []prizeRow {
	var rows []prizeRow
	for i := range min(len(form["prizeRank"]), len(form["prizeName"]), len(form["prizeLink"]), ducks.MaxPrizes) {
		rows = append(rows, prizeRow{Rank: form["prizeRank"][i], Name: form["prizeName"][i], Link: form["prizeLink"][i]})
		if i < len(form["prizeSecret"]) {
			rows[i].Secret = form["prizeSecret"][i]
		}
	}
	return rows
}

// paceForm is the fields of a pace, as they were saved or last typed.
type paceForm struct {
	Round, Result, Slot, Idle string
	Full, Cue                 bool
}

func newPaceForm(p ducks.Pace) paceForm {
	return paceForm{
		Round: strconv.Itoa(p.RoundSeconds), Result: strconv.Itoa(p.ResultSeconds),
		Slot: strconv.Itoa(p.FinishWithinSeconds), Idle: strconv.Itoa(p.IdleRoundsOut), Full: p.FullRounds, Cue: p.CueRounds,
	}
}

// Slots are the time slots on offer, in seconds, with any other that was set through the API.
func (f paceForm) Slots() []span {
	slots := []span{60, 120, 180, 240, 300, 420, 600, 900, 1200, 1800, 3600, 7200}
	if own, _ := strconv.Atoi(f.Slot); own > 0 {
		slots = append(slots, span(own))
	}
	slices.Sort(slots)
	return slices.Compact(slots)
}

// span is a number of seconds.
type span int

// Clock writes it as minutes and seconds.
func (s span) Clock() string { return fmt.Sprintf("%d:%02d", s/60, s%60) }

// Minutes rounds up.
func (s span) Minutes() int { return (int(s) + 59) / 60 }

// Whole reports whether it is a whole number of minutes.
func (s span) Whole() bool { return s%60 == 0 }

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
	slot, err := web.Number("finishWithinSeconds", form.Get("finishWithinSeconds"), 0)
	if err != nil {
		return err
	}
	idle, err := web.Number("idleRoundsOut", form.Get("idleRoundsOut"), 0)
	if err != nil {
		return err
	}
	r.paceFields = paceFields{
		RoundSeconds: &round, ResultSeconds: &result, FullRounds: new(form.Has("fullRounds")),
		FinishWithinSeconds: &slot, IdleRoundsOut: &idle, CueRounds: new(form.Has("cueRounds")),
	}
	r.Prizes = map[string]prizeBody{}
	for _, row := range prizeRowsOf(form) {
		if row.blank() {
			continue
		}
		if _, twice := r.Prizes[row.Rank]; twice {
			return domain.BadField("prizes", "refusal.prizeRowTwice", "Rank", fmt.Sprintf("%.20s", row.Rank))
		}
		r.Prizes[row.Rank] = prizeBody{Name: row.Name, Link: row.Link, Secret: row.Secret}
	}
	return nil
}

// optionsForm is Ducks' part of the main page's form.
type optionsForm struct {
	Prizes prizeForm
	Pace   paceForm
	// Open unfolds the timing, which is not the usual one or was refused.
	Open bool
}

func options(form url.Values, _ *domain.Refusal) templates.Page {
	usual := newPaceForm(ducks.DefaultPace)
	pace := paceForm{
		Round: cmp.Or(form.Get("roundSeconds"), usual.Round), Result: cmp.Or(form.Get("resultSeconds"), usual.Result),
		Slot: cmp.Or(form.Get("finishWithinSeconds"), usual.Slot), Idle: cmp.Or(form.Get("idleRoundsOut"), usual.Idle),
		Full: form.Has("fullRounds"), Cue: form.Has("cueRounds"),
	}
	data := optionsForm{Prizes: newPrizeForm(prizeRowsOf(form)), Pace: pace, Open: pace != usual}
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
