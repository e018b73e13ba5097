package accounts

import (
	"cmp"
	"slices"
	"time"

	"parlor/domain"
)

// maxInvites is how many invitations may have uses left at once.
const maxInvites = 1000

// The refusals of an invitation.
var (
	ErrNoInvite    = error(domain.NewRefusal(domain.Forbidden, "invite", "refusal.inviteNeeded"))
	errInviteSpent = error(domain.NewRefusal(domain.Gone, "invite", "refusal.inviteSpent"))
)

// IssueInvite makes Code an invitation for so many accounts. Only the admin may send it.
type IssueInvite struct {
	domain.IsCommand
	Code string
	// Uses is 0 for any number.
	Uses int
}

// RevokeInvite ends an invitation. Only the admin may send it.
type RevokeInvite struct {
	domain.IsCommand
	Invite string
}

// InviteIssued makes an invitation. Its code is kept so that the admin can copy it again.
type InviteIssued struct {
	Invite string     `json:"invite"`
	Key    domain.Key `json:"key"`
	Code   string     `json:"-"`
	Uses   int        `json:"uses"`
	By     string     `json:"by"`
}

// InviteRevoked ends an invitation, and erases its code.
type InviteRevoked struct {
	Invite string `json:"invite"`
	By     string `json:"by"`
}

// EventType implements domain.Event.
func (*InviteIssued) EventType() string { return "InviteIssued" }

// EventType implements domain.Event.
func (*InviteRevoked) EventType() string { return "InviteRevoked" }

// Vault implements domain.Vaulted.
func (e *InviteIssued) Vault() (subject string, fields map[string]*string) {
	return e.Invite, map[string]*string{"code": &e.Code}
}

// Erases implements domain.Eraser.
func (e *InviteRevoked) Erases() domain.Erasure { return domain.Wipe(e.Invite) }

// Invite is an invitation as the admin sees it.
type Invite struct {
	ID        string    `json:"id" jsonschema:"required"`
	Code      string    `json:"code" jsonschema:"required"`
	Uses      int       `json:"uses" doc:"0 is unlimited"`
	Used      int       `json:"used"`
	CreatedAt time.Time `json:"createdAt"`
}

type invite struct {
	Invite
	revoked bool
	// version is the stream's when it was issued.
	version int64
}

func (i *invite) isOpen() bool { return i != nil && !i.revoked && (i.Uses == 0 || i.Used < i.Uses) }

// Invites lists the invitations with uses left, newest first. It is for the admin alone.
func (g *Game) Invites() []Invite {
	list := []Invite{}
	for _, i := range g.invites {
		if i.isOpen() {
			list = append(list, i.Invite)
		}
	}
	slices.SortFunc(list, func(a, b Invite) int { return cmp.Compare(b.ID, a.ID) })
	return list
}

// Invite finds an invitation that exists by the hash of its code. It is for the admin alone.
func (g *Game) Invite(key domain.Key) Invite { return g.inviteKeys[key].Invite }

// CheckInvite refuses the hash of a code that lets nobody in.
func (g *Game) CheckInvite(key domain.Key) error {
	i := g.inviteKeys[key]
	switch {
	case i == nil:
		return ErrNoInvite
	case !i.isOpen():
		return errInviteSpent
	}
	return nil
}

func (g *Game) issueInvite(cmd IssueInvite, env domain.Env) ([]domain.Event, error) {
	if err := env.By.NeedAdmin(); err != nil {
		return nil, err
	}
	key := domain.KeyOf(cmd.Code)
	switch {
	case cmd.Uses < 0 || cmd.Uses > maxAccounts:
		return nil, domain.BadField("uses", "refusal.inviteUsesRange", "Most", maxAccounts)
	case g.inviteKeys[key] != nil:
		return nil, nil
	case len(g.Invites()) >= maxInvites:
		return nil, domain.Refuse(domain.Conflict, "api.tooManyInvites", "Most", maxInvites)
	}
	return []domain.Event{&InviteIssued{Invite: env.NewID(), Key: key, Code: cmd.Code, Uses: cmd.Uses, By: byAdmin}}, nil
}

func (g *Game) revokeInvite(cmd RevokeInvite, env domain.Env) ([]domain.Event, error) {
	if err := env.By.NeedAdmin(); err != nil {
		return nil, err
	}
	i := g.invites[cmd.Invite]
	switch {
	case i == nil:
		return nil, domain.NewRefusal(domain.NotFound, "id", "api.noSuchInvite")
	case i.revoked:
		return nil, nil
	}
	return []domain.Event{&InviteRevoked{Invite: i.ID, By: byAdmin}}, nil
}
