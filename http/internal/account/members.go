package account

import (
	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/http/internal/web"
	"parlor/templates"
)

// Limits on the operator's list of members.
const (
	membersPerPage    = 25
	maxMembersPerPage = 200
	maxSearchLength   = 300
)

// operator sends the commands of routes whose access is web.Admin.
var operator = domain.Viewer{Admin: true}

type memberQuery struct {
	Search string `json:"q" jsonschema:"maxLength=300" doc:"Part of a username, whatever its case or accents"`
	Cursor string `json:"cursor" doc:"The next of the page before"`
	Limit  int    `json:"limit" jsonschema:"minimum=1,maximum=200" doc:"25 if left out"`
}

// memberList is a page of the accounts that a search finds, by username.
type memberList struct {
	_        struct{}           `schema:"AccountList"`
	Accounts []accounts.Listing `json:"accounts" jsonschema:"required"`
	Total    int                `json:"total" jsonschema:"required" doc:"How many the search finds on all pages"`
	Next     string             `json:"next,omitempty" doc:"Absent on the last page"`
}

func (s *Accounts) listMembers(c echo.Context) (memberList, error) {
	search, err := domain.CleanLine("q", c.QueryParam("q"), maxSearchLength)
	if err != nil {
		return memberList{}, err
	}
	cursor, err := web.ReadCursor(c, membersPerPage, maxMembersPerPage)
	if err != nil {
		return memberList{}, err
	}
	found, err := read(web.Context(c), s.Engine, func(all *accounts.Game) accounts.Found {
		return all.Search(search, cursor.After, cursor.Size)
	})
	if err != nil {
		return memberList{}, err
	}
	return memberList{Accounts: found.Listings, Total: found.Total, Next: web.CursorAfter(found.Last)}, nil
}

// memberRef names a member. A username can pass to someone else, and an id cannot.
type memberRef struct {
	ID       string `json:"id" doc:"From the list of accounts. It outranks username."`
	Username string `json:"username"`
}

type renameRequest struct {
	memberRef
	To string `json:"to" jsonschema:"required,maxLength=32"`
}

func (s *Accounts) renameMember(c echo.Context, req renameRequest) (web.Done, error) {
	return web.Done{}, s.service.send(web.Context(c), operator, accounts.Rename{Account: req.ID, Username: req.Username, To: req.To})
}

func (s *Accounts) removeMember(c echo.Context, req memberRef) (web.Done, error) {
	if err := s.service.remove(web.Context(c), req); err != nil {
		return web.Done{}, err
	}
	s.awaitErasure(c)
	return web.Done{}, nil
}

type membersPage struct {
	Frame
	memberList
	Path        string
	Search      string
	MembersOnly bool
	// Provider is the one whose people need no invitation, if any.
	Provider string
	Invites  []inviteLink
}

func (s *Accounts) membersPage(c echo.Context) (templates.Page, error) {
	if !s.IsAdmin(c) {
		return templates.Page{}, RedirectToLogin(c, "/signin")
	}
	frame, err := s.game.Frame(c)
	if err != nil {
		return templates.Page{}, err
	}
	members, err := s.listMembers(c)
	if err != nil {
		return templates.Page{}, err
	}
	invites, err := s.openInvites(c)
	if err != nil {
		return templates.Page{}, err
	}
	data := membersPage{
		Frame:       frame,
		memberList:  members,
		Path:        s.game.Path,
		Search:      c.QueryParam("q"),
		MembersOnly: s.game.MembersOnly,
		Provider:    s.OwnProvider().Title,
		Invites:     invites,
	}
	return templates.Page{
		Title:       "Members",
		Body:        templates.Part{Name: "account-members", Data: data},
		Styles:      frame.Styles,
		EnglishOnly: true,
	}, nil
}
