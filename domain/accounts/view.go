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

// Credentials are what a password is checked against. They are never sent out.
type Credentials struct {
	Account      string `json:"-"`
	PasswordHash string `json:"-"`
}

// Credentials finds an account by its username, however that is typed.
func (g *Game) Credentials(username string) (Credentials, bool) {
	a := g.names[NameKey(username)]
	if a == nil {
		return Credentials{}, false
	}
	return Credentials{Account: a.ID, PasswordHash: a.hash}, true
}

// Resetting finds the account that a reset link is still good for.
func (g *Game) Resetting(key domain.Key, now time.Time) (Account, bool) {
	a := g.resets[key]
	if a == nil || a.reset.key != key || !now.Before(a.reset.expiresAt) {
		return Account{}, false
	}
	return a.Account, true
}

// JustReset finds the account whose password a reset link set a moment ago.
func (g *Game) JustReset(key domain.Key, now time.Time) (Account, bool) {
	a := g.resets[key]
	if a == nil || a.lastChange.by.key != key || !now.Before(a.lastChange.by.expiresAt) {
		return Account{}, false
	}
	return a.Account, true
}

// JustChanged returns the credentials that a viewer's session replaced a moment ago, if it did.
func (g *Game) JustChanged(viewer domain.Viewer, now time.Time) (former Credentials, ok bool) {
	a, session := g.session(viewer.Keys, now)
	if a == nil || a.lastChange.by.key != session.key || !now.Before(a.lastChange.by.expiresAt) {
		return former, false
	}
	return Credentials{Account: a.ID, PasswordHash: a.lastChange.formerHash}, true
}

// Username is empty if there is no account with this id.
func (g *Game) Username(account string) string {
	if a := g.accounts[account]; a != nil {
		return a.Username
	}
	return ""
}

// Named finds an account by its username, however that is typed. It returns nil if there is none.
func (g *Game) Named(username string) *Account {
	a := g.names[NameKey(username)]
	if a == nil {
		return nil
	}
	return new(a.Account)
}
