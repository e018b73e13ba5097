package account

import (
	"strings"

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
	if !s.service.limits.saves.Charge(me.ID, s.Engine.Now()) {
		return nil, domain.SlowDown(profileSaveEvery, "refusal.profileSaveRate")
	}
	by := domain.Viewer{Account: me.ID}
	request := engine.Request{To: accountsRef, By: by, Command: accounts.ChangeProfile{Patch: patch}}
	changed, err := engine.Send(web.Context(c), s.Engine, request, func(all *accounts.Game, _ []domain.Event) *accounts.Account {
		return all.View(by, s.Engine.Now()).(accounts.View).You
	})
	s.service.limits.saves.RefundIfBusy(me.ID, s.Engine.Now(), err)
	return changed, err
}

type passwordRequest struct {
	Password    string `json:"password" jsonschema:"required"`
	NewPassword string `json:"newPassword" jsonschema:"required,minLength=8,maxLength=256"`
}

func (s *Accounts) changePassword(c echo.Context, req passwordRequest) (web.Done, error) {
	return web.Done{}, s.service.changePassword(web.Context(c), s.callerOf(c), Me(c), req)
}

func (s *Accounts) deleteAccount(c echo.Context, req confirmation) (web.Done, error) {
	if err := s.service.deleteOwn(web.Context(c), s.callerOf(c), Me(c), req.Password); err != nil {
		return web.Done{}, err
	}
	s.awaitErasure(c)
	s.SetCookie(c, accountCookie, "")
	s.forgetIdentity(c)
	return web.Done{}, nil
}

// awaitErasure holds a reply back until the statistics have forgotten the account too.
func (s *Accounts) awaitErasure(c echo.Context) {
	if err := s.AwaitStats(c); err != nil {
		s.Log.Warn("an account is erased, and the statistics have not followed yet", "error", err)
	}
}
