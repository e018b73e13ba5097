package account

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
	"parlor/templates"
)

// Limits on the operator's list of members.
const (
	membersPerPage    = 25
	maxMembersPerPage = 200
	maxSearchLength   = 300
)

func (s *Accounts) memberRoutes() {
	s.Echo.GET("/api/accounts", s.forAdmin(func(c echo.Context, _ domain.Viewer) error {
		list, err := s.listMembers(c)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, list)
	}))
	s.Echo.POST("/api/accounts/rename", s.forAdmin(s.renameMember))
	s.Echo.POST("/api/accounts/remove", s.forAdmin(s.removeMember))
	s.Echo.GET(s.game.Path+"/members", s.showMembers)
}

func (s *Accounts) forAdmin(handle func(echo.Context, domain.Viewer) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		by, err := s.RequireAdmin(c)
		if err != nil {
			return err
		}
		return handle(c, by)
	}
}

// memberList is a page of the accounts that a search finds, by username.
type memberList struct {
	Accounts []accounts.Listing `json:"accounts"`
	Total    int                `json:"total"`
	Next     string             `json:"next,omitempty"`
}

func (s *Accounts) listMembers(c echo.Context) (list memberList, err error) {
	search, searchErr := domain.CleanLine("q", c.QueryParam("q"), maxSearchLength)
	limit, limitErr := web.Number("limit", c.QueryParam("limit"), membersPerPage)
	after, cursorErr := base64.RawURLEncoding.DecodeString(c.QueryParam("cursor"))
	switch {
	case searchErr != nil || limitErr != nil:
		return list, cmp.Or(searchErr, limitErr)
	case limit < 1 || limit > maxMembersPerPage:
		return list, domain.BadField("limit", "api.range", "Most", maxMembersPerPage)
	case cursorErr != nil:
		return list, domain.BadField("cursor", "api.cursorNotNext")
	}
	all, err := read(c, s, (*accounts.Game).Listings)
	if err != nil {
		return memberList{}, err
	}
	search = domain.SearchKey(search)
	var places []string
	byPlace := map[string]accounts.Listing{}
	for _, account := range all {
		key := domain.SearchKey(account.Username)
		if !strings.Contains(key, search) {
			continue
		}
		list.Total++
		if place := key + "\x00" + account.ID; place > string(after) {
			places = append(places, place)
			byPlace[place] = account
		}
	}
	slices.Sort(places)
	if len(places) > limit {
		places, list.Next = places[:limit], base64.RawURLEncoding.EncodeToString([]byte(places[limit-1]))
	}
	list.Accounts = make([]accounts.Listing, len(places))
	for i, place := range places {
		list.Accounts[i] = byPlace[place]
	}
	return list, nil
}

func (s *Accounts) renameMember(c echo.Context, by domain.Viewer) error {
	req, _, err := web.ReadJSON[struct {
		Username string `json:"username"`
		To       string `json:"to"`
	}](c)
	if err != nil {
		return err
	}
	return web.SendResult(c, engine.Result{Err: s.send(c, by, accounts.Rename{Username: req.Username, To: req.To})})
}

func (s *Accounts) removeMember(c echo.Context, by domain.Viewer) error {
	req, _, err := web.ReadJSON[struct {
		Username string `json:"username"`
	}](c)
	if err != nil {
		return err
	}
	member, err := s.accountNamed(c, req.Username)
	if err != nil {
		return err
	}
	if member == nil {
		return accounts.ErrNoAccount
	}
	if err := s.erase(c, member.ID, by, accounts.Remove{Account: member.ID}); err != nil {
		return err
	}
	return web.SendOK(c)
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

func (s *Accounts) showMembers(c echo.Context) (err error) {
	if !s.IsAdmin(c) {
		return RedirectToLogin(c, "/signin")
	}
	p := membersPage{
		Path:        s.game.Path,
		Search:      c.QueryParam("q"),
		MembersOnly: s.game.MembersOnly,
		Provider:    s.OwnProvider().Title,
	}
	p.Frame, err = s.game.Frame(c)
	if err != nil {
		return err
	}
	p.memberList, err = s.listMembers(c)
	if err != nil {
		return err
	}
	p.Invites, err = s.openInvites(c)
	if err != nil {
		return err
	}
	return s.Render(c, templates.Page{
		Title:       "Members",
		Body:        templates.Part{Name: "account-members", Data: p},
		Styles:      p.Styles,
		EnglishOnly: true,
	})
}
