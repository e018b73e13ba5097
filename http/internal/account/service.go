package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/eventstore/engine"
)

// service does what takes more than one command: hashing a password must stay off the engine's
// loop, and the accounts and their game are two streams. Each command carries the credentials
// that were read for it, and the accounts refuse it if those have changed since.
type service struct {
	engine *engine.Engine
	log    *slog.Logger
	game   Game
	limits loginLimits
	// ownIssuer is the provider whose people join without an invitation, if any.
	ownIssuer      string
	cleanUsernames bool
}

// caller is what a request shows of its sender.
type caller struct {
	address  string
	language string
	admin    bool
	session  domain.Viewer
	// identity is whom a provider has vouched for, if anyone.
	identity accounts.Identity
}

func (who caller) signedIn() bool { return who.identity != accounts.Identity{} }

// send runs a command even if its sender has gone, because several of these
// are one step of two.
func (s *service) send(ctx context.Context, by domain.Viewer, cmd domain.Command) error {
	request := engine.Request{To: accountsRef, By: by, Command: cmd}
	return s.engine.Do(context.WithoutCancel(ctx), request).Err
}

// openSession sends a command that opens a session, and sees that the account is in the
// game. Doing so at every login repairs a sign-up that was cut short.
func (s *service) openSession(ctx context.Context, build func(session domain.Key) domain.Command) (token string, err error) {
	ctx = context.WithoutCancel(ctx)
	token = rand.Text()
	request := engine.Request{To: accountsRef, Command: build(domain.KeyOf(token))}
	account, err := engine.Send(ctx, s.engine, request, func(_ *accounts.Game, events []domain.Event) string {
		return events[len(events)-1].(*accounts.SessionOpened).Account
	})
	if err != nil {
		return "", err
	}
	if err := s.game.Enrol(ctx, account); err != nil {
		return "", err
	}
	// If the account was deleted just before that enrolment, the game now has a member without an account.
	view, err := engine.View[accounts.View](ctx, s.engine, accountsRef, domain.Viewer{Account: account})
	if err != nil {
		return "", err
	}
	if view.You == nil {
		return "", cmp.Or(s.game.Leave(ctx, account), accounts.ErrWrongLogin)
	}
	return token, nil
}

func (s *service) logIn(ctx context.Context, who caller, req loginRequest) (token string, err error) {
	if who.signedIn() && req == (loginRequest{}) {
		return s.logInByIdentity(ctx, who.identity)
	}
	switch {
	case req.Username == "":
		return "", domain.BadField("username", "refusal.empty")
	case req.Password == "":
		return "", domain.BadField("password", "refusal.empty")
	}
	checked, err := s.checkPassword(ctx, who, req.Username, req.Password)
	if err != nil {
		return "", err
	}
	token, err = s.openSession(ctx, func(key domain.Key) domain.Command { return accounts.LogIn{Checked: checked, Session: key} })
	s.limits.logins.RefundIfBusy(checked.Account, s.engine.Now(), err)
	return token, err
}

func (s *service) logInByIdentity(ctx context.Context, identity accounts.Identity) (token string, err error) {
	account, err := read(ctx, s.engine, func(all *accounts.Game) string { return all.Linked(identity) })
	if err != nil {
		return "", err
	}
	if account == "" {
		return "", accounts.ErrNotLinked
	}
	if err := s.limits.matched(account, s.engine.Now()); err != nil {
		return "", err
	}
	token, err = s.openSession(ctx, func(key domain.Key) domain.Command {
		return accounts.LogInByIdentity{Identity: identity, Session: key}
	})
	s.limits.logins.RefundIfBusy(account, s.engine.Now(), err)
	return token, err
}

// logInAgain answers a request whose work may be done already. If its password
// is not the account's, it is no repeat, and gets the refusal.
func (s *service) logInAgain(ctx context.Context, who caller, req loginRequest, refusal error) (token string, err error) {
	token, err = s.logIn(ctx, who, req)
	if code := domain.CodeOf(err); code == domain.Unauthorized || code == domain.TooMany || code == domain.Invalid {
		return "", refusal
	}
	return token, err
}

// accountNamed returns nil if nobody has the username.
func (s *service) accountNamed(ctx context.Context, username string) (*accounts.Account, error) {
	return read(ctx, s.engine, func(all *accounts.Game) *accounts.Account { return all.Named(username) })
}

// erase sends a command that deletes an account. It leaves the game first, so
// that a crash half-way leaves an account that can be deleted again, and no
// member without an account.
func (s *service) erase(ctx context.Context, account string, by domain.Viewer, cmd domain.Command) error {
	if err := s.game.Leave(ctx, account); err != nil {
		return err
	}
	if err := s.send(ctx, by, cmd); err != nil {
		return err
	}
	// A login in between would have put the account into the game again.
	if err := s.game.Leave(ctx, account); err != nil {
		s.log.Warn("an account is erased, and the tidying after it is not done yet", "error", err)
	}
	return nil
}

// deleteOwn erases the account of someone who confirms that it is theirs.
func (s *service) deleteOwn(ctx context.Context, who caller, me *accounts.Account, password string) error {
	checked, err := s.confirmOwner(ctx, who, me, password)
	if err != nil {
		return err
	}
	err = s.erase(ctx, me.ID, domain.Viewer{Account: me.ID}, accounts.Delete{Checked: checked})
	s.limits.logins.RefundIfBusy(me.ID, s.engine.Now(), err)
	return err
}

// remove first finds the account's id, because the game knows no usernames.
// An id is never used again, so a rename in between cannot turn the removal on someone else.
func (s *service) remove(ctx context.Context, who memberRef) error {
	member, err := read(ctx, s.engine, func(all *accounts.Game) *accounts.Account { return all.Find(who.ID, who.Username) })
	if err != nil {
		return err
	}
	if member == nil {
		return accounts.ErrNoAccount
	}
	return s.erase(ctx, member.ID, operator, accounts.Remove{Account: member.ID})
}

// link lets the caller's identity log in to their account.
func (s *service) link(ctx context.Context, who caller, me *accounts.Account, password string) error {
	if !who.signedIn() {
		return errNoIdentity
	}
	checked, err := s.confirmOwner(ctx, who, me, password)
	if err != nil {
		return err
	}
	return s.send(ctx, who.session, accounts.LinkIdentity{Checked: checked, Identity: who.identity})
}

func (s *service) unlink(ctx context.Context, who caller, me *accounts.Account, req unlinkRequest) error {
	checked, err := s.confirmOwner(ctx, who, me, req.Password)
	if err != nil {
		return err
	}
	return s.send(ctx, who.session, accounts.UnlinkIdentity{Checked: checked, Link: req.ID})
}
