package ducks

import (
	"encoding/json"
	"fmt"
	"net/url"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
)

// request is the body of a new match. It is decoded over the default pace.
type request struct {
	_ struct{} `schema:"NewDucks"`
	lobby.MatchFields
	ducks.Pace
	prizeFields
}

// trial gives a newcomer time to read the rules. A round still closes as soon as all have chosen.
func trial() lobby.Request {
	const roundSeconds = 20
	pace := ducks.DefaultPace
	pace.RoundSeconds = roundSeconds
	return &request{Pace: pace}
}

// Command implements lobby.Request.
func (r *request) Command(setup match.Setup) (domain.Command, json.RawMessage, error) {
	prizes, err := r.list()
	if err != nil {
		return nil, nil, err
	}
	return ducks.Create{Setup: setup, Pace: r.Pace, Prizes: prizes}, nil, nil
}

// Fill implements lobby.FormRequest.
func (r *request) Fill(form url.Values) error {
	pace, err := parsePace(form)
	if err != nil {
		return err
	}
	r.Pace = pace
	r.OnePrizeEach = form.Has("onePrizeEach")
	r.Prizes = map[string]prizeBody{}
	for _, row := range typedPrizes(form) {
		if row.blank() {
			continue
		}
		if _, twice := r.Prizes[row.Rank]; twice {
			return domain.BadField("prizes", "refusal.prizeRowTwice", "Rank", fmt.Sprintf("%.20s", row.Rank))
		}
		r.Prizes[row.Rank] = row.body()
	}
	return nil
}

type rematchBody struct {
	lobby.PlanFields
	prizeFields
}

// readRematch takes the fields that other games' rematches have, so that one
// body can serve every game, as long as they ask for nothing.
func readRematch(body []byte) (domain.Command, json.RawMessage, error) {
	var fields struct {
		rematchBody
		Words *json.RawMessage `json:"words"`
		Lobby bool             `json:"lobby"`
	}
	if err := web.DecodeJSON(body, &fields); err != nil {
		return nil, nil, err
	}
	if fields.Words != nil || fields.Lobby {
		return nil, nil, domain.ErrWrongGame
	}
	plan, err := fields.Plan()
	if err != nil {
		return nil, nil, err
	}
	prizes, err := fields.list()
	if err != nil {
		return nil, nil, err
	}
	return ducks.Rematch{Rematch: match.Rematch{Plan: plan}, Prizes: prizes}, nil, nil
}
