package account

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/deny"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
)

// inviteCookie keeps an invitation while its guest looks around.
const inviteCookie = "parlor_invite"

// OwnProvider is the provider whose people join without an invitation. It is empty if there is none.
func (s *Accounts) OwnProvider() web.Provider {
	if i := slices.IndexFunc(s.Providers, func(p web.Provider) bool { return p.Own }); i >= 0 {
		return s.Providers[i]
	}
	return web.Provider{}
}

// admit says whether someone may join, with the identity that their account will be linked
// to, if any. It returns the hash of the invitation that joining spends, if it needs one.
func (s *Accounts) admit(c echo.Context, invitation string, identity accounts.Identity) (domain.Key, error) {
	vouchedFor := identity.Issuer != "" && identity.Issuer == s.OwnProvider().Issuer
	if !s.game.MembersOnly || s.IsAdmin(c) {
		return "", nil
	}
	invite := domain.KeyOf(inviteCode(invitation))
	return engine.Read(web.Context(c), s.Engine, accountsRef, func(all *accounts.Game, _ time.Time) (domain.Key, error) {
		if vouchedFor && !all.Barred(identity) {
			return "", nil
		}
		if err := all.CheckInviteFor(invite, identity); err != nil {
			return "", err
		}
		return invite, nil
	})
}

// inviteCode takes a code in any letter case, or the whole link.
func inviteCode(typed string) string {
	typed = strings.TrimSpace(typed)
	if link, err := url.Parse(typed); err == nil && link.Query().Has("invite") {
		typed = link.Query().Get("invite")
	}
	code, _, _ := strings.Cut(typed, "?") // Some mailers add their own parameters with a second question mark.
	return strings.ToUpper(code)
}

// createAccount is the one place that makes an account, for someone who has been
// admitted. The password is empty for someone who will log in by identity alone.
func (s *Accounts) createAccount(c echo.Context, cmd accounts.SignUp, password string) (token string, err error) {
	if s.CleanUsernames && deny.Offensive(cmd.Username, web.Language(c).Tag) {
		return "", domain.BadField("username", "refusal.usernameDenied")
	}
	if !s.limits.signUps.Charge(s.Address(c), s.Engine.Now()) {
		return "", domain.SlowDown(signUpEvery, "refusal.signUpRate")
	}
	defer func() { s.limits.signUps.RefundIfBusy(s.Address(c), s.Engine.Now(), err) }()
	cmd.ByAdmin = s.IsAdmin(c)
	if password != "" {
		cmd.PasswordHash, err = s.hashInTurn(c, s.limits.newcomers, password)
		if err != nil {
			return "", err
		}
	}
	return s.openSession(c, func(key domain.Key) domain.Command {
		cmd.Session = key
		return cmd
	})
}

type signUpRequest struct {
	Username string `json:"username" jsonschema:"required,maxLength=32"`
	Password string `json:"password" jsonschema:"minLength=8,maxLength=256"`
	Invite   string `json:"invite"`
}

func (r signUpRequest) login() loginRequest {
	return loginRequest{Username: r.Username, Password: r.Password}
}

// signUp takes the very same username and password again as a repeat, so that
// a client whose answer was lost still gets its token.
func (s *Accounts) signUp(c echo.Context, req signUpRequest) (token string, err error) {
	req.Username, err = domain.CleanName("username", req.Username)
	if err != nil {
		return "", err
	}
	if _, _, ok := s.identityOf(c); ok && req.Password == "" {
		return s.enterByIdentity(c, req)
	}
	if err := checkNewPassword("password", req.Password); err != nil {
		return "", err
	}
	token, refusal := s.signUpAnew(c, req)
	// The first of two requests takes the username, and may use up the invitation.
	if !errors.Is(refusal, accounts.ErrNameTaken) && domain.CodeOf(refusal) != domain.Gone {
		return token, refusal
	}
	holder, err := s.accountNamed(c, req.Username)
	if err != nil {
		return "", err
	}
	if holder == nil || holder.Username != req.Username {
		return "", refusal
	}
	return s.logInAgain(c, req.login(), refusal)
}

func (s *Accounts) signUpAnew(c echo.Context, req signUpRequest) (token string, err error) {
	cmd := accounts.SignUp{Username: req.Username}
	cmd.Invite, err = s.admit(c, req.Invite, accounts.Identity{})
	if err != nil {
		// A sign-in may stand in for the invitation. It is then linked to the account, or it could admit many.
		cmd.Identity, _, _ = s.identityOf(c)
		cmd.Invite, err = s.admit(c, req.Invite, cmd.Identity)
	}
	if err != nil {
		return "", err
	}
	holder, err := s.accountNamed(c, req.Username)
	if err != nil {
		return "", err
	}
	if holder != nil {
		return "", accounts.ErrNameTaken
	}
	return s.createAccount(c, cmd, req.Password)
}

// logInAgain answers a request whose work may be done already. If its password
// is not the account's, it is no repeat, and gets the refusal.
func (s *Accounts) logInAgain(c echo.Context, req loginRequest, refusal error) (token string, err error) {
	token, err = s.logIn(c, req)
	if code := domain.CodeOf(err); code == domain.Unauthorized || code == domain.TooMany || code == domain.Invalid {
		return "", refusal
	}
	return token, err
}

// accountNamed returns nil if nobody has the username.
func (s *Accounts) accountNamed(c echo.Context, username string) (*accounts.Account, error) {
	return read(c, s, func(all *accounts.Game) *accounts.Account { return all.Named(username) })
}
