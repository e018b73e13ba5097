// Package webhook is the routes and the panel that set up a room's or a game's webhooks. It knows no game.
package webhook

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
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

// Area is the routes and the panel of webhooks.
type Area struct {
	*web.Site
	viewerOf  func(echo.Context) domain.Viewer
	byAddress *web.Throttle
	byAll     *web.Throttle
}

// New takes the function that says who asks about a match.
func New(site *web.Site, viewerOf func(echo.Context) domain.Viewer) *Area {
	return &Area{
		Site:      site,
		viewerOf:  viewerOf,
		byAddress: web.NewThrottle(addressBurst, addressEvery),
		byAll:     web.NewThrottle(serverBurst, serverEvery),
	}
}

// owner is someone who may set up the webhooks of a scope.
type owner struct {
	scope  string
	viewer domain.Viewer
}

// ownerKey is where a route's guard leaves the owner for its handler.
const ownerKey = "webhook.owner"

func ownerOf(c echo.Context) owner { return c.Get(ownerKey).(owner) }

// MatchRoutes are those of a room's webhooks.
func (s *Area) MatchRoutes() []web.Route {
	routes := s.routes("/api/matches/:id", matchFields{})
	for i := range routes {
		routes[i].Access = web.Host | web.Admin
		routes[i].Params = web.RoomID
		routes[i].Guard = s.identifyHost
	}
	return routes
}

// TopicRoutes are those of a game that is not played in matches.
func (s *Area) TopicRoutes(topic string) []web.Route {
	identifyAdmin := func(c echo.Context) error {
		viewer, err := s.RequireAdmin(c)
		if err != nil {
			return err
		}
		c.Set(ownerKey, owner{scope: topic, viewer: viewer})
		return nil
	}
	routes := s.routes("/api/"+topic, addBody{})
	for i := range routes {
		routes[i].Access = web.Admin
		routes[i].Guard = identifyAdmin
	}
	return routes
}

func (s *Area) routes(path string, settings any) []web.Route {
	return []web.Route{
		{
			Pattern: "GET " + path + "/webhooks",
			Summary: "Lists the webhooks, with their latest deliveries",
			Handler: web.Read(s.list),
		},
		{
			Pattern:     "POST " + path + "/webhooks",
			Summary:     "Adds a webhook",
			Description: "There can be three. Sending the same settings again returns the webhook that has them.",
			Handler:     web.KeyedCommand(s.add).Takes(web.JSONBody(settings)),
		},
		{
			Pattern: "POST " + path + "/webhooks/test",
			Summary: "Sends a test message, and waits for its one try",
			Handler: web.Command(s.test),
		},
		{
			Pattern: "POST " + path + "/webhooks/remove",
			Summary: "Removes a webhook, and erases its URL and secret",
			Handler: web.Command(s.remove),
		},
	}
}

func (s *Area) identifyHost(c echo.Context) error {
	viewer := s.viewerOf(c)
	room, err := engine.Read(web.Context(c), s.Engine, engine.Latest(c.Param("id")), func(game match.Game, _ time.Time) (string, error) {
		if _, err := game.Base().Room.AsHost(viewer); err != nil {
			return "", err
		}
		return game.Base().Room.ID(), nil
	})
	if err != nil {
		return err
	}
	c.Set(ownerKey, owner{scope: room, viewer: viewer})
	return nil
}

func (s *Area) charge(c echo.Context) error {
	if ownerOf(c).viewer.Admin {
		return nil
	}
	now := s.Engine.Now()
	allowed := s.byAddress.Charge(s.Address(c), now) && s.byAll.Charge("", now)
	if !allowed {
		return domain.SlowDown(addressEvery, "refusal.webhookRate")
	}
	return nil
}

type hookList struct {
	Webhooks []hookView `json:"webhooks"`
}

func (s *Area) list(c echo.Context) (hookList, error) {
	hooks, err := hookViews(web.Context(c), s.Webhooks, ownerOf(c).scope)
	if err != nil {
		return hookList{}, err
	}
	return hookList{Webhooks: hooks}, nil
}

// matchFields has the settings that a match's webhook may have.
type matchFields struct {
	URL    string         `json:"url" jsonschema:"required,maxLength=1000"`
	Format webhook.Format `json:"format" jsonschema:"required,enum=standard,enum=slack,enum=discord,enum=teams"`
}

