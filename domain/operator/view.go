package operator

import (
	"slices"
	"time"

	"parlor/domain"
)

// Analyst is what the admin sees of an analyst token.
type Analyst struct {
	ID       string    `json:"id"`
	Label    string    `json:"label"`
	IssuedAt time.Time `json:"issuedAt"`
}

// View lists the analyst tokens, oldest first, for the admin alone.
type View struct {
	Version  int64     `json:"version"`
	Analysts []Analyst `json:"analysts"`
}

// Mark implements domain.View. It has no topic, so nothing is broadcast.
func (v View) Mark() domain.Mark { return domain.Mark{Version: v.Version} }

// View implements domain.Aggregate. The result is a View.
func (g *Game) View(viewer domain.Viewer, _ time.Time) domain.View {
	view := View{Version: g.version, Analysts: []Analyst{}}
	if viewer.Admin {
		for _, a := range g.analysts {
			view.Analysts = append(view.Analysts, a.Analyst)
		}
	}
	return view
}

// AdminKey is the hash of the admin's token, or "" if none is stored.
func (g *Game) AdminKey() domain.Key { return g.admin }

// IsAnalyst reports whether one of these is the hash of a valid analyst token.
func (g *Game) IsAnalyst(keys []domain.Key) bool {
	return slices.ContainsFunc(g.analysts, func(a analyst) bool { return slices.Contains(keys, a.key) })
}
