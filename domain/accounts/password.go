package accounts

import (
	"time"

	"parlor/domain"
)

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
	if a == nil || !a.reset.accepts(key, now) {
		return Account{}, false
	}
	return a.Account, true
}

// JustReset finds the account whose password a reset link set a moment ago.
func (g *Game) JustReset(key domain.Key, now time.Time) (Account, bool) {
	a := g.resets[key]
	if a == nil || !a.lastChange.by.accepts(key, now) {
		return Account{}, false
	}
	return a.Account, true
}

// JustChanged returns the credentials that a viewer's session replaced a moment ago, if it did.
func (g *Game) JustChanged(viewer domain.Viewer, now time.Time) (former Credentials, ok bool) {
	a, session := g.session(viewer.Keys, now)
	if a == nil || !a.lastChange.by.accepts(session.key, now) {
		return former, false
	}
	return Credentials{Account: a.ID, PasswordHash: a.lastChange.formerHash}, true
}

// checkUnchanged refuses a password that has changed since the caller checked it.
func (g *Game) checkUnchanged(checked Credentials) error {
	if a := g.accounts[checked.Account]; a == nil || a.hash != checked.PasswordHash {
		return ErrWrongLogin
	}
	return nil
}

func (g *Game) changePassword(cmd ChangePassword, env domain.Env) ([]domain.Event, error) {
	if err := g.checkUnchanged(cmd.Checked); err != nil {
		return nil, err
	}
	_, kept := g.session(env.By.Keys, env.Now)
	changed := &PasswordChanged{Account: cmd.Checked.Account, PasswordHash: cmd.PasswordHash, Kept: kept.key}
	return []domain.Event{changed}, nil
}

func (g *Game) issueReset(cmd IssueReset, env domain.Env) ([]domain.Event, error) {
	if err := env.By.NeedAdmin(); err != nil {
		return nil, err
	}
	a := g.names[NameKey(cmd.Username)]
	switch {
	case a == nil:
		return nil, ErrNoAccount
	case a.reset.key == cmd.Key:
		return nil, nil
	}
	return []domain.Event{&ResetIssued{
		Account:   a.ID,
		Key:       cmd.Key,
		ExpiresAt: domain.Stamp(env.Now).Add(resetLife),
		By:        byAdmin,
	}}, nil
}

func (g *Game) resetPassword(cmd ResetPassword, env domain.Env) ([]domain.Event, error) {
	a, ok := g.Resetting(cmd.Key, env.Now)
	if !ok {
		return nil, ErrResetSpent
	}
	changed := &PasswordChanged{Account: a.ID, PasswordHash: cmd.PasswordHash, Reset: true}
	return []domain.Event{changed, sessionOpened(a.ID, cmd.Session, env)}, nil
}

func (g *Game) applyPassword(e *PasswordChanged, at time.Time) {
	a := g.accounts[e.Account]
	change := passwordChange{by: expiringKey{e.Kept, at.Add(repeatLife)}, formerHash: a.hash}
	link := a.reset.key
	g.endSessions(a, func(key domain.Key) bool { return key != e.Kept })
	g.endReset(a)
	if e.Reset {
		change.by.key = link
		g.resets[link] = a
	}
	a.hash = e.PasswordHash
	a.ChangedAt = at
	a.lastChange = change
}

func (g *Game) endReset(a *account) {
	delete(g.resets, a.reset.key)
	delete(g.resets, a.lastChange.by.key)
	a.reset = expiringKey{}
}
