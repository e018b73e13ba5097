package account

import (
	"slices"

	"parlor/domain/accounts"
	"parlor/http/internal/web"
)

// ToLogin describes what OrLogin answers a browser that has no session.
var ToLogin = web.Redirect("To the login page, for a browser that opens this address without a session")

// Routes are the accounts' API and pages.
func (s *Accounts) Routes() []web.Route {
	return slices.Concat(s.sessionRoutes(), s.ownRoutes(), s.operatorRoutes(), s.pageRoutes())
}

func (s *Accounts) sessionRoutes() []web.Route {
	return []web.Route{
		{
			Pattern: "POST /api/accounts",
			Access:  web.Anyone,
			Summary: "Signs up for " + s.game.Title + ", and logs in",
			Description: "409 if the username is taken in any letter case or Unicode form. " +
				"The very same username and password again is a repeat, and gets another token. " +
				"A members-only server needs an invitation's code as `invite`, or the admin's token: " +
				"403 without one, and 410 if it is used up or revoked. " +
				"With the cookie of a sign-in at /auth/{provider}, `password` may be left out, " +
				"which makes or logs in to that identity's account. " +
				"A sign-in with the operator's own OpenID provider needs no invitation; one with Twitch or Discord does. " +
				"503 in a rush spends no allowance, so try again.",
			Handler: sessionCommand(s, s.service.signUp),
		},
		{
			Pattern: "POST /api/login",
			Access:  web.Anyone,
			Summary: "Opens a session",
			Description: "401 for a wrong username or password, and 429 after too many of them. " +
				"Both are needed, unless both are left out and the cookie of a sign-in at /auth/{provider} stands for them.",
			Handler: sessionCommand(s, s.service.logIn),
		},
		{
			Pattern: "POST /api/logout",
			Access:  web.Anyone,
			Summary: "Ends the session of the token sent, if it has one",
			Handler: web.Read(s.logOut),
		},
		{
			Pattern: "POST /api/accounts/reset",
			Access:  web.Anyone,
			Summary: "Spends a reset link, ends all sessions and opens a new one",
			Description: "`token` is the one in the link. 410 if it is used, replaced or expired. " +
				"For ten minutes the same token and password are a repeat.",
			Handler: sessionCommand(s, s.service.resetPassword),
		},
	}
}

// ownRoutes are about the account whose session a request shows.
func (s *Accounts) ownRoutes() []web.Route {
	return []web.Route{
		{
			Pattern: "GET /api/account",
			Access:  web.Account,
			Summary: "The own account",
			Handler: web.Raw(s.OrLogin(sendAccount), web.JSON(accounts.Account{}), ToLogin),
		},
		{
			Pattern:     "POST /api/account/profile",
			Access:      web.Account,
			Summary:     "Changes answers in the profile",
			Description: "A field that is left out stays as it is. An empty string takes an answer back.",
			Guard:       s.RequireSession,
			Handler:     web.Command(s.changeProfile).Takes(web.JSONBody(accounts.Profile{})),
		},
		{
			Pattern:     "POST /api/account/password",
			Access:      web.Account,
			Summary:     "Changes the password, and ends all other sessions",
			Description: "403 if `password` is not the current one.",
			Guard:       s.RequireSession,
			Handler:     web.Command(s.changePassword),
		},
		{
			Pattern: "POST /api/account/link",
			Access:  web.Account,
			Summary: "Lets an identity log in to the own account",
			Description: "The identity is the one in the cookie of a sign-in at /auth/{provider}. " +
				"403 if the account has a password and `password` is not it. " +
				"409 without that cookie, if another account has the identity, or if this one has another at that provider.",
			Guard:   s.RequireSession,
			Handler: web.Command(s.link),
		},
		{
			Pattern: "POST /api/account/unlink",
			Access:  web.Account,
			Summary: "Erases one of the own account's identities",
			Description: "`id` is from `identities` in /api/account/data. " +
				"403 as for linking, and 409 if it is the only way into the account.",
			Guard:   s.RequireSession,
			Handler: web.Command(s.unlink),
		},
		{
			Pattern: "POST /api/account/delete",
			Access:  web.Account,
			Summary: "Erases the own account",
			Description: "403 if the account has a password and `password` is not it. " +
				"Past votes stay, under an id that no longer names anyone.",
			Guard:   s.RequireSession,
			Handler: web.Command(s.deleteAccount),
		},
	}
}

