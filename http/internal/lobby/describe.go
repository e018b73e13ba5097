package lobby

import (
	"slices"

	"parlor/domain/match"
	"parlor/http/internal/web"
)

// The bodies and replies that differ from game to game are described from the games on offer.

const gamesOwnFields = "The fields below, and those of the game's own schema."

// MatchView describes the view of a match of any game.
func (s *Lobby) MatchView() web.Variants {
	phases := web.Values{string(match.PhaseLobby), string(match.PhasePaused), string(match.PhaseFinished), string(match.PhaseCancelled)}
	for _, game := range s.games {
		for _, phase := range game.Phases {
			if !slices.Contains(phases, phase) {
				phases = append(phases, phase)
			}
		}
	}
	return web.Variants{
		Name:        "MatchView",
		Description: gamesOwnFields,
		Shared:      match.Header{},
		Fields:      map[string]any{"game": s.kinds(), "phase": phases},
		Of:          s.ofEachGame(func(g *Game) any { return g.View }),
	}
}

func (s *Lobby) newMatchBody() web.Variants {
	return web.Variants{
		Name:        "NewMatch",
		Description: gamesOwnFields,
		Shared:      MatchFields{},
		Fields:      map[string]any{"game": s.kinds()},
		Of:          s.ofEachGame(func(g *Game) any { return g.Request() }),
	}
}

func (s *Lobby) rematchBody() web.Variants {
	return web.Variants{Shared: PlanFields{}, Of: s.ofEachGame(func(g *Game) any { return g.RematchBody })}
}

// withWarnings describes a reply that has the field "warnings".
func (s *Lobby) withWarnings(name string, reply any) web.Variants {
	warnings := web.Variants{Of: s.ofEachGame(func(g *Game) any { return g.Warnings })}
	return web.Variants{Name: name, Shared: reply, Fields: map[string]any{"warnings": warnings}}
}

func (s *Lobby) kinds() web.Values {
	var kinds web.Values
	for _, game := range s.games {
		kinds = append(kinds, game.Kind)
	}
	return kinds
}

// ofEachGame lists one value from each game that has it.
func (s *Lobby) ofEachGame(value func(*Game) any) []any {
	var values []any
	for _, game := range s.games {
		if v := value(game); v != nil {
			values = append(values, v)
		}
	}
	return values
}
