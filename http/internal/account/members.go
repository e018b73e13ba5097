package account

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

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
	limit, err := web.Number("limit", c.QueryParam("limit"), membersPerPage)
	if err != nil {
		return memberList{}, err
	}
	if limit < 1 || limit > maxMembersPerPage {
		return memberList{}, domain.BadField("limit", "api.range", "Most", maxMembersPerPage)
	}
	after, err := base64.RawURLEncoding.DecodeString(c.QueryParam("cursor"))
	if err != nil {
		return memberList{}, domain.BadField("cursor", "api.cursorNotNext")
	}
	all, err := read(c, s, (*accounts.Game).Listings)
	if err != nil {
		return memberList{}, err
	}
	return findMembers(all, search, string(after), limit), nil
}

// findMembers returns those that a search finds, from after a sort key on.
func findMembers(all []accounts.Listing, search, after string, limit int) memberList {
	search = domain.SearchKey(search)
	list := memberList{Accounts: []accounts.Listing{}}
	bySortKey := map[string]accounts.Listing{}
	for _, account := range all {
		name := domain.SearchKey(account.Username)
		if !strings.Contains(name, search) {
			continue
		}
		list.Total++
		if sortKey := name + "\x00" + account.ID; sortKey > after {
			bySortKey[sortKey] = account
		}
	}
	sortKeys := slices.Sorted(maps.Keys(bySortKey))
	if len(sortKeys) > limit {
		sortKeys = sortKeys[:limit]
		list.Next = base64.RawURLEncoding.EncodeToString([]byte(sortKeys[limit-1]))
	}
	for _, sortKey := range sortKeys {
		list.Accounts = append(list.Accounts, bySortKey[sortKey])
	}
	return list
}

type renameRequest struct {
	Username string `json:"username" jsonschema:"required"`
	To       string `json:"to" jsonschema:"required,maxLength=32"`
}

func (s *Accounts) renameMember(c echo.Context, req renameRequest) (web.Done, error) {
	return web.Done{}, s.send(c, operator, accounts.Rename{Username: req.Username, To: req.To})
}

type memberRequest struct {
	Username string `json:"username" jsonschema:"required"`
}

// removeMember first finds the account's id, because the game knows no usernames.
// An id is never used again, so a rename in between cannot turn the removal on someone else.
func (s *Accounts) removeMember(c echo.Context, req memberRequest) (web.Done, error) {
	member, err := s.accountNamed(c, req.Username)
	if err != nil {
		return web.Done{}, err
	}
	if member == nil {
		return web.Done{}, accounts.ErrNoAccount
	}
	return web.Done{}, s.erase(c, member.ID, operator, accounts.Remove{Account: member.ID})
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
