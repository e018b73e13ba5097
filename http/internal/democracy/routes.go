package democracy

import (
	"slices"

	"github.com/labstack/echo/v4"

	"parlor/domain/democracy"
	"parlor/http/internal/account"
	"parlor/http/internal/web"
)

// Routes are the game's API and pages, with those of its accounts.
func (s *server) Routes() []web.Route {
	return slices.Concat(s.apiRoutes(), s.pageRoutes(), s.accounts.Routes())
}

func (s *server) apiRoutes() []web.Route {
	topic := func(echo.Context) string { return democracy.Alias }
	return []web.Route{
		{
			Pattern:     "GET " + apiPath,
			Access:      web.Anyone,
			Summary:     "The running season",
			Description: "An account's token adds `you`.",
			Handler:     web.Read(s.season),
		},
		{
			Pattern: "GET " + apiPath + "/stream",
			Access:  web.Anyone,
			Summary: "Follows the public view, across seasons",
			Handler: s.StreamHandler(topic),
		},
		{
			Pattern: "GET " + apiPath + "/poll",
			Access:  web.Anyone,
			Summary: "The public view, for clients that cannot stream",
			Handler: s.PollHandler(topic, democracy.View{}),
		},
		{
			Pattern: "POST " + apiPath + "/vote",
			Access:  web.Account,
			Summary: "Casts today's vote",
			Description: "409 for a different second vote, for a `day` that is not open, or at a weekend under the weekdays calendar. " +
				"Send `day` to keep a late retry out of tomorrow.",
			Guard:   s.accounts.RequireSession,
			Batched: true,
			Handler: web.Command(s.vote),
		},
		{
			Pattern: "POST " + apiPath + "/spend",
			Access:  web.Account,
			Summary: "Raises the own team's score, or lowers the other's",
			Description: "409, with nothing spent, if the balance is too low or a score would fall below 0. " +
				"A spend that wins is answered with the last view of the season that it ended, " +
				"in which `lastSeason.season` equals `season`.",
			Guard:   s.accounts.RequireSession,
			Handler: web.KeyedCommand(s.spend),
		},
		{
			Pattern:     "POST " + apiPath + "/switch",
			Access:      web.Account,
			Summary:     "Moves to a team, forfeiting all points",
			Description: "Naming the own team changes nothing.",
			Guard:       s.accounts.RequireSession,
			Handler:     web.Command(s.switchTeam),
		},
		{
			Pattern:     "POST " + apiPath + "/acknowledge",
			Access:      web.Account,
			Summary:     "Says that the member has seen how a season ended",
			Description: "The pages then stop telling them of it, and of earlier ones. 409 for a season that has not ended.",
			Guard:       s.accounts.RequireSession,
			Handler:     web.Command(s.acknowledge),
		},
		{
			Pattern:     "GET " + apiPath + "/people",
			Access:      web.Account | web.Admin,
			Summary:     "Each team's members with their spending, and who called the last fight right",
			Description: "It tells nothing of the open day's votes.",
			Handler:     web.Read(s.listPeople).Compressed(),
		},
		{
			Pattern:     "POST " + apiPath + "/close-day",
			Access:      web.Admin,
			Summary:     "Closes a day early",
			Description: "A day that is closed already succeeds and changes nothing. 409 for one that has not begun.",
			Handler:     web.Command(s.closeDay),
		},
		{
			Pattern: "GET /api/account/data",
			Access:  web.Account,
			Summary: "Downloads the own account and all of its play",
			Handler: web.Raw(s.accounts.OrLogin(s.downloadAccount), web.JSON(accountData{}), account.ToLogin).Compressed(),
		},
	}
}

func (s *server) pageRoutes() []web.Route {
	data := &dataPages{server: s}
	return []web.Route{
		{Pattern: "GET " + basePath, Access: web.Anyone, Handler: s.framed("today", s.showToday)},
		{Pattern: "GET " + basePath + "/about", Access: web.Anyone, Handler: s.framed("about", s.showAbout)},
		{Pattern: "GET " + basePath + "/faq", Access: web.Anyone, Handler: s.framed("faq", s.showFAQ)},
		{Pattern: "GET " + basePath + "/data", Access: web.Anyone, Handler: s.framed("data", data.showHistory)},
		{Pattern: "GET " + basePath + "/statistics", Access: web.Anyone, Handler: s.framed("statistics", data.showStatistics)},
		{Pattern: "GET " + basePath + "/profile", Access: web.Account, Handler: s.framed("profile", forMembers(s.showProfile))},
		{Pattern: "GET " + basePath + "/history", Access: web.Account, Handler: s.framed("history", forMembers(s.showDiary))},
		// Access is left out of these three, because a stranger is sent to sign in and not refused.
		{Pattern: "GET " + adminPath, Handler: s.framed("", s.forAdmin(s.showAdmin))},
		{Pattern: "POST " + adminPath, Handler: s.framed("", s.forAdmin(s.makeResetLink))},
		{Pattern: "GET " + basePath + "/screen", Handler: s.framed("", s.forAdmin(s.showScreen))},
		// A phone that puts the game on its home screen keeps these addresses, so they do not change with the build.
		{Pattern: "GET " + basePath + "/manifest.webmanifest", Access: web.Anyone, Handler: web.Raw(sendManifest)},
		{Pattern: "GET " + iconPath, Access: web.Anyone, Handler: web.Raw(sendIcon)},
	}
}
