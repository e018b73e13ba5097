package accounts

import (
	"time"

	"github.com/tidwall/btree"

	"parlor/domain"
)

// Game is every account.
type Game struct {
	admission
	version  int64
	accounts map[string]*account
	// names, sessions and resets find an account by NameKey or by token hash.
	names    map[string]*account
	sessions map[domain.Key]*account
	resets   map[domain.Key]*account
	// skeletons finds the accounts whose usernames look alike.
	skeletons map[string][]*account
	// directory has the accounts by sortKey, so that a page of them costs the same among any number.
	directory btree.Map[string, *account]
	// invites are by id, and inviteKeys by the hash of their code.
	invites    map[string]*invite
	inviteKeys map[domain.Key]*invite
	identities map[Identity]*account
}

type account struct {
	Account
	// hash is empty for an account that only its links log in to.
	hash  string
	links []Link
	// revision is that of the profile.
	revision int
	// sessions are oldest first.
	sessions []expiringKey
	reset    expiringKey
	// formerName is the NameKey from before the last rename.
	formerName string
	lastChange passwordChange
}

// passwordChange is what tells a repeat of the request that set a password.
type passwordChange struct {
	// by is the session that changed it, or the reset link, which stays in resets meanwhile.
	by         expiringKey
	formerHash string
}

// expiringKey is the hash of a session's or a reset link's token.
type expiringKey struct {
	key       domain.Key
	expiresAt time.Time
}

func (k expiringKey) accepts(key domain.Key, now time.Time) bool {
	return k.key == key && now.Before(k.expiresAt)
}

// Apply implements domain.Aggregate.
func (g *Game) Apply(e domain.Event, at time.Time) {
	g.version++
	at = domain.Stamp(at)
	switch e := e.(type) {
	case *AccountCreated:
		a := &account{hash: e.PasswordHash, Account: Account{ID: e.Account, CreatedAt: at, ChangedAt: at}}
		g.accounts[a.ID] = a
		g.setName(a, e.Username)
		if e.Invite != "" {
			g.invites[e.Invite].Used++
		}
	case *AccountRenamed:
		a := g.accounts[e.Account]
		a.formerName = NameKey(a.Username)
		a.ChangedAt = at
		g.dropName(a)
		g.setName(a, e.Username)
	case *IdentityLinked:
		g.applyLinked(e)
	case *IdentityUnlinked:
		g.applyUnlinked(e)
	case *AdmissionSet, *IdentityBarred, *BarLifted:
		g.applyAdmission(e, g.version)
	case *InviteIssued:
		i := &invite{Invite: Invite{ID: e.Invite, Code: e.Code, Uses: e.Uses, CreatedAt: at}, version: g.version}
		g.invites[i.ID] = i
		g.inviteKeys[e.Key] = i
	case *InviteRevoked:
		i := g.invites[e.Invite]
		i.revoked = true
		i.Code = ""
	case *SessionOpened:
		a := g.accounts[e.Account]
		a.sessions = append(a.sessions, expiringKey{e.Key, e.ExpiresAt})
		g.sessions[e.Key] = a
	case *SessionClosed:
		g.endSessions(g.accounts[e.Account], func(key domain.Key) bool { return key == e.Key })
	case *ProfileSaved:
		a := g.accounts[e.Account]
		if a.ProfileCreatedAt.IsZero() {
			a.ProfileCreatedAt = at
		}
		a.Profile = e.Profile
		a.revision = e.Revision
		a.ProfileChangedAt = at
		a.ChangedAt = at
	case *PasswordChanged:
		g.applyPassword(e, at)
	case *ResetIssued:
		a := g.accounts[e.Account]
		g.endReset(a)
		a.reset = expiringKey{e.Key, e.ExpiresAt}
		g.resets[e.Key] = a
	case *AccountDeleted:
		a := g.accounts[e.Account]
		g.endSessions(a, func(domain.Key) bool { return true })
		g.endReset(a)
		g.dropName(a)
		delete(g.accounts, a.ID)
	}
}

func (g *Game) endSessions(a *account, ends func(domain.Key) bool) {
	var kept []expiringKey
	for _, session := range a.sessions {
		if ends(session.key) {
			delete(g.sessions, session.key)
		} else {
			kept = append(kept, session)
		}
	}
	a.sessions = kept
}

// session finds the first of these keys that is a live session.
func (g *Game) session(keys []domain.Key, now time.Time) (*account, expiringKey) {
	for _, key := range keys {
		a := g.sessions[key]
		if a == nil {
			continue
		}
		for _, session := range a.sessions {
			if session.accepts(key, now) {
				return a, session
			}
		}
	}
	return nil, expiringKey{}
}

// Deadline implements domain.Aggregate. Tokens lapse without an event.
func (*Game) Deadline() time.Time { return time.Time{} }

// Expire implements domain.Aggregate.
func (*Game) Expire(domain.Env) domain.Decision { return domain.Decision{} }

// Ending implements domain.Aggregate. The stream never ends.
func (*Game) Ending() string { return "" }
