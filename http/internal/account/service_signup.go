package account

import (
	"context"
	"errors"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/deny"
	"parlor/eventstore/engine"
)

// signUp takes the very same username and password again as a repeat, so that
// a client whose answer was lost still gets its token.
func (s *service) signUp(ctx context.Context, who caller, req signUpRequest) (token string, err error) {
	req.Username, err = domain.CleanName("username", req.Username)
	if err != nil {
		return "", err
	}
	if who.signedIn() && req.Password == "" {
		return s.enterByIdentity(ctx, who, req)
	}
	if err := checkNewPassword("password", req.Password); err != nil {
		return "", err
	}
	token, refusal := s.signUpAnew(ctx, who, req)
	// The first of two requests takes the username, and may use up the invitation.
	if !errors.Is(refusal, accounts.ErrNameTaken) && domain.CodeOf(refusal) != domain.Gone {
		return token, refusal
	}
	holder, err := s.accountNamed(ctx, req.Username)
	if err != nil {
		return "", err
	}
	if holder == nil || holder.Username != req.Username {
		return "", refusal
	}
	return s.logInAgain(ctx, who, req.login(), refusal)
}

func (s *service) signUpAnew(ctx context.Context, who caller, req signUpRequest) (token string, err error) {
	cmd := accounts.SignUp{Username: req.Username}
	cmd.Invite, err = s.admit(ctx, who, req.Invite, accounts.Identity{})
	if err != nil {
		// A sign-in may stand in for the invitation. It is then linked to the account, or it could admit many.
		cmd.Identity = who.identity
		cmd.Invite, err = s.admit(ctx, who, req.Invite, cmd.Identity)
	}
	if err != nil {
		return "", err
	}
	holder, err := s.accountNamed(ctx, req.Username)
	if err != nil {
		return "", err
	}
	if holder != nil {
		return "", accounts.ErrNameTaken
	}
	return s.createAccount(ctx, who, cmd, req.Password)
}

// admit says whether someone may join, with the identity that their account will be linked
// to, if any. It returns the hash of the invitation that joining spends, if it needs one.
func (s *service) admit(ctx context.Context, who caller, invitation string, identity accounts.Identity) (domain.Key, error) {
	vouchedFor := identity.Issuer != "" && identity.Issuer == s.ownIssuer
	if !s.game.MembersOnly || who.admin {
		return "", nil
	}
	invite := domain.KeyOf(inviteCode(invitation))
	return engine.Read(ctx, s.engine, accountsRef, func(all *accounts.Game, _ time.Time) (domain.Key, error) {
		if vouchedFor && !all.Barred(identity) {
			return "", nil
		}
		if err := all.CheckInviteFor(invite, identity); err != nil {
			return "", err
		}
		return invite, nil
	})
}

// createAccount is the one place that makes an account, for someone who has been
// admitted. The password is empty for someone who will log in by identity alone.
func (s *service) createAccount(ctx context.Context, who caller, cmd accounts.SignUp, password string) (token string, err error) {
	if s.cleanUsernames && deny.Offensive(cmd.Username, who.language) {
		return "", domain.BadField("username", "refusal.usernameDenied")
	}
	if !s.limits.signUps.Charge(who.address, s.engine.Now()) {
		return "", domain.SlowDown(signUpEvery, "refusal.signUpRate")
	}
	defer func() { s.limits.signUps.RefundIfBusy(who.address, s.engine.Now(), err) }()
	cmd.ByAdmin = who.admin
	if password != "" {
		cmd.PasswordHash, err = s.hashInTurn(ctx, who, s.limits.newcomers, password)
		if err != nil {
			return "", err
		}
	}
	return s.openSession(ctx, func(key domain.Key) domain.Command {
		cmd.Session = key
		return cmd
	})
}

// enterByIdentity logs in to the identity's account, and makes one if there is none.
func (s *service) enterByIdentity(ctx context.Context, who caller, req signUpRequest) (token string, err error) {
	identity := who.identity
	if !who.signedIn() {
		return "", errNoIdentity
	}
	token, err = s.logInByIdentity(ctx, identity)
	if !errors.Is(err, accounts.ErrNotLinked) {
		return token, err
	}
	req.Username, err = domain.CleanName("username", req.Username)
	if err != nil {
		return "", err
	}
	token, refusal := s.signUpByIdentity(ctx, who, req)
	if refusal == nil {
		return token, nil
	}
	// A second press may have lost the race with the first, for the identity or for the invitation.
	token, err = s.logInByIdentity(ctx, identity)
	if errors.Is(err, accounts.ErrNotLinked) {
		return "", refusal
	}
	return token, err
}

func (s *service) signUpByIdentity(ctx context.Context, who caller, req signUpRequest) (token string, err error) {
	invite, err := s.admit(ctx, who, req.Invite, who.identity)
	if err != nil {
		return "", err
	}
	return s.createAccount(ctx, who, accounts.SignUp{Username: req.Username, Identity: who.identity, Invite: invite}, "")
}
