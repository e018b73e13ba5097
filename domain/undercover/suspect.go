package undercover

import (
	"cmp"
	"slices"

	"parlor/domain"
)

// Suspect is what a player who is out has in place of a vote. It is final, and counts for nothing.
type Suspect struct {
	domain.IsCommand
	Turn   int
	Target string
}

// SuspectNamed stays secret until the end, because the living would follow it.
type SuspectNamed struct {
	Round  int    `json:"round"`
	Turn   int    `json:"turn"`
	Player string `json:"player"`
	Target string `json:"target"`
}

func (g *Game) suspect(c Suspect, env domain.Env) ([]domain.Event, error) {
	seat, err := g.AsPlayer(env.By)
	if err != nil {
		return nil, err
	}
	if c.Target != "" && g.suspectOf(seat.ID, cmp.Or(c.Turn, g.table.turn)) == c.Target {
		return nil, nil
	}
	if err := cmp.Or(g.checkStep(voting, c.Turn), g.checkSuspect(seat.ID, c.Target)); err != nil {
		return nil, err
	}
	return []domain.Event{g.suspectNamed(seat.ID, c.Target)}, nil
}

func (g *Game) suspectNamed(player, target string) *SuspectNamed {
	return &SuspectNamed{Round: g.table.round, Turn: g.table.turn, Player: player, Target: target}
}

func (g *Game) checkSuspect(player, target string) error {
	switch {
	case !slices.Contains(g.table.votedOut(), player):
		return domain.Refuse(domain.Forbidden, "api.onlyOutSuspect")
	case !g.table.isAlive(target):
		return domain.BadField("target", "refusal.notACandidate")
	case g.suspectOf(player, g.table.turn) != "":
		return domain.Refuse(domain.Conflict, "refusal.alreadySuspected")
	}
	return g.refuseOnOnePhone()
}

// votedOut lists those who are out, and were not removed.
func (t *table) votedOut() []string { return without(without(t.order, t.alive...), t.removed...) }

// suspectOf is whom a player named in a turn, or "".
func (g *Game) suspectOf(player string, number int) string {
	named := g.turnAt(number)
	if named == nil {
		return ""
	}
	return named.suspects[player]
}

// suspectsOf lists everyone whom a player has named in the present deal, once each.
func (g *Game) suspectsOf(player string) []string {
	var named []string
	for _, past := range g.turns {
		target := past.suspects[player]
		if past.deal == g.table.deal && target != "" && !slices.Contains(named, target) {
			named = append(named, target)
		}
	}
	return named
}