func (s *Accounts) operatorRoutes() []web.Route {
	return []web.Route{
		{
			Pattern: "GET /api/accounts",
			Access:  web.Admin,
			Summary: "Lists the members, by username",
			Query:   memberQuery{},
			Handler: web.Read(s.listMembers).Compressed(),
		},
		{
			Pattern:     "POST /api/accounts/reset-link",
			Access:      web.Admin,
			Summary:     "Makes a link that sets a new password once",
			Description: "It replaces any earlier link of that account.",
			Handler:     web.Command(s.issueReset),
		},
		{
			Pattern:     "POST /api/accounts/rename",
			Access:      web.Admin,
			Summary:     "Gives a member another username",
			Description: "404 if no account has `id` or else `username`, and 409 if another has `to`. The member stays logged in.",
			Handler:     web.Command(s.renameMember),
		},
		{
			Pattern:     "POST /api/accounts/remove",
			Access:      web.Admin,
			Summary:     "Erases a member's account",
			Description: "As if they had deleted it. 404 if no account has `id` or else `username`, which is also the answer to a repeat.",
			Handler:     web.Command(s.removeMember),
		},
		{
			Pattern: "GET /api/invites",
			Access:  web.Admin,
			Summary: "Lists the invitations that have uses left, newest first",
			Handler: web.Read(s.listInvites).Compressed(),
		},
		{
			Pattern: "POST /api/invites",
			Access:  web.Admin,
			Summary: "Makes an invitation to a members-only " + s.game.Title,
			Handler: web.KeyedCommand(s.issueInvite),
		},
		{
			Pattern:     "POST /api/invites/revoke",
			Access:      web.Admin,
			Summary:     "Ends an invitation",
			Description: "Whoever has joined with it stays.",
			Handler:     web.Command(s.revokeInvite),
		},
	}
}

func (s *Accounts) pageRoutes() []web.Route {
	path := s.game.Path
	routes := []web.Route{
		{Pattern: "GET " + path + "/login", Access: web.Anyone, Handler: web.Raw(s.showForm(blankLogin))},
		{Pattern: "POST " + path + "/login", Access: web.Anyone, Handler: web.Raw(s.answerForm(blankLogin, s.logInByForm))},
		{Pattern: "GET " + path + "/signup", Access: web.Anyone, Handler: web.Raw(s.showForm(blankSignUp))},
		{Pattern: "POST " + path + "/signup", Access: web.Anyone, Handler: web.Raw(s.answerForm(blankSignUp, s.service.signUp))},
		{Pattern: "POST " + path + "/logout", Access: web.Anyone, Handler: web.Raw(s.logOutByForm)},
		{Pattern: "GET " + s.resetPath(), Access: web.Anyone, Handler: web.Raw(s.showReset)},
		{Pattern: "POST " + s.resetPath(), Access: web.Anyone, Handler: web.Raw(s.resetFromForm)},
		// Access is left out, because a stranger is sent to sign in and not refused.
		{Pattern: "GET " + path + "/members", Handler: web.Page(s.membersPage)},
	}
	if len(s.Providers) == 0 {
		return routes
	}
	enter := s.answerForm(blankContinue, s.service.enterByIdentity)
	return append(routes,
		web.Route{Pattern: "GET " + path + "/continue", Access: web.Anyone, Handler: web.Raw(s.showContinue)},
		web.Route{Pattern: "POST " + path + "/continue", Access: web.Anyone, Handler: web.Raw(enter)},
	)
}