type addBody struct {
	matchFields
	Language    string `json:"language" jsonschema:"default=en" doc:"The language of chat messages"`
	RemindHours *int   `json:"remindHours" jsonschema:"minimum=0,maximum=23,default=9" doc:"How long before the close to remind; 0 is never"`
	Names       bool   `json:"names" doc:"Lets the post of a day's close name members"`
}

func (s *Area) add(c echo.Context, body addBody, raw []byte) (hookView, error) {
	hook, err := s.newHook(c, body)
	if err != nil {
		return hookView{}, err
	}
	viewer := ownerOf(c).viewer
	key, err := web.IdempotencyKey(c, viewer, raw)
	if err != nil {
		return hookView{}, err
	}
	if err := s.charge(c); err != nil {
		return hookView{}, err
	}
	request, reply := engine.WithReply(engine.Request{By: viewer, IdempotencyKey: key}, func(all *webhook.Game, _ []domain.Event) hookView {
		added := all.Hooks(func(h *webhook.Hook) bool { return h.Repeats(hook) })
		return viewOf(added[0])
	})
	return reply(s.Webhooks.Add(web.Context(c), request, hook))
}

func (s *Area) newHook(c echo.Context, body addBody) (webhook.Added, error) {
	url, err := s.Webhooks.Guard.CleanURL(body.URL)
	if err != nil {
		return webhook.Added{}, err
	}
	key := make([]byte, 32)
	_, _ = rand.Read(key) // It cannot fail.
	hook := webhook.Added{
		Scope:  ownerOf(c).scope,
		URL:    url,
		Format: webhook.Format(strings.ToLower(strings.TrimSpace(string(body.Format)))),
		Base:   s.Base(c),
		Secret: "whsec_" + base64.StdEncoding.EncodeToString(key),
	}
	if !s.Listed.IsTopic(hook.Scope) {
		if body.Language != "" || body.RemindHours != nil {
			return webhook.Added{}, domain.Refuse(domain.Invalid, "api.matchWebhookOptions")
		}
		if body.Names {
			return webhook.Added{}, domain.BadField("names", "api.matchWebhookNames")
		}
		return hook, nil
	}
	hook.Names = body.Names
	language := locale.Match(cmp.Or(body.Language, locale.English.Tag))
	if !slices.Contains(locale.All(), language) {
		return webhook.Added{}, domain.BadField("language", "api.badWebhookLanguage")
	}
	hook.Language = language.Tag
	hook.RemindHours = *cmp.Or(body.RemindHours, new(usualRemindHours))
	return hook, nil
}

type idBody struct {
	ID string `json:"id" jsonschema:"required"`
}

func (s *Area) remove(c echo.Context, body idBody) (web.Done, error) {
	if body.ID == "" {
		return web.Done{}, domain.BadField("id", "refusal.empty")
	}
	cmd := webhook.Remove{Scope: ownerOf(c).scope, ID: body.ID}
	return web.DoneOf(s.Engine.Do(web.Context(c), engine.Request{To: delivery.Ref, Command: cmd}))
}

func (s *Area) test(c echo.Context, body idBody) (deliveryView, error) {
	if err := s.charge(c); err != nil {
		return deliveryView{}, err
	}
	cmd := webhook.Test{Scope: ownerOf(c).scope, ID: body.ID}
	result := s.Engine.Do(web.Context(c), engine.Request{To: delivery.Ref, Command: cmd})
	if result.Err != nil {
		return deliveryView{}, result.Err
	}
	queued := webhook.Delivery{Message: result.Events[0].(*webhook.Queued).Message}
	return s.awaitTry(web.Context(c), cmd.Scope, deliveryOf(body.ID, queued))
}

// awaitTry returns a delivery once it has been tried, or has waited as long as a try may take.
func (s *Area) awaitTry(ctx context.Context, scope string, sent deliveryView) (deliveryView, error) {
	patience, cancel := context.WithTimeout(ctx, delivery.Timeout+time.Second)
	defer cancel()
	for sent.Outcome == waiting && patience.Err() == nil {
		time.Sleep(100 * time.Millisecond)
		hooks, err := hookViews(ctx, s.Webhooks, scope)
		if err != nil {
			return deliveryView{}, err
		}
		for _, hook := range hooks {
			for _, d := range hook.Deliveries {
				if d.ID == sent.ID {
					sent = d
				}
			}
		}
	}
	return sent, nil
}
