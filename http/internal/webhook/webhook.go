// Package webhook is the routes and the panel that set up a room's or a game's webhooks. It knows no game.
package webhook

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/games"
	"parlor/domain/match"
	"parlor/domain/webhook"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
	"parlor/projections/delivery"
	"parlor/templates/locale"
)

// How many webhooks one address, and all hosts together, may add or test at once, and how soon one more.
const (
	addressBurst = 20
	addressEvery = time.Minute
	serverBurst  = 500
	serverEvery  = 5 * time.Second

	// usualRemindHours puts the reminder at three in the afternoon.
	usualRemindHours = 9
)

type server struct {
	*web.Site
	byAddress, byAll *web.Throttle
}

// owner is someone who may set up the webhooks of a scope.
type owner struct {
	scope  string
	viewer domain.Viewer
}

// Mount adds the routes for matches, whose viewer it is told, and for each other game on offer.
func Mount(site *web.Site, viewerOf func(echo.Context) domain.Viewer) {
	s := &server{site, web.NewThrottle(addressBurst, addressEvery), web.NewThrottle(serverBurst, serverEvery)}
	s.routes("/api/matches/:id", func(c echo.Context) (owner, error) {
		o := owner{viewer: viewerOf(c)}
		err := s.Engine.Read(web.Context(c), engine.Latest(c.Param("id")), func(game domain.Aggregate, _ time.Time) error {
			played, ok := game.(match.Game)
			if !ok {
				return engine.ErrNoStream
			}
			o.scope = played.Base().Room.ID()
			_, err := played.Base().Room.AsHost(o.viewer)
			return err
		})
		return o, err
	})
	for _, game := range site.Games {
		if games.IsTopic(game.Kind) && game.Path != "" {
			s.Webhooks.Offer(game.Kind)
			s.routes("/api/"+game.Kind, func(c echo.Context) (owner, error) {
				viewer, err := s.RequireAdmin(c)
				return owner{game.Kind, viewer}, err
			})
		}
	}
	site.NewWebhookPanel = s.panel
}

func (s *server) routes(path string, identify func(echo.Context) (owner, error)) {
	owned := func(handle func(echo.Context, owner) error) echo.HandlerFunc {
		return func(c echo.Context) error {
			o, err := identify(c)
			if err != nil {
				return err
			}
			return handle(c, o)
		}
	}
	s.Echo.GET(path+"/webhooks", owned(s.list))
	s.Echo.POST(path+"/webhooks", owned(s.add))
	s.Echo.POST(path+"/webhooks/test", owned(s.test))
	s.Echo.POST(path+"/webhooks/remove", owned(s.remove))
}

func (s *server) charge(c echo.Context, o owner) error {
	if now := s.Engine.Now(); o.viewer.Admin || s.byAddress.Charge(s.Address(c), now) && s.byAll.Charge("", now) {
		return nil
	}
	return domain.SlowDown(addressEvery, "too many webhooks were added or tested; try again in a minute")
}

func (s *server) list(c echo.Context, o owner) error {
	hooks, err := s.views(web.Context(c), o.scope)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, struct {
		Webhooks []hookView `json:"webhooks"`
	}{hooks})
}

type addBody struct {
	URL         string         `json:"url"`
	Format      webhook.Format `json:"format"`
	Language    string         `json:"language"`
	RemindHours *int           `json:"remindHours"`
}

func (s *server) add(c echo.Context, o owner) error {
	body, raw, err := web.ReadJSON[addBody](c)
	if err != nil {
		return err
	}
	key := make([]byte, 32)
	_, _ = rand.Read(key) // It cannot fail.
	hook := webhook.Added{
		Scope: o.scope, Format: webhook.Format(strings.ToLower(strings.TrimSpace(string(body.Format)))),
		Base: s.Base(c), Secret: "whsec_" + base64.StdEncoding.EncodeToString(key),
	}
	if hook.URL, err = s.Webhooks.Guard.CleanURL(body.URL); err != nil {
		return err
	}
	if games.IsTopic(o.scope) {
		language := locale.Match(cmp.Or(body.Language, locale.English.Tag))
		if !slices.Contains(locale.All(), language) {
			return domain.BadField("language", "must be the tag of one of this server's languages, such as en")
		}
		hook.Language, hook.RemindHours = language.Tag, *cmp.Or(body.RemindHours, new(usualRemindHours))
	} else if body.Language != "" || body.RemindHours != nil {
		return domain.Refuse(domain.Invalid, "a match's webhook speaks the match's language, and has no reminder")
	}
	req := engine.Request{By: o.viewer, Answer: func(game domain.Aggregate, _ []domain.Event) []byte {
		return web.Encode(viewOf(game.(*webhook.Game).Hooks(func(h *webhook.Hook) bool { return h.Repeats(hook) })[0]))
	}}
	if req.Once, err = web.Once(c, o.viewer, raw); err != nil {
		return err
	}
	if err := s.charge(c, o); err != nil {
		return err
	}
	return web.SendResult(c, s.Webhooks.Add(web.Context(c), req, hook))
}

type idBody struct {
	ID string `json:"id"`
}

func (s *server) remove(c echo.Context, o owner) error {
	body, _, err := web.ReadJSON[idBody](c)
	if err != nil {
		return err
	}
	if body.ID == "" {
		return domain.BadField("id", "is empty")
	}
	cmd := webhook.Remove{Scope: o.scope, ID: body.ID}
	return web.SendResult(c, s.Engine.Do(web.Context(c), engine.Request{To: delivery.Ref, Command: cmd}))
}

// test answers once its message has been tried, or has waited as long as a try may take.
func (s *server) test(c echo.Context, o owner) error {
	body, _, err := web.ReadJSON[idBody](c)
	if err == nil {
		err = s.charge(c, o)
	}
	if err != nil {
		return err
	}
	result := s.Engine.Do(web.Context(c), engine.Request{To: delivery.Ref, Command: webhook.Test{Scope: o.scope, ID: body.ID}})
	if result.Err != nil {
		return result.Err
	}
	sent := deliveryOf(body.ID, webhook.Delivery{Message: result.Events[0].(*webhook.Queued).Message})
	ctx, cancel := context.WithTimeout(web.Context(c), delivery.Timeout+time.Second)
	defer cancel()
	for sent.Outcome == waiting && ctx.Err() == nil {
		time.Sleep(100 * time.Millisecond)
		hooks, err := s.views(web.Context(c), o.scope)
		if err != nil {
			return err
		}
		for _, h := range hooks {
			if i := slices.IndexFunc(h.Deliveries, func(d deliveryView) bool { return d.ID == sent.ID }); i >= 0 {
				sent = h.Deliveries[i]
			}
		}
	}
	return c.JSON(http.StatusOK, sent)
}
