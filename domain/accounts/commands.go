package accounts

import (
	"time"

	"parlor/domain"
)

// Limits.
const (
	maxAccounts = 100_000
	// maxSessions is per account. One more login ends the oldest.
	maxSessions = 20
	// sessionLife is long because the game is played once a day for a year.
	sessionLife = 400 * 24 * time.Hour
	resetLife   = 24 * time.Hour
	// repeatLife is how long the request that set a password may come again, as it does after a lost answer.
	repeatLife = 10 * time.Minute
)

// Open starts the stream, unless it has started.
type Open struct{ domain.IsCommand }

// SignUp makes an account, and logs it in if Session is set.
type SignUp struct {
	domain.IsCommand
	Username     string
	PasswordHash string
	Session      domain.Key
	// Invite, if set, is the hash of an invitation's code, of which this spends one use.
	Invite domain.Key
	// Identity, if set, is linked to the account, which then needs no password.
	Identity Identity
	// ByAdmin says that the admin is present, which lets a removed member in without an invitation.
	ByAdmin bool
}

// LogIn opens a session. Checked, here and below, is what the sender checked
// the password against: the command fails if the password has changed since.
type LogIn struct {
	domain.IsCommand
	Checked Credentials
	Session domain.Key
}

// LogOut ends every session whose token the sender shows.
type LogOut struct{ domain.IsCommand }

// SaveProfile replaces the answers of the sender's account.
type SaveProfile struct {
	domain.IsCommand
	Profile Profile
}

// ChangeProfile changes some answers of the sender's account. The others stay as they
// are when it is decided, so two changes at once do not undo each other.
type ChangeProfile struct {
	domain.IsCommand
	Patch ProfilePatch
}

// ChangePassword sets a password and ends all sessions but the sender's.
type ChangePassword struct {
	domain.IsCommand
	Checked      Credentials
	PasswordHash string
}

// IssueReset makes Key the reset link of an account. Only the admin may send it.
type IssueReset struct {
	domain.IsCommand
	Username string
	Key      domain.Key
}

// ResetPassword spends a reset link, ends all sessions and opens a new one.
type ResetPassword struct {
	domain.IsCommand
	Key          domain.Key
	PasswordHash string
	Session      domain.Key
}

// Delete erases an account.
type Delete struct {
	domain.IsCommand
	Checked Credentials
}
