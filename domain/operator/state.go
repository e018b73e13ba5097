package operator

import (
	"errors"
	"slices"
	"time"

	"parlor/domain"
)

// Game is the tokens that are valid now.
type Game struct {
	version int64
	admin   domain.Key
	// analysts are oldest first.
	analysts []analyst
	revoked  map[string]bool
}

type analyst struct {
	Analyst
	key domain.Key
}

// Apply implements domain.Aggregate.
func (g *Game) Apply(e domain.Event, at time.Time) {
	g.version++
	switch e := e.(type) {
	case *AdminTokenSet:
		g.admin = e.Key
	case *AdminTokenRetired:
		g.admin = ""
	case *AnalystTokenIssued:
		issued := Analyst{ID: e.ID, Label: e.Label, IssuedAt: domain.Stamp(at)}
		g.analysts = append(g.analysts, analyst{Analyst: issued, key: e.Key})
	case *AnalystTokenRevoked:
		g.analysts = slices.DeleteFunc(g.analysts, func(a analyst) bool { return a.ID == e.ID })
		if g.revoked == nil {
			g.revoked = map[string]bool{}
		}
		g.revoked[e.ID] = true
	}
}

func (g *Game) hasAnalyst(id string) bool {
	return slices.ContainsFunc(g.analysts, func(a analyst) bool { return a.ID == id })
}

// Audit implements domain.Aggregate.
func (g *Game) Audit(e domain.Event, _ time.Time) error {
	switch e := e.(type) {
	case *Opened:
		if g.version > 0 {
			return errors.New("the stream is open already")
		}
		return nil
	case *AdminTokenSet:
		return g.checkNew(e.Key)
	case *AdminTokenRetired:
		if g.admin == "" {
			return errors.New("there is no token to retire")
		}
		return nil
	case *AnalystTokenIssued:
		if g.hasAnalyst(e.ID) || g.revoked[e.ID] || len(g.analysts) >= MaxAnalysts {
			return errors.New("the token's id is not new, or the token is past the limit")
		}
		return g.checkNew(e.Key)
	case *AnalystTokenRevoked:
		if !g.hasAnalyst(e.ID) {
			return errors.New("there is no such analyst token")
		}
		return nil
	}
	return errors.New("the event does not belong to the operator's stream")
}

// Deadline implements domain.Aggregate. Tokens last until they are revoked.
func (*Game) Deadline() time.Time { return time.Time{} }

// Expire implements domain.Aggregate.
func (*Game) Expire(domain.Env) domain.Decision { return domain.Decision{} }

// Ending implements domain.Aggregate. The stream never ends.
func (*Game) Ending() string { return "" }
