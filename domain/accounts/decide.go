package accounts

import (
	"parlor/domain"
)

// Refusals that callers also give, to save hashing a password in vain.
var (
	// ErrWrongLogin does not say which of the two was wrong.
	ErrWrongLogin = domain.Refuse(domain.Unauthorized, "refusal.wrongLogin")
	ErrSignedOut  = domain.Refuse(domain.Unauthorized, "refusal.logInFirst")
	ErrResetSpent = domain.Refuse(domain.Gone, "api.resetLinkSpent")
	ErrNameTaken  = error(domain.NewRefusal(domain.Conflict, "username", "refusal.usernameTaken"))
)

// Decide implements domain.Aggregate.
func (g *Game) Decide(cmd domain.Command, env domain.Env) (domain.Decision, error) {
	events, err := g.decide(cmd, env)
	if err != nil {
		return domain.Decision{}, err
	}
	return domain.Emit(events...), nil
}

func (g *Game) decide(cmd domain.Command, env domain.Env) ([]domain.Event, error) {
	switch cmd := cmd.(type) {
	case domain.Interrupted:
		return nil, nil
	case Open:
		if g.version > 0 {
			return nil, nil
		}
		return []domain.Event{&Opened{}}, nil
	case SignUp:
		return g.signUp(cmd, env)
	case LogIn:
		return g.logIn(cmd, env)
	case LogOut:
		return g.logOut(env), nil
	case SaveProfile:
		return g.saveProfile(cmd, env)
	case ChangeProfile:
		return g.changeProfile(cmd, env)
	case ChangePassword:
		return g.changePassword(cmd, env)
	case IssueReset:
		return g.issueReset(cmd, env)
	case ResetPassword:
		return g.resetPassword(cmd, env)
	case LinkIdentity:
		return g.linkIdentity(cmd, env)
	case UnlinkIdentity:
		return g.unlinkIdentity(cmd)
	case LogInByIdentity:
		return g.logInByIdentity(cmd, env)
	case SetAdmission:
		return g.setAdmission(cmd, env)
	case IssueInvite:
		return g.issueInvite(cmd, env)
	case RevokeInvite:
		return g.revokeInvite(cmd, env)
	case Rename:
		return g.rename(cmd, env)
	case Remove:
		return g.remove(cmd, env)
	case Delete:
		return g.deleteOwn(cmd)
	}
	return nil, domain.ErrWrongGame
}

func (g *Game) signUp(cmd SignUp, env domain.Env) ([]domain.Event, error) {
	username, err := domain.CleanName("username", cmd.Username)
	switch {
	case err != nil:
		return nil, err
	case g.identities[cmd.Identity] != nil:
		return nil, ErrIdentityTaken
	case g.nameTaken(username, nil):
		return nil, ErrNameTaken
	case len(g.accounts) >= maxAccounts:
		return nil, domain.Refuse(domain.Conflict, "refusal.tooManyAccounts", "Most", maxAccounts)
	}
	id := env.NewID()
	created := &AccountCreated{Account: id, Username: username, PasswordHash: cmd.PasswordHash}
	if cmd.Invite != "" {
		if err := g.CheckInvite(cmd.Invite); err != nil {
			return nil, err
		}
		created.Invite = g.inviteKeys[cmd.Invite].ID
	}
	events, err := g.readmission(cmd)
	if err != nil {
		return nil, err
	}
	events = append(events, created)
	if cmd.Identity != (Identity{}) {
		events = append(events, &IdentityLinked{Account: id, Link: env.NewID(), Identity: cmd.Identity})
	}
	if cmd.Session != "" {
		events = append(events, sessionOpened(id, cmd.Session, env))
	}
	return events, nil
}

func (g *Game) logIn(cmd LogIn, env domain.Env) (events []domain.Event, err error) {
	if err := g.checkUnchanged(cmd.Checked); err != nil {
		return nil, err
	}
	if g.sessions[cmd.Session] != nil {
		return nil, nil
	}
	a := g.accounts[cmd.Checked.Account]
	if len(a.sessions) >= maxSessions {
		events = append(events, &SessionClosed{Account: a.ID, Key: a.sessions[0].key})
	}
	return append(events, sessionOpened(a.ID, cmd.Session, env)), nil
}

func sessionOpened(account string, key domain.Key, env domain.Env) *SessionOpened {
	return &SessionOpened{Account: account, Key: key, ExpiresAt: domain.Stamp(env.Now).Add(sessionLife)}
}

func (g *Game) logOut(env domain.Env) (events []domain.Event) {
	seen := map[domain.Key]bool{}
	for _, key := range env.By.Keys {
		if a := g.sessions[key]; a != nil && !seen[key] {
			events = append(events, &SessionClosed{Account: a.ID, Key: key})
		}
		seen[key] = true
	}
	return events
}

func (g *Game) saveProfile(cmd SaveProfile, env domain.Env) ([]domain.Event, error) {
	a := g.accounts[env.By.Account]
	if a == nil {
		return nil, ErrSignedOut
	}
	profile, err := cmd.Profile.clean(env.Now)
	if err != nil {
		return nil, err
	}
	if profile == a.Profile {
		return nil, nil
	}
	return []domain.Event{&ProfileSaved{Account: a.ID, Revision: a.revision + 1, Profile: profile}}, nil
}

func (g *Game) changeProfile(cmd ChangeProfile, env domain.Env) ([]domain.Event, error) {
	a := g.accounts[env.By.Account]
	if a == nil {
		return nil, ErrSignedOut
	}
	return g.saveProfile(SaveProfile{Profile: a.Profile.with(cmd.Patch)}, env)
}

func (g *Game) deleteOwn(cmd Delete) ([]domain.Event, error) {
	a := g.accounts[cmd.Checked.Account]
	if a == nil {
		return nil, nil
	}
	if err := g.checkUnchanged(cmd.Checked); err != nil {
		return nil, err
	}
	return a.deletion(""), nil
}
