package account

import (
	"crypto/rand"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
)

type inviteLink struct {
	_ struct{} `schema:"AccountInvite"`
	accounts.Invite
	URL string `json:"url" jsonschema:"required"`
}

func (s *Accounts) linkTo(base string, invite accounts.Invite) inviteLink {
	return inviteLink{Invite: invite, URL: base + s.game.Path + "/signup?invite=" + invite.Code}
}

func (s *Accounts) openInvites(c echo.Context) ([]inviteLink, error) {
	open, err := read(web.Context(c), s.Engine, (*accounts.Game).Invites)
	if err != nil {
		return nil, err
	}
	links := make([]inviteLink, len(open))
	for i, invite := range open {
		links[i] = s.linkTo(s.Base(c), invite)
	}
	return links, nil
}

type inviteList struct {
	Invites []inviteLink `json:"invites"`
}

func (s *Accounts) listInvites(c echo.Context) (inviteList, error) {
	open, err := s.openInvites(c)
	if err != nil {
		return inviteList{}, err
	}
	return inviteList{Invites: open}, nil
}

type inviteRequest struct {
	Uses *int `json:"uses" jsonschema:"minimum=0,maximum=100000" doc:"1 if left out, and 0 is unlimited"`
}

func (s *Accounts) issueInvite(c echo.Context, req inviteRequest, raw []byte) (inviteLink, error) {
	by, err := s.RequireAdmin(c)
	if err != nil {
		return inviteLink{}, err
	}
	key, err := web.IdempotencyKey(c, by, raw)
	if err != nil {
		return inviteLink{}, err
	}
	cmd := accounts.IssueInvite{Code: rand.Text(), Uses: 1}
	if req.Uses != nil {
		cmd.Uses = *req.Uses
	}
	base := s.Base(c)
	request := engine.Request{To: accountsRef, By: by, Command: cmd, IdempotencyKey: key}
	return engine.Send(web.Context(c), s.Engine, request, func(all *accounts.Game, _ []domain.Event) inviteLink {
		return s.linkTo(base, all.Invite(domain.KeyOf(cmd.Code)))
	})
}

type revokeRequest struct {
	ID string `json:"id" jsonschema:"required"`
}

func (s *Accounts) revokeInvite(c echo.Context, req revokeRequest) (web.Done, error) {
	return web.Done{}, s.service.send(web.Context(c), operator, accounts.RevokeInvite{Invite: req.ID})
}
