package account

import (
	"errors"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
)

// saveProfile leaves the answers that a body does not mention as they are.
func (s *Accounts) saveProfile(c echo.Context, me *accounts.Account) error {
	body, err := web.ReadBody(c, web.MaxBodyBytes)
	if err != nil {
		return err
	}
	profile := me.Profile
	if err := web.DecodeJSON(body, &profile); err != nil {
		return err
	}
	if strings.TrimSpace(profile.TimeZone) != "" {
		zone, err := web.ParseZone(profile.TimeZone)
		if err != nil {
			return err
		}
		profile.TimeZone = zone.String()
	}
	if !s.limits.saves.Charge(me.ID, s.Engine.Now()) {
		return domain.SlowDown(profileSaveEvery, "this profile has been saved very often; wait a minute")
	}
	by := domain.Viewer{Account: me.ID}
	return web.SendResult(c, s.Engine.Do(web.Context(c), engine.Request{
		To: accountsRef, By: by, Command: accounts.SaveProfile{Profile: profile, Was: &me.Profile},
		Answer: func(game domain.Game, _ []domain.Event) []byte {
			return web.Encode(game.View(by, s.Engine.Now()).(accounts.View).You)
		},
	}))
}

// confirmPassword asks a signed-in player for their password again. A wrong one
// is not a 401, which would tell a client that its session is over.
func (s *Accounts) confirmPassword(c echo.Context, me *accounts.Account, password string) (accounts.Credentials, error) {
	checked, err := s.checkPassword(c, me.Username, password)
	if errors.Is(err, accounts.ErrWrongLogin) || err == nil && checked.Account != me.ID {
		err = &domain.Refusal{Code: domain.Forbidden, Field: "password", Message: "that is not your current password"}
	}
	return checked, err
}

func (s *Accounts) changePassword(c echo.Context, me *accounts.Account) error {
	req, _, err := web.ReadJSON[struct {
		Password    string `json:"password"`
		NewPassword string `json:"newPassword"`
	}](c)
	if err != nil {
		return err
	}
	checked, err := s.confirmPassword(c, me, req.Password)
	if domain.CodeOf(err) == domain.Forbidden {
		// After a lost answer the same request comes again, with its work done.
		if _, again := s.confirmPassword(c, me, req.NewPassword); again == nil {
			return web.SendOK(c)
		}
	}
	if err != nil {
		return err
	}
	hash, err := s.newPassword(c, "newPassword", req.NewPassword)
	if err != nil {
		return err
	}
	return web.SendResult(c, s.tell(c, session(c), accounts.ChangePassword{Checked: checked, PasswordHash: hash}))
}

// deleteAccount leaves the game first, so that a crash half-way leaves an
// account that can try again, and no member without an account.
func (s *Accounts) deleteAccount(c echo.Context, me *accounts.Account) error {
	req, _, err := web.ReadJSON[struct {
		Password string `json:"password"`
	}](c)
	if err != nil {
		return err
	}
	checked, err := s.confirmPassword(c, me, req.Password)
	if err != nil {
		return err
	}
	by := domain.Viewer{Account: me.ID}
	if err := s.game.Leave(c, me.ID); err != nil {
		return err
	}
	if err := s.tell(c, by, accounts.Delete{Checked: checked}).Err; err != nil {
		return err
	}
	// A login in between would have put the account into the game again.
	if err := errors.Join(s.game.Leave(c, me.ID), s.AwaitStats(c)); err != nil {
		s.Log.Warn("an account is erased, and the tidying after it is not done yet", "error", err)
	}
	s.SetCookie(c, accountCookie, "")
	return web.SendOK(c)
}
