// Package democracy is the pages and routes of Democracy.
package democracy

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/eventstore/engine"
	"parlor/http/internal/account"
	"parlor/http/internal/web"
	"parlor/templates"
)

const (
	basePath = "/democracy"
	apiPath  = "/api/democracy"
)

var seasonRef = engine.Alias(democracy.Alias)

// Options are the operator's choices.
type Options struct {
	// Off takes the game and its accounts off the site, and keeps their data.
	Off bool
	// MembersOnly makes joining need an invitation.
	MembersOnly bool
	Calendar    democracy.Calendar
}

type server struct {
	*web.Site
	accounts    *account.Accounts
	membersOnly bool
	ledger      ledger
	// outcomes are by season.
	outcomes *lru.Cache[int, democracy.Outcome]
}

// New makes the pages and routes of the game, and of its members' accounts.
func New(site *web.Site) web.Game {
	options := web.OptionsOf[Options](site.Config)
	s := &server{Site: site, membersOnly: options.MembersOnly}
	s.outcomes, _ = lru.New[int, democracy.Outcome](keptOutcomes) // It fails only for a size below 1.
	s.setCalendar(options.Calendar)
	game := web.Game{
		Kind:   democracy.Kind.Name,
		Icon:   "ballot",
		Rules:  templates.Part{Name: "democracy-rules"},
		Stage:  stage,
		View:   democracy.View{},
		Review: review,
		Simulated: func(c echo.Context) bool {
			view, err := s.seasonView(c, nil)
			return err == nil && view.Simulated
		},
	}
	if options.Off {
		return game // Its seasons can still be replayed.
	}
	game.Path = basePath
	game.Picture = templates.Part{Name: "democracy-picture"}
	game.AdminPath = adminPath
	game.Accounts = true
	game.MembersOnly = options.MembersOnly
	game.Links = s.links
	game.Teaser = s.teaser
	s.accounts = account.New(site, account.Game{
		Title:       "Democracy",
		Path:        basePath,
		MembersOnly: s.membersOnly,
		Frame:       s.accountFrame,
		Welcome:     s.welcome,
		Enrol:       s.onBehalf(democracy.Enrol{}),
		Leave:       s.onBehalf(democracy.Leave{}),
	})
	game.Routes = s.Routes()
	return game
}

func (s *server) links(c echo.Context) []templates.Link {
	return []templates.Link{{Path: basePath, Label: "site.democracy"}, s.accounts.Link(c)}
}

// setCalendar writes the operator's choice to the log if it has changed. On a
// full disk the server starts all the same, with the calendar that it had.
func (s *server) setCalendar(calendar democracy.Calendar) {
	ctx := context.Background()
	admin := domain.Viewer{Admin: true}
	view, err := engine.View[democracy.View](ctx, s.Engine, seasonRef, admin)
	if err == nil && view.Calendar != calendar {
		err = s.Engine.Do(ctx, engine.Request{
			To:      seasonRef,
			By:      admin,
			Command: democracy.SetCalendar{Calendar: calendar},
		}).Err
	}
	if err != nil {
		s.Log.Warn("cannot set Democracy's calendar", "error", err)
	}
}

// onBehalf sends a command for an account. It runs even if the request has
// ended, because it is the second step of two.
func (s *server) onBehalf(cmd domain.Command) func(context.Context, string) error {
	return func(ctx context.Context, account string) error {
		request := engine.Request{To: seasonRef, By: domain.Viewer{Account: account}, Command: cmd}
		return s.Engine.Do(context.WithoutCancel(ctx), request).Err
	}
}

// season is the running season as whoever asks may see it.
func (s *server) season(c echo.Context) (democracy.View, error) {
	me, err := s.accounts.Current(c)
	if err != nil {
		return democracy.View{}, err
	}
	return s.seasonView(c, me)
}

// seasonView is the running season as an account sees it, or with nil the public.
func (s *server) seasonView(c echo.Context, me *accounts.Account) (democracy.View, error) {
	var by domain.Viewer
	if me != nil {
		by.Account = me.ID
	}
	return engine.View[democracy.View](web.Context(c), s.Engine, seasonRef, by)
}
