package account

import (
	"crypto/rand"
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
)

func (s *Accounts) inviteRoutes() {
	s.Echo.POST("/api/invites", s.forAdmin(s.issueInvite))
	s.Echo.GET("/api/invites", s.forAdmin(func(c echo.Context, _ domain.Viewer) error {
		list, err := s.openInvites(c)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, map[string][]inviteLink{"invites": list})
	}))
	s.Echo.POST("/api/invites/revoke", s.forAdmin(func(c echo.Context, by domain.Viewer) error {
		req, _, err := web.ReadJSON[struct {
			ID string `json:"id"`
		}](c)
		if err != nil {
			return err
		}
		return web.SendResult(c, engine.Result{Err: s.send(c, by, accounts.RevokeInvite{Invite: req.ID})})
	}))
}

type inviteLink struct {
	accounts.Invite
	URL string `json:"url"`
}

func (s *Accounts) linkTo(base string, invite accounts.Invite) inviteLink {
	return inviteLink{Invite: invite, URL: base + s.game.Path + "/signup?invite=" + invite.Code}
}

func (s *Accounts) openInvites(c echo.Context) ([]inviteLink, error) {
	open, err := read(c, s, (*accounts.Game).Invites)
	if err != nil {
		return nil, err
	}
	links := make([]inviteLink, len(open))
	for i, invite := range open {
		links[i] = s.linkTo(s.Base(c), invite)
	}
	return links, nil
}

func (s *Accounts) issueInvite(c echo.Context, by domain.Viewer) error {
	req, body, err := web.ReadJSON[struct {
		Uses *int `json:"uses"`
	}](c)
	if err != nil {
		return err
	}
	once, err := web.Once(c, by, body)
	if err != nil {
		return err
	}
	cmd := accounts.IssueInvite{Code: rand.Text(), Uses: 1}
	base := s.Base(c)
	if req.Uses != nil {
		cmd.Uses = *req.Uses
	}
	return web.SendResult(c, s.Engine.Do(web.Context(c), engine.Request{
		To:      accountsRef,
		By:      by,
		Command: cmd,
		Once:    once,
		Answer: func(game domain.Aggregate, _ []domain.Event) []byte {
			return web.Encode(s.linkTo(base, game.(*accounts.Game).Invite(domain.KeyOf(cmd.Code))))
		},
	}))
}
