package undercover

import (
	"encoding/json"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
)

// request is Undercover's body of POST /api/newMatch.
type request struct {
	_ struct{} `schema:"NewUndercover" doc:"Words make the host a judge."`
	lobby.MatchFields
	choiceFields
	creationFields
	Lobby bool `json:"lobby" doc:"With names: holds the deal back, so that the host can supply a deck"`
	// Prizes may come with any new match, so that one body can serve both games. It must be empty.
	Prizes map[string]json.RawMessage `json:"prizes" jsonschema:"-"`
}

// creationFields are those that only a new match takes.
type creationFields struct {
	Names         []string `json:"names" doc:"In a new match on one phone only: its players, who are dealt in at once"`
	RoundSeconds  int      `json:"roundSeconds" doc:"In a new match only: the default of turnSeconds and voteSeconds"`
	ResultSeconds uint     `json:"resultSeconds" doc:"In a new match only, and without effect: Undercover has no pause for results"`
}

// UnmarshalJSON implements json.Unmarshaler. The settings are a patch of the defaults, which roundSeconds gives.
func (r *request) UnmarshalJSON(data []byte) error {
	type withoutMethods request
	if err := web.DecodeJSON(data, (*withoutMethods)(r)); err != nil {
		return err
	}
	defaults := undercover.Settings{TurnSeconds: r.RoundSeconds, VoteSeconds: r.RoundSeconds}
	settings, err := undercover.Patch(data).Over(defaults, r.Words)
	if err != nil {
		return err
	}
	r.Settings = settings
	return nil
}

// Command implements lobby.Request.
func (r *request) Command(setup match.Setup) (domain.Command, json.RawMessage, error) {
	if len(r.Prizes) > 0 {
		return nil, nil, domain.BadField("prizes", "api.undercoverHasNoRanks")
	}
	if err := undercover.CheckTimer("roundSeconds", r.RoundSeconds); err != nil {
		return nil, nil, err
	}
	choices := undercover.Choices{Settings: r.Settings, Words: r.Words}
	create := undercover.Create{Setup: setup, Choices: choices}
	switch {
	case r.Names != nil && !choices.Settings.OnePhone:
		return nil, nil, domain.BadField("names", "api.namesNeedOnePhone")
	case r.Names != nil:
		return undercover.CreateOnePhone{Create: create, Names: r.Names, Lobby: r.Lobby}, nil, nil
	case r.Lobby:
		return nil, nil, domain.BadField("lobby", "api.lobbyNeedsNames")
	}
	warnings, err := encodedWarnings(r.Words)
	if err != nil {
		return nil, nil, err
	}
	return create, warnings, nil
}
