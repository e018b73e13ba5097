package accounts

import (
	"slices"
	"strings"
	"time"
	"unicode"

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

// NameKey is the form in which two usernames are the same.
func NameKey(username string) string {
	return strings.Join(strings.Fields(domain.Fold(username)), " ")
}

// Apply implements domain.Aggregate.
func (g *Game) Apply(e domain.Event, at time.Time) {
	g.version++
	at = domain.Stamp(at)
	switch e := e.(type) {
	case *AccountCreated:
		a := &account{hash: e.PasswordHash, Account: Account{ID: e.Account, CreatedAt: at, ChangedAt: at}}
		g.accounts[a.ID] = a
		g.name(a, e.Username)
		if e.Invite != "" {
			g.invites[e.Invite].Used++
		}
	case *AccountRenamed:
		a := g.accounts[e.Account]
		a.formerName = NameKey(a.Username)
		a.ChangedAt = at
		g.dropName(a)
		g.name(a, e.Username)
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

func (g *Game) name(a *account, username string) {
	a.Username = username
	if username == "" {
		return // The account is deleted further on in the log, which has erased its name.
	}
	skeleton := domain.Skeleton(username)
	g.names[NameKey(username)] = a
	g.directory.Set(a.sortKey(), a)
	g.skeletons[skeleton] = append(g.skeletons[skeleton], a)
}

func (g *Game) dropName(a *account) {
	delete(g.names, NameKey(a.Username))
	g.directory.Delete(a.sortKey())
	skeleton := domain.Skeleton(a.Username)
	g.skeletons[skeleton] = slices.DeleteFunc(g.skeletons[skeleton], func(other *account) bool { return other == a })
	if len(g.skeletons[skeleton]) == 0 {
		delete(g.skeletons, skeleton)
	}
}

// taken reports whether an account other than own has a username, or one that passes for it.
// Two that are plain ASCII may look alike, as "Tom" and "Torn" do, or numbered ones.
func (g *Game) taken(username string, own *account) bool {
	if holder := g.names[NameKey(username)]; holder != nil {
		return holder != own
	}
	return slices.ContainsFunc(g.skeletons[domain.Skeleton(username)], func(a *account) bool {
		return a != own && strings.ContainsFunc(a.Username+username, func(r rune) bool { return r > unicode.MaxASCII })
	})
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

func (g *Game) endReset(a *account) {
	delete(g.resets, a.reset.key)
	delete(g.resets, a.lastChange.by.key)
	a.reset = expiringKey{}
}

// session finds the first of these keys that is a live session.
func (g *Game) session(keys []domain.Key, now time.Time) (*account, expiringKey) {
	for _, key := range keys {
		a := g.sessions[key]
		if a == nil {
			continue
		}
		for _, p := range a.sessions {
			if p.key == key && now.Before(p.expiresAt) {
				return a, p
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
