package undercover

import (
	"encoding/json"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
)

type rematchBody struct {
	lobby.PlanFields
	Words       *undercover.Words `json:"words" doc:"A judge's words for the new match"`
	Lobby       bool              `json:"lobby" doc:"For the host: holds the deal back, so that the settings can be changed"`
	WithoutAway bool              `json:"withoutAway" doc:"Keeps those who are away out of the deal"`
	AwaitJudge  bool              `json:"awaitJudge" doc:"Holds a player's rematch of a judged game in the lobby"`
}

func readRematch(body []byte) (domain.Command, json.RawMessage, error) {
	var b rematchBody
	if err := web.DecodeJSON(body, &b); err != nil {
		return nil, nil, err
	}
	if b == (rematchBody{}) {
		return match.Rematch{}, nil, nil
	}
	plan, err := b.Plan()
	if err != nil {
		return nil, nil, err
	}
	warnings, err := encodedWarnings(b.Words)
	if err != nil {
		return nil, nil, err
	}
	cmd := undercover.Rematch{
		Plan:        plan,
		Words:       b.Words,
		Lobby:       b.Lobby,
		WithoutAway: b.WithoutAway,
		AwaitJudge:  b.AwaitJudge,
	}
	return cmd, warnings, nil
}
