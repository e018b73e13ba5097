package accounts

import (
	"time"

	"parlor/domain"
)

// Account is what its owner may see of an account.
type Account struct {
	_ struct{} `schema:"Account"`

	ID               string    `json:"id"`
	Username         string    `json:"username"`
	CreatedAt        time.Time `json:"createdAt"`
	ChangedAt        time.Time `json:"changedAt"`
	Profile          Profile   `json:"profile"`
	ProfileCreatedAt time.Time `json:"profileCreatedAt,omitzero"`
	ProfileChangedAt time.Time `json:"profileChangedAt,omitzero"`
}

// View holds the viewer's own account, if they have shown one.
type View struct {
	Version int64    `json:"version"`
	You     *Account `json:"you,omitempty"`
}

// Mark implements domain.View. It has no topic, so nothing is broadcast.
func (v View) Mark() domain.Mark { return domain.Mark{Version: v.Version} }

// View implements domain.Aggregate. The result is a View. It knows a viewer by
// account id or by the token of a live session.
func (g *Game) View(viewer domain.Viewer, now time.Time) domain.View {
	a := g.accounts[viewer.Account]
	if a == nil {
		a, _ = g.session(viewer.Keys, now)
	}
	if a == nil {
		return View{Version: g.version}
	}
	you := a.Account
	return View{Version: g.version, You: &you}
}
