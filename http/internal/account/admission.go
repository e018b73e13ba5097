package account

import (
	"net/url"
	"slices"
	"strings"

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

// inviteCode takes a code in any letter case, or the whole link.
func inviteCode(typed string) string {
	typed = strings.TrimSpace(typed)
	if link, err := url.Parse(typed); err == nil && link.Query().Has("invite") {
		typed = link.Query().Get("invite")
	}
	code, _, _ := strings.Cut(typed, "?") // Some mailers add their own parameters with a second question mark.
	return strings.ToUpper(code)
}

type signUpRequest struct {
	Username string `json:"username" jsonschema:"required,maxLength=32"`
	Password string `json:"password" jsonschema:"minLength=8,maxLength=256"`
	Invite   string `json:"invite"`
}

func (r signUpRequest) login() loginRequest {
	return loginRequest{Username: r.Username, Password: r.Password}
}
