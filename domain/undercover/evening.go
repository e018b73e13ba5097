package undercover

import (
	"slices"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// What the host can do at the reveal, until the room's next match is opened.
type (
	// AcceptGuess gives Mr. White the points of a guess that was judged wrong. The winners stay.
	AcceptGuess struct{ domain.IsCommand }
	// EndEvening shows the running score as a podium. Only the host can play again after it.
	EndEvening struct{ domain.IsCommand }
)

// GuessAccepted adds to Mr. White's score after the finish.
type GuessAccepted struct {
	Player string    `json:"player"`
	Points int       `json:"points"`
	By     room.Role `json:"by"`
}

// EveningEnded puts the podium on every screen.
type EveningEnded struct {
	By room.Role `json:"by"`
}

func (g *Game) acceptGuess(env domain.Env) ([]domain.Event, error) {
	host, err := g.Room.AsHost(env.By)
	if err != nil || g.guess.Accepted {
		return nil, err
	}
	if err := g.checkAcceptance(); err != nil {
		return nil, err
	}
	return []domain.Event{g.guessAccepted(host.Role)}, nil
}

func (g *Game) guessAccepted(by room.Role) *GuessAccepted {
	return &GuessAccepted{Player: g.guess.PlayerID, Points: whitePoints, By: by}
}

func (g *Game) checkAcceptance() error {
	white := g.guess.PlayerID
	hasPoints := g.guess.Accepted || slices.Contains(g.finish.Winners, white)
	switch {
	case g.rematchBy != "":
		return domain.ErrMoved
	case g.Ending() != match.Finished, g.guess.Result != Wrong, hasPoints, slices.Contains(g.table.removed, white):
		return domain.Refuse(domain.Conflict, "api.noGuessToAccept")
	}
	return nil
}

func (g *Game) endEvening(env domain.Env) ([]domain.Event, error) {
	host, err := g.Room.AsHost(env.By)
	if err != nil || g.podium {
		return nil, err
	}
	if err := g.checkPodium(); err != nil {
		return nil, err
	}
	return []domain.Event{&EveningEnded{By: host.Role}}, nil
}

func (g *Game) checkPodium() error {
	hasScored := func(s *match.Seat) bool { return !s.Removed && g.scores[s.ID] > 0 }
	switch {
	case g.rematchBy != "":
		return domain.ErrMoved
	case g.Ending() == "" || !slices.ContainsFunc(g.Seats, hasScored):
		return domain.Refuse(domain.Conflict, "api.noPodium")
	}
	return nil
}

func (g *Game) applyEvening(event domain.Event) {
	switch e := event.(type) {
	case *GuessAccepted:
		g.guess.Accepted = true
		g.scores[e.Player] += e.Points
		g.Credit(e.Player, room.Tally{Points: e.Points})
	case *EveningEnded:
		g.podium = true
	}
}
