package http

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/eventstore/engine"
)

// saveProfile leaves the answers that a body does not mention as they are.
func (s *Server) saveProfile(c echo.Context, me *accounts.Account) error {
	body, err := readBody(c, maxBodyBytes)
	if err != nil {
		return err
	}
	profile := me.Profile
	if err := decodeJSON(body, &profile); err != nil {
		return err
	}
	if strings.TrimSpace(profile.TimeZone) != "" {
		zone, err := parseZone(profile.TimeZone)
		if err != nil {
			return err
		}
		profile.TimeZone = zone.String()
	}
	if !s.doorman.saves.charge(me.ID, s.Engine.Now()) {
		return domain.SlowDown(profileSaveEvery, "this profile has been saved very often; wait a minute")
	}
	by := domain.Viewer{Account: me.ID}
	return sendResult(c, s.Engine.Do(contextOf(c), engine.Request{
		To: accountsRef, By: by, Command: accounts.SaveProfile{Profile: profile, Was: &me.Profile},
		Answer: func(game domain.Game, _ []domain.Event) []byte {
			return encode(game.View(by, s.Engine.Now()).(accounts.View).You)
		},
	}))
}

// confirmPassword asks a signed-in player for their password again. A wrong one
// is not a 401, which would tell a client that its session is over.
func (s *Server) confirmPassword(c echo.Context, me *accounts.Account, password string) (accounts.Credentials, error) {
	checked, err := s.checkPassword(c, me.Username, password)
	if errors.Is(err, accounts.ErrWrongLogin) || err == nil && checked.Account != me.ID {
		err = &domain.Refusal{Code: domain.Forbidden, Field: "password", Message: "that is not your current password"}
	}
	return checked, err
}

func (s *Server) changePassword(c echo.Context, me *accounts.Account) error {
	req, _, err := readJSON[struct {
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
			return c.JSONBlob(http.StatusOK, okReply)
		}
	}
	if err != nil {
		return err
	}
	hash, err := s.newPassword(c, "newPassword", req.NewPassword)
	if err != nil {
		return err
	}
	return sendResult(c, s.tell(c, accountsRef, session(c), accounts.ChangePassword{Checked: checked, PasswordHash: hash}))
}

// deleteAccount leaves the season first, so that a crash half-way leaves an
// account that can try again, and no member without an account.
func (s *Server) deleteAccount(c echo.Context, me *accounts.Account) error {
	req, _, err := readJSON[struct {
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
	if err := s.tell(c, seasonRef, by, democracy.Leave{}).Err; err != nil {
		return err
	}
	if err := s.tell(c, accountsRef, by, accounts.Delete{Checked: checked}).Err; err != nil {
		return err
	}
	// A login in between would have put the account on a team again.
	if err := errors.Join(s.tell(c, seasonRef, by, democracy.Leave{}).Err, s.awaitStats(c)); err != nil {
		s.Log.Warn("an account is erased, and the tidying after it is not done yet", "error", err)
	}
	s.setCookie(c, accountCookie, "")
	return c.JSONBlob(http.StatusOK, okReply)
}

// awaitStats gives the statistics a moment to take in all that is committed.
func (s *Server) awaitStats(c echo.Context) error {
	const patience = 3 * time.Second
	ctx, cancel := context.WithTimeout(contextOf(c), patience)
	defer cancel()
	return s.Stats.Wait(ctx)
}

// downloadAccount sends what is kept about a player, but for hashes.
func (s *Server) downloadAccount(c echo.Context, me *accounts.Account) error {
	view, err := s.seasonView(c, me)
	if err != nil {
		return err
	}
	if err := s.awaitStats(c); err != nil {
		return domain.Refuse(domain.Unavailable, "your history is being brought up to date; try again in a moment")
	}
	days, err := s.readDiary(c, me.ID, 1, view.Day)
	if err != nil {
		return err
	}
	download(c, "application/json", "parlor-my-data.json")
	return c.JSONPretty(http.StatusOK, struct {
		Account   *accounts.Account `json:"account"`
		Democracy *democracy.You    `json:"democracy"`
		Days      []*diaryDay       `json:"days"`
	}{me, view.You, days}, "  ")
}
