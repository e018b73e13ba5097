// Package delivery follows the log, off the loop, and posts what it announces to
// webhooks. What is queued and what was tried is in the webhooks' own stream, so
// a restart carries on where it was.
package delivery

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"sync"
	"time"

	"parlor/domain"
	"parlor/domain/webhook"
	"parlor/eventstore/engine"
)

// lookEvery is how often the log and the queues are looked at.
const lookEvery = 250 * time.Millisecond

// Ref is the webhooks' stream.
var Ref = engine.OrNew(webhook.Kind, webhook.StreamID)

// Words is the message catalog in one language.
type Words interface {
	Say(id string, values ...any) string
	List(items []string) string
}

// Config is what a courier runs on.
type Config struct {
	Engine     *engine.Engine
	Catalog    *engine.Catalog
	Log        *slog.Logger
	Announcers []Announcer
	// IsTopic reports whether a scope is a game without matches, and not a room.
	IsTopic func(scope string) bool
	// Allow is the private ranges that may be reached, on any port and by plain HTTP.
	Allow []netip.Prefix
	Words func(language string) Words
	// MayPost reports whether the engine's state is surely current. A cluster's leader that wakes from
	// a freeze would otherwise post what its successor has delivered, or to a webhook that is gone.
	MayPost func() bool
}

// Courier queues and sends the messages of every webhook.
type Courier struct {
	Config
	Guard Guard
	// topics are the games without matches that the server offers.
	topics []string

	// following guards position, and keeps Add from coming between a look at the log and its queueing.
	following sync.Mutex
	position  int64

	// sweptAt belongs to Run.
	sweptAt time.Time

	// folding lets one history be read at a time.
	folding sync.Mutex
	// busy has the id of each webhook with a try under way.
	busy sync.Map
}

// New returns a courier that sends nothing until Run.
func New(cfg Config) *Courier { return &Courier{Config: cfg, Guard: NewGuard(cfg.Allow)} }

// Offer has a game that is not played in matches announced. Call it before Run.
func (c *Courier) Offer(topic string) { c.topics = append(c.topics, topic) }

// Run delivers until ctx ends. A try that this cuts short is made again after the next start.
func (c *Courier) Run(ctx context.Context) {
	var tries sync.WaitGroup
	defer tries.Wait()
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	failing := false
	for {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
		err := c.CatchUp(ctx)
		if err == nil {
			err = errors.Join(c.remind(ctx), c.sweep(ctx), c.dispatch(ctx, &tries))
		}
		if err != nil && !failing && ctx.Err() == nil {
			c.Log.Warn("webhooks are held up", "error", err)
		}
		failing = err != nil
	}
}

// dispatch gives each webhook with a message due a goroutine of its own, so that none waits for another.
func (c *Courier) dispatch(ctx context.Context, tries *sync.WaitGroup) error {
	if !c.MayPost() {
		return nil
	}
	now := c.Engine.Now()
	hooks, err := c.hooks(ctx, func(h *webhook.Hook) bool {
		_, busy := c.busy.Load(h.ID)
		return !busy && len(h.Waiting) > 0 && (!now.Before(h.Waiting[0].RetryAt) || !now.Before(h.Waiting[0].StaleAt))
	})
	for _, h := range hooks {
		c.busy.Store(h.ID, true)
		tries.Go(func() {
			defer c.busy.Delete(h.ID)
			report := c.try(ctx, h, h.Waiting[0].Message)
			report.ID = h.ID
			report.Key = h.Waiting[0].Key
			// While the log cannot be written, the report is repeated and the message is not.
			for ctx.Err() == nil && c.do(ctx, report) != nil {
				select {
				case <-time.After(time.Second):
				case <-ctx.Done():
				}
			}
		})
	}
	return err
}

func (c *Courier) try(ctx context.Context, h webhook.Hook, m webhook.Message) webhook.Report {
	body, err := c.compose(ctx, h, m)
	if err == nil {
		err = c.checkStanding(ctx, h.ID)
	}
	if err == nil {
		return c.post(ctx, h, m, body)
	}
	if errors.Is(err, errStale) {
		return webhook.Report{Outcome: webhook.Stale}
	}
	if ctx.Err() == nil {
		c.Log.Error("cannot compose a webhook's message", "webhook", h.ID, "error", err)
	}
	return webhook.Report{Outcome: webhook.Unreachable}
}

func (c *Courier) do(ctx context.Context, cmd domain.Command) error {
	return c.Engine.Do(ctx, engine.Request{To: Ref, Command: cmd}).Err
}

// read makes a value of the webhooks' state. It is zero until the first webhook is added.
func read[T any](ctx context.Context, c *Courier, of func(*webhook.Game) T) (T, error) {
	value, err := engine.Read(ctx, c.Engine, engine.ID(webhook.StreamID), func(g *webhook.Game, _ time.Time) (T, error) {
		return of(g), nil
	})
	if err != nil && !errors.Is(err, engine.ErrNoStream) {
		var none T
		return none, err
	}
	return value, nil
}

func (c *Courier) hooks(ctx context.Context, wanted func(*webhook.Hook) bool) ([]webhook.Hook, error) {
	return read(ctx, c, func(g *webhook.Game) []webhook.Hook { return g.Hooks(wanted) })
}

// Hooks lists a scope's webhooks with their secrets. The caller checks who asks.
func (c *Courier) Hooks(ctx context.Context, scope string) ([]webhook.Hook, error) {
	return c.hooks(ctx, func(h *webhook.Hook) bool { return h.Scope == scope })
}

// Add sends the request that adds a webhook, which hears of all that happens from here on.
func (c *Courier) Add(ctx context.Context, req engine.Request, hook webhook.Added) engine.Result {
	c.following.Lock()
	defer c.following.Unlock()
	// A webhook that a reset has ended must not pass for this one, nor take its place.
	if err := c.catchUp(ctx); err != nil {
		return engine.Result{Err: err}
	}
	head, err := c.Engine.Log().Head(ctx)
	if err != nil {
		return engine.Result{Err: err}
	}
	// Whoever is the host after that position loses the webhook at any later reset.
	if err := cmp.Or(c.checkHost(ctx, hook.Scope, req.By), c.checkKept(ctx, hook.Scope)); err != nil {
		return engine.Result{Err: err}
	}
	hook.After = head
	req.To = Ref
	req.Command = webhook.Add{Added: hook}
	return c.Engine.Do(context.WithoutCancel(ctx), req)
}
