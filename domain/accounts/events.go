// Package accounts holds who plays Democracy: usernames, password hashes,
// sessions and profiles, all in one stream.
//
// Everything that a person typed lives in the vault, and deleting the account
// erases it. Hashing is slow, and is the caller's work.
package accounts

import (
	"strconv"
	"time"

	"parlor/domain"
)

// StreamID is the id of the one stream of accounts.
const StreamID = "accounts"

// Kind describes the stream to the engine.
var Kind = domain.Kind{
	Name: "accounts",
	New: func(string) domain.Aggregate {
		return &Game{
			accounts:   map[string]*account{},
			names:      map[string]*account{},
			skeletons:  map[string][]*account{},
			sessions:   map[domain.Key]*account{},
			resets:     map[domain.Key]*account{},
			invites:    map[string]*invite{},
			inviteKeys: map[domain.Key]*invite{},
			identities: map[Identity]*account{},
			admission:  admission{bars: map[string]*bar{}, barred: map[string]*bar{}},
		}
	},
	Events: []func() domain.Event{
		domain.Blank[Opened],
		domain.Blank[AccountCreated],
		domain.Blank[SessionOpened],
		domain.Blank[SessionClosed],
		domain.Blank[ProfileSaved],
		domain.Blank[PasswordChanged],
		domain.Blank[ResetIssued],
		domain.Blank[AccountDeleted],
		domain.Blank[InviteIssued],
		domain.Blank[InviteRevoked],
		domain.Blank[AccountRenamed],
		domain.Blank[IdentityLinked],
		domain.Blank[IdentityUnlinked],
		domain.Blank[AdmissionSet],
		domain.Blank[IdentityBarred],
		domain.Blank[BarLifted],
	},
}

// Opened starts the stream.
type Opened struct{}

// AccountCreated is a sign-up. Its texts are empty once the account is deleted.
type AccountCreated struct {
	Account      string `json:"account"`
	Username     string `json:"-"`
	PasswordHash string `json:"-"`
	// Invite is the id of the invitation that it used, if any.
	Invite string `json:"invite,omitempty"`
}

// SessionOpened is a login.
type SessionOpened struct {
	Account   string     `json:"account"`
	Key       domain.Key `json:"key"`
	ExpiresAt time.Time  `json:"expiresAt"`
}

// SessionClosed is a logout, or the oldest session making room for a new one.
type SessionClosed struct {
	Account string     `json:"account"`
	Key     domain.Key `json:"key"`
}

// ProfileSaved replaces all of an account's answers, and erases those before.
type ProfileSaved struct {
	Account string `json:"account"`
	// Revision counts the account's saves, from 1.
	Revision int     `json:"revision"`
	Profile  Profile `json:"-"`
}

// PasswordChanged also ends the account's sessions and its reset link.
type PasswordChanged struct {
	Account      string `json:"account"`
	PasswordHash string `json:"-"`
	// Kept is the one session that lives on: the one that made the change.
	Kept domain.Key `json:"kept,omitempty"`
	// Reset says that a reset link stood in for the old password.
	Reset bool `json:"reset,omitempty"`
}

// ResetIssued makes a link that sets a new password once. It replaces any
// earlier link of the account.
type ResetIssued struct {
	Account   string     `json:"account"`
	Key       domain.Key `json:"key"`
	ExpiresAt time.Time  `json:"expiresAt"`
	By        string     `json:"by"`
}

// AccountDeleted erases every text of an account.
type AccountDeleted struct {
	Account string `json:"account"`
	// Revision is that of its profile, or 0 if none was saved.
	Revision int `json:"revision,omitempty"`
	// By is "admin" for a removal, and empty if the owner deleted it.
	By string `json:"by,omitempty"`
}

// EventType implements domain.Event.
func (*Opened) EventType() string { return "AccountsOpened" }

// EventType implements domain.Event.
func (*AccountCreated) EventType() string { return "AccountCreated" }

// EventType implements domain.Event.
func (*SessionOpened) EventType() string { return "SessionOpened" }

// EventType implements domain.Event.
func (*SessionClosed) EventType() string { return "SessionClosed" }

// EventType implements domain.Event.
func (*ProfileSaved) EventType() string { return "ProfileSaved" }

// EventType implements domain.Event.
func (*PasswordChanged) EventType() string { return "PasswordChanged" }

// EventType implements domain.Event.
func (*ResetIssued) EventType() string { return "ResetIssued" }

// EventType implements domain.Event.
func (*AccountDeleted) EventType() string { return "AccountDeleted" }

// Vault implements domain.Vaulted.
func (e *AccountCreated) Vault() (subject string, fields map[string]*string) {
	return e.Account, map[string]*string{"username": &e.Username, "passwordHash": &e.PasswordHash}
}

// Vault implements domain.Vaulted.
func (e *PasswordChanged) Vault() (subject string, fields map[string]*string) {
	return e.Account, map[string]*string{"passwordHash": &e.PasswordHash}
}

// Vault implements domain.Vaulted.
func (e *ProfileSaved) Vault() (subject string, fields map[string]*string) {
	return profileSubject(e.Account, e.Revision), e.Profile.fields()
}

// profileSubject differs for each revision, so that a save wipes one entry of
// the vault however many came before it.
func profileSubject(account string, revision int) string {
	return account + "/" + strconv.Itoa(revision)
}

// Erases implements domain.Eraser.
func (e *ProfileSaved) Erases() domain.Erasure {
	if e.Revision <= 1 {
		return domain.Erasure{}
	}
	return domain.Wipe(profileSubject(e.Account, e.Revision-1))
}

// Erases implements domain.Eraser.
func (e *AccountDeleted) Erases() domain.Erasure {
	return domain.Wipe(e.Account, profileSubject(e.Account, e.Revision))
}
