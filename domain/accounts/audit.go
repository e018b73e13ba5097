package accounts

import (
	"errors"
	"time"

	"parlor/domain"
)

// Audit implements domain.Aggregate.
func (g *Game) Audit(e domain.Event, at time.Time) error {
	switch e := e.(type) {
	case *Opened:
		return check(g.version == 0, "the stream opens twice")
	case *AccountCreated:
		return errors.Join(
			check(g.accounts[e.Account] == nil && g.names[NameKey(e.Username)] == nil, "the id or the username is taken"),
			check(e.Invite == "" || g.invites[e.Invite].isOpen(), "the invitation has no use left"))
	case *AccountRenamed:
		a := g.accounts[e.Account]
		holder := g.names[NameKey(e.Username)]
		return check(a != nil && (holder == nil || holder == a), "there is no such account, or the username is taken")
	case *IdentityLinked:
		return g.auditLinked(e)
	case *IdentityUnlinked:
		a := g.accounts[e.Account]
		return check(a != nil && a.linkIndex(e.Link) >= 0, "the account has no such link")
	case *AdmissionSet, *IdentityBarred, *BarLifted:
		return g.auditAdmission(e)
	case *InviteIssued:
		isNew := g.invites[e.Invite] == nil && g.inviteKeys[e.Key] == nil
		return check(isNew && e.Uses >= 0, "the invitation is not new, or its uses are negative")
	case *InviteRevoked:
		i := g.invites[e.Invite]
		return check(i != nil && !i.revoked, "there is no such invitation to revoke")
	case *SessionOpened:
		a := g.accounts[e.Account]
		allowed := a != nil && len(a.sessions) < maxSessions && e.ExpiresAt.Sub(at) <= sessionLife
		return check(allowed && g.sessions[e.Key] == nil, "the session has no account, is not new, or is past a limit")
	case *SessionClosed:
		a := g.sessions[e.Key]
		return check(a != nil && a.ID == e.Account, "the account has no such session")
	case *PasswordChanged:
		a := g.accounts[e.Account]
		return check(a != nil && (!e.Reset || at.Before(a.reset.expiresAt)), "there is no such account, or it has no reset link")
	case *ResetIssued:
		return check(g.accounts[e.Account] != nil && e.ExpiresAt.Sub(at) <= resetLife, "the reset link has no account, or lasts too long")
	case *ProfileSaved:
		a := g.accounts[e.Account]
		return check(a != nil && e.Revision == a.revision+1, "there is no such account, or the revision is not its next")
	case *AccountDeleted:
		a := g.accounts[e.Account]
		return check(a != nil && e.Revision == a.revision && len(a.links) == 0,
			"there is no such account, the revision is not its last, or it still has a link")
	}
	return errors.New("the event does not belong to accounts")
}

func check(ok bool, fault string) error {
	if ok {
		return nil
	}
	return errors.New(fault)
}
