package ducks

import (
	"fmt"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// ReleasePrize gives the winner who shows this claim code the link and the secret that were held back.
type ReleasePrize struct {
	domain.IsCommand
	Code string
}

// PrizeReleased ends the hold on a claimed prize.
type PrizeReleased struct {
	Player string `json:"player"`
	// Prize is the prize's Rank.
	Prize int       `json:"prize"`
	By    room.Role `json:"by"`
}

func (*PrizeReleased) EventType() string { return "PrizeReleased" }

// held reports whether a seat's claim still waits for the host, or for its ticket link.
func (g *Game) held(seat *match.Seat) bool {
	return g.players[seat.Index].unreleased && g.Room.NeedsRelease(seat.Person(), g.ID)
}

func (g *Game) releasePrize(c ReleasePrize, env domain.Env) (domain.Decision, error) {
	host, err := g.Room.AsHost(env.By)
	if err != nil {
		return domain.Decision{}, err
	}
	seat, err := g.claimant(c.Code)
	if err != nil || !g.held(seat) {
		return domain.Decision{}, err
	}
	return domain.Emit(&PrizeReleased{Player: seat.ID, Prize: g.players[seat.Index].prize, By: host.Role}), nil
}

func (g *Game) claimant(code string) (*match.Seat, error) {
	seat := g.claims[domain.CleanCode(code)]
	if seat == nil {
		return nil, domain.Refuse(domain.NotFound, "refusal.noSuchClaim")
	}
	return seat, nil
}

func (g *Game) auditRelease(e *PrizeReleased) error {
	if !g.holdsPrize(e.Player, e.Prize) || !g.player(e.Player).unreleased {
		return fmt.Errorf("player %s has no claim that waits for its release", e.Player)
	}
	return nil
}
