package account

import (
	"errors"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
)

func (s *Accounts) changeProfile(c echo.Context, patch accounts.ProfilePatch) (*accounts.Account, error) {
	me := Me(c)
	if patch.TimeZone != nil && strings.TrimSpace(*patch.TimeZone) != "" {
		zone, err := web.ParseZone(*patch.TimeZone)
		if err != nil {
			return nil, err
		}
		patch.TimeZone = new(zone.String())
	}
	if !s.limits.saves.Charge(me.ID, s.Engine.Now()) {
		return nil, domain.SlowDown(profileSaveEvery, "refusal.profileSaveRate")
	}
	by := domain.Viewer{Account: me.ID}
	request := engine.Request{To: accountsRef, By: by, Command: accounts.ChangeProfile{Patch: patch}}
	changed, err := engine.Send(web.Context(c), s.Engine, request, func(all *accounts.Game, _ []domain.Event) *accounts.Account {
		return all.View(by, s.Engine.Now()).(accounts.View).You
	})
	s.limits.saves.RefundIfBusy(me.ID, s.Engine.Now(), err)
	return changed, err
}

// confirmPassword asks a signed-in player for their password again. A wrong one
// is not a 401, which would tell a client that its session is over.
func (s *Accounts) confirmPassword(c echo.Context, me *accounts.Account, password string) (accounts.Credentials, error) {
	checked, err := s.checkPassword(c, me.Username, password)
	someoneElses := err == nil && checked.Account != me.ID // The username has changed hands meanwhile.
	if errors.Is(err, accounts.ErrWrongLogin) || someoneElses {
		return accounts.Credentials{}, domain.NewRefusal(domain.Forbidden, "password", "refusal.wrongCurrentPassword")
	}
	return checked, err
}

type passwordRequest struct {
	Password    string `json:"password" jsonschema:"required"`
	NewPassword string `json:"newPassword" jsonschema:"required,minLength=8,maxLength=256"`
}

func (s *Accounts) changePassword(c echo.Context, req passwordRequest) (web.Done, error) {
	me := Me(c)
	checked, err := s.confirmPassword(c, me, req.Password)
	if domain.CodeOf(err) == domain.Forbidden && s.repeatsChange(c, me, req.Password, req.NewPassword) {
		return web.Done{}, nil
	}
	if err != nil {
		return web.Done{}, err
	}
	hash, err := s.newPassword(c, "newPassword", req.NewPassword)
	if err != nil {
		return web.Done{}, err
	}
	err = s.send(c, session(c), accounts.ChangePassword{Checked: checked, PasswordHash: hash})
	s.limits.logins.RefundIfBusy(me.ID, s.Engine.Now(), err)
	return web.Done{}, err
}

// repeatsChange reports whether this session made this very change a moment ago,
// and its answer was lost. Two boxes that are merely swapped are no repeat.
func (s *Accounts) repeatsChange(c echo.Context, me *accounts.Account, password, newPassword string) bool {
	former, err := engine.Read(web.Context(c), s.Engine, accountsRef, func(all *accounts.Game, now time.Time) (accounts.Credentials, error) {
		former, _ := all.JustChanged(session(c), now)
		return former, nil
	})
	if err != nil || former.Account == "" || len(password) > maxLoginBytes {
		return false
	}
	if _, err := s.confirmPassword(c, me, newPassword); err != nil {
		return false
	}
	done, err := s.limits.hashing.wait(web.Context(c), s.Address(c))
	if err != nil {
		return false
	}
	defer done()
	return passwordMatches(password, former.PasswordHash)
}

func (s *Accounts) deleteAccount(c echo.Context, req confirmation) (web.Done, error) {
	me := Me(c)
	checked, err := s.confirmOwner(c, me, req.Password)
	if err != nil {
		return web.Done{}, err
	}
	if err := s.erase(c, me.ID, domain.Viewer{Account: me.ID}, accounts.Delete{Checked: checked}); err != nil {
		s.limits.logins.RefundIfBusy(me.ID, s.Engine.Now(), err)
		return web.Done{}, err
	}
	s.SetCookie(c, accountCookie, "")
	s.forgetIdentity(c)
	return web.Done{}, nil
}

// erase sends a command that deletes an account. It leaves the game first, so
// that a crash half-way leaves an account that can be deleted again, and no
// member without an account.
func (s *Accounts) erase(c echo.Context, account string, by domain.Viewer, cmd domain.Command) error {
	if err := s.game.Leave(c, account); err != nil {
		return err
	}
	if err := s.send(c, by, cmd); err != nil {
		return err
	}
	// A login in between would have put the account into the game again.
	if err := errors.Join(s.game.Leave(c, account), s.AwaitStats(c)); err != nil {
		s.Log.Warn("an account is erased, and the tidying after it is not done yet", "error", err)
	}
	return nil
}
