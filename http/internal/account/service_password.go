package account

import (
	"context"
	"errors"
	"strings"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/eventstore/engine"
)

// checkPassword returns the credentials that a password matches.
func (s *service) checkPassword(ctx context.Context, who caller, username, password string) (accounts.Credentials, error) {
	var none accounts.Credentials
	if len(username)+len(password) > maxLoginBytes {
		return none, accounts.ErrWrongLogin // Such texts would fill memory while they wait.
	}
	stored, err := read(ctx, s.engine, func(all *accounts.Game) accounts.Credentials {
		found, _ := all.Credentials(username) // An unknown username must take as long as a wrong password.
		return found
	})
	if err != nil {
		return none, err
	}
	// Wrong guesses count against one password, so that a new one is not blocked by them.
	g := guess{address: who.address, name: string(domain.KeyOf(stored.PasswordHash + " " + accounts.NameKey(username)))}
	if err := s.limits.admit(g, s.engine.Now()); err != nil {
		return none, err
	}
	err = s.limits.hashing.do(ctx, who.address, func() error {
		// Guesses that were sent together all passed the check above before any had failed.
		if err := s.limits.admit(g, s.engine.Now()); err != nil {
			return err
		}
		if !passwordMatches(password, stored.PasswordHash) {
			s.limits.missed(g, s.engine.Now())
			return accounts.ErrWrongLogin
		}
		return s.limits.matched(stored.Account, s.engine.Now())
	})
	if err != nil {
		return none, err
	}
	return stored, nil
}

// newPassword checks and hashes a member's password that is about to be set.
func (s *service) newPassword(ctx context.Context, who caller, field, password string) (hash string, err error) {
	if err := checkNewPassword(field, password); err != nil {
		return "", err
	}
	return s.hashInTurn(ctx, who, s.limits.hashing, password)
}

func (s *service) hashInTurn(ctx context.Context, who caller, queue *hashQueue, password string) (hash string, err error) {
	done, err := queue.wait(ctx, who.address)
	if err != nil {
		return "", err
	}
	defer done()
	return hashPassword(password), nil
}

// confirmPassword asks a signed-in player for their password again. A wrong one
// is not a 401, which would tell a client that its session is over.
func (s *service) confirmPassword(ctx context.Context, who caller, me *accounts.Account, password string) (accounts.Credentials, error) {
	checked, err := s.checkPassword(ctx, who, me.Username, password)
	someoneElses := err == nil && checked.Account != me.ID // The username has changed hands meanwhile.
	if errors.Is(err, accounts.ErrWrongLogin) || someoneElses {
		return accounts.Credentials{}, domain.NewRefusal(domain.Forbidden, "password", "refusal.wrongCurrentPassword")
	}
	return checked, err
}

func (s *service) changePassword(ctx context.Context, who caller, me *accounts.Account, req passwordRequest) error {
	checked, err := s.confirmPassword(ctx, who, me, req.Password)
	if domain.CodeOf(err) == domain.Forbidden && s.repeatsChange(ctx, who, me, req.Password, req.NewPassword) {
		return nil
	}
	if err != nil {
		return err
	}
	hash, err := s.newPassword(ctx, who, "newPassword", req.NewPassword)
	if err != nil {
		return err
	}
	err = s.send(ctx, who.session, accounts.ChangePassword{Checked: checked, PasswordHash: hash})
	s.limits.logins.RefundIfBusy(me.ID, s.engine.Now(), err)
	return err
}

// repeatsChange reports whether this session made this very change a moment ago,
// and its answer was lost. Two boxes that are merely swapped are no repeat.
func (s *service) repeatsChange(ctx context.Context, who caller, me *accounts.Account, password, newPassword string) bool {
	former, err := engine.Read(ctx, s.engine, accountsRef, func(all *accounts.Game, now time.Time) (accounts.Credentials, error) {
		former, _ := all.JustChanged(who.session, now)
		return former, nil
	})
	if err != nil || former.Account == "" || len(password) > maxLoginBytes {
		return false
	}
	if _, err := s.confirmPassword(ctx, who, me, newPassword); err != nil {
		return false
	}
	done, err := s.limits.hashing.wait(ctx, who.address)
	if err != nil {
		return false
	}
	defer done()
	return passwordMatches(password, former.PasswordHash)
}

// confirmOwner is confirmPassword for an account that may have none. Its session must then do,
// because its provider may be down or gone.
func (s *service) confirmOwner(ctx context.Context, who caller, me *accounts.Account, password string) (accounts.Credentials, error) {
	hasPassword, err := read(ctx, s.engine, func(all *accounts.Game) bool {
		_, has := all.WaysIn(me.ID)
		return has
	})
	if err != nil {
		return accounts.Credentials{}, err
	}
	if hasPassword {
		return s.confirmPassword(ctx, who, me, password)
	}
	if err := s.limits.matched(me.ID, s.engine.Now()); err != nil {
		return accounts.Credentials{}, err
	}
	return accounts.Credentials{Account: me.ID}, nil
}

// resetting returns the account that a reset token is good for.
func (s *service) resetting(ctx context.Context, token string) (accounts.Account, error) {
	return engine.Read(ctx, s.engine, accountsRef, func(all *accounts.Game, now time.Time) (accounts.Account, error) {
		if account, ok := all.Resetting(domain.KeyOf(token), now); ok {
			return account, nil
		}
		return accounts.Account{}, accounts.ErrResetSpent
	})
}

// justReset returns the account whose password a token set a moment ago, or else ErrResetSpent.
func (s *service) justReset(ctx context.Context, token string) (accounts.Account, error) {
	return engine.Read(ctx, s.engine, accountsRef, func(all *accounts.Game, now time.Time) (accounts.Account, error) {
		if account, ok := all.JustReset(domain.KeyOf(token), now); ok {
			return account, nil
		}
		return accounts.Account{}, accounts.ErrResetSpent
	})
}

// resetPassword takes the same link and password again as a repeat, so that a
// second press, or a lost answer, still ends logged in.
func (s *service) resetPassword(ctx context.Context, who caller, req resetRequest) (token string, err error) {
	link := strings.TrimSpace(req.Token)
	token, err = s.spendReset(ctx, who, link, req.Password)
	if !errors.Is(err, accounts.ErrResetSpent) {
		return token, err
	}
	account, err := s.justReset(ctx, link)
	if err != nil {
		return "", err
	}
	return s.logInAgain(ctx, who, loginRequest{Username: account.Username, Password: req.Password}, accounts.ErrResetSpent)
}

func (s *service) spendReset(ctx context.Context, who caller, link, password string) (token string, err error) {
	if _, err := s.resetting(ctx, link); err != nil {
		return "", err
	}
	hash, err := s.newPassword(ctx, who, "password", password)
	if err != nil {
		return "", err
	}
	return s.openSession(ctx, func(key domain.Key) domain.Command {
		return accounts.ResetPassword{Key: domain.KeyOf(link), PasswordHash: hash, Session: key}
	})
}
