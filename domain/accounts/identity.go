package accounts

import (
	"errors"
	"slices"

	"parlor/domain"
)

// Refusals about identities.
var (
	ErrIdentityTaken = domain.Refuse(domain.Conflict, "refusal.signInLinkedElsewhere")
	ErrNotLinked     = domain.Refuse(domain.Unauthorized, "refusal.signInNotLinked")
)

// Identity is a person at a provider of sign-in. The sender of a command has seen the proof.
type Identity struct {
	Issuer  string `json:"issuer"`
	Subject string `json:"subject"`
}

// Link is an identity that logs in to an account. An account has one for each issuer at most.
type Link struct {
	ID string `json:"id"`
	Identity
}

// LinkIdentity lets an identity log in to an account.
type LinkIdentity struct {
	domain.IsCommand
	Checked  Credentials
	Identity Identity
}

// UnlinkIdentity ends a link, unless it is the only way into its account.
type UnlinkIdentity struct {
	domain.IsCommand
	Checked Credentials
	Link    string
}

// LogInByIdentity opens a session of the account that an identity is linked to.
type LogInByIdentity struct {
	domain.IsCommand
	Identity Identity
	Session  domain.Key
}

// IdentityLinked makes a link. Its identity is empty once the link has ended.
type IdentityLinked struct {
	Account  string   `json:"account"`
	Link     string   `json:"link"`
	Identity Identity `json:"-"`
}

// IdentityUnlinked ends a link and erases its identity. One for each link comes before an AccountDeleted.
type IdentityUnlinked struct {
	Account string `json:"account"`
	Link    string `json:"link"`
}

// EventType implements domain.Event.
func (*IdentityLinked) EventType() string { return "IdentityLinked" }

// EventType implements domain.Event.
func (*IdentityUnlinked) EventType() string { return "IdentityUnlinked" }

// Vault implements domain.Vaulted.
func (e *IdentityLinked) Vault() (subject string, fields map[string]*string) {
	return e.Link, map[string]*string{"issuer": &e.Identity.Issuer, "subject": &e.Identity.Subject}
}

// Erases implements domain.Eraser.
func (e *IdentityUnlinked) Erases() domain.Erasure { return domain.Wipe(e.Link) }

// Linked returns the id of the account that an identity logs in to, or "".
func (g *Game) Linked(identity Identity) string {
	if a := g.identities[identity]; a != nil {
		return a.ID
	}
	return ""
}

// WaysIn returns an account's links, and whether it has a password.
func (g *Game) WaysIn(account string) (links []Link, password bool) {
	a := g.accounts[account]
	if a == nil {
		return nil, false
	}
	return slices.Clone(a.links), a.hash != ""
}

func (a *account) linkIndex(id string) int {
	return slices.IndexFunc(a.links, func(l Link) bool { return l.ID == id })
}

func (a *account) hasIssuer(issuer string) bool {
	return issuer != "" && slices.ContainsFunc(a.links, func(l Link) bool { return l.Issuer == issuer })
}

func (g *Game) linkIdentity(cmd LinkIdentity, env domain.Env) ([]domain.Event, error) {
	if err := g.checkUnchanged(cmd.Checked); err != nil {
		return nil, err
	}
	a := g.accounts[cmd.Checked.Account]
	holder := g.identities[cmd.Identity]
	switch {
	case holder == a:
		return nil, nil
	case holder != nil:
		return nil, ErrIdentityTaken
	case a.hasIssuer(cmd.Identity.Issuer):
		return nil, domain.Refuse(domain.Conflict, "refusal.providerAlreadyLinked")
	}
	return []domain.Event{&IdentityLinked{Account: a.ID, Link: env.NewID(), Identity: cmd.Identity}}, nil
}

func (g *Game) unlinkIdentity(cmd UnlinkIdentity) ([]domain.Event, error) {
	if err := g.checkUnchanged(cmd.Checked); err != nil {
		return nil, err
	}
	a := g.accounts[cmd.Checked.Account]
	switch {
	case a.linkIndex(cmd.Link) < 0:
		return nil, nil
	case a.hash == "" && len(a.links) == 1:
		return nil, domain.Refuse(domain.Conflict, "refusal.lastWayIn")
	}
	return []domain.Event{&IdentityUnlinked{Account: a.ID, Link: cmd.Link}}, nil
}

func (g *Game) logInByIdentity(cmd LogInByIdentity, env domain.Env) ([]domain.Event, error) {
	a := g.identities[cmd.Identity]
	if a == nil {
		return nil, ErrNotLinked
	}
	return g.logIn(LogIn{Checked: Credentials{Account: a.ID, PasswordHash: a.hash}, Session: cmd.Session}, env)
}

// deletion is the events that erase an account with its identities.
func (a *account) deletion(by string) (events []domain.Event) {
	for _, l := range a.links {
		events = append(events, &IdentityUnlinked{Account: a.ID, Link: l.ID})
	}
	return append(events, &AccountDeleted{Account: a.ID, Revision: a.revision, By: by})
}

func (g *Game) applyLinked(e *IdentityLinked) {
	a := g.accounts[e.Account]
	a.links = append(a.links, Link{e.Link, e.Identity})
	if e.Identity != (Identity{}) {
		g.identities[e.Identity] = a
	}
}

func (g *Game) applyUnlinked(e *IdentityUnlinked) {
	a := g.accounts[e.Account]
	i := a.linkIndex(e.Link)
	delete(g.identities, a.links[i].Identity)
	a.links = slices.Delete(a.links, i, i+1)
}

func (g *Game) auditLinked(e *IdentityLinked) error {
	a := g.accounts[e.Account]
	isNew := a != nil && a.linkIndex(e.Link) < 0 && !a.hasIssuer(e.Identity.Issuer)
	return errors.Join(
		check(isNew, "there is no such account, or it has that link or issuer"),
		check(g.identities[e.Identity] == nil, "the identity is linked already"))
}
