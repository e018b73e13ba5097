package webhook

import (
	"slices"
	"time"

	"parlor/domain"
)

// The limits.
const (
	MaxPerScope = 3
	// MaxHooks bounds a server's webhooks. The operator may add more.
	MaxHooks       = 1000
	MaxWaiting     = 20
	MaxTries       = 8
	MaxURLLength   = 1000
	MaxRemindHours = 23
	// Life is the longest that a message waits.
	Life = 12 * time.Hour

	firstBackoff = 5 * time.Second
	maxBackoff   = 2 * time.Hour
)

// A scope's host is known to another stream, so whoever sends a command has checked who asks.
type (
	// Open starts the stream, unless it has started.
	Open struct{ domain.IsCommand }
	// Add sets up a webhook, under an id of its own. The same URL and format again is a repeat.
	Add struct {
		domain.IsCommand
		Added
	}
	// Remove ends one webhook of a scope.
	Remove struct {
		domain.IsCommand
		Scope string
		ID    string
	}
	// Clear ends every webhook of a scope or, with Before, those that are older than that position of the log.
	Clear struct {
		domain.IsCommand
		Scope  string
		Before int64
	}
	// Test queues a message that goes ahead of the others, and is tried once.
	Test struct {
		domain.IsCommand
		Scope string
		ID    string
	}
	// Announce queues a message for each webhook of a scope that has not had it, or for the one with ID.
	Announce struct {
		domain.IsCommand
		Scope   string
		ID      string
		Message Message
	}
	// Report says how a try ended. Wait is what the receiver asked for.
	Report struct {
		domain.IsCommand
		ID      string
		Key     string
		Outcome Outcome
		Status  int
		Wait    time.Duration
	}
)

var errNoHook = domain.Refuse(domain.NotFound, "refusal.noSuchWebhook")

// Decide implements domain.Aggregate.
func (g *Game) Decide(cmd domain.Command, env domain.Env) (domain.Decision, error) {
	switch c := cmd.(type) {
	case Open:
		if g.started {
			return domain.Decision{}, nil
		}
		return domain.Emit(&Opened{}), nil
	case Add:
		return g.add(c.Added, env)
	case Test:
		return g.test(c, env)
	case Report:
		return g.report(c, env.Now), nil
	case Remove:
		return g.remove(c), nil
	case Clear:
		return g.clearScope(c), nil
	case Announce:
		return g.announce(c, env.Now), nil
	case domain.Interrupted:
		return domain.Decision{}, nil
	}
	return domain.Decision{}, domain.ErrWrongGame
}

func (g *Game) remove(c Remove) domain.Decision {
	h := g.find(c.ID)
	if h == nil || h.Scope != c.Scope {
		return domain.Decision{}
	}
	return domain.Emit(&Removed{ID: h.ID})
}

func (g *Game) clearScope(c Clear) domain.Decision {
	var events []domain.Event
	for _, h := range g.inScope(c.Scope) {
		if c.Before == 0 || h.After < c.Before {
			events = append(events, &Removed{ID: h.ID})
		}
	}
	return domain.Emit(events...)
}

func (g *Game) announce(c Announce, now time.Time) domain.Decision {
	m := c.Message
	m.At = domain.Stamp(m.At)
	m.StaleAt = domain.Stamp(m.StaleAt)
	if !now.Before(m.StaleAt) {
		return domain.Decision{}
	}
	var events []domain.Event
	for _, h := range g.inScope(c.Scope) {
		addressed := c.ID == "" || c.ID == h.ID
		if addressed && h.takes(m) {
			events = append(events, &Queued{Hook: h.ID, Message: m})
		}
	}
	return domain.Emit(events...)
}

func (g *Game) inScope(scope string) []*Hook {
	return slices.DeleteFunc(slices.Clone(g.hooks), func(h *Hook) bool { return h.Scope != scope })
}

// Repeats reports whether adding a webhook would only repeat this one.
func (h *Hook) Repeats(e Added) bool {
	return !h.Off &&
		h.Scope == e.Scope &&
		h.URL == e.URL &&
		h.Format == e.Format &&
		h.Language == e.Language &&
		h.Names == e.Names &&
		h.RemindHours == e.RemindHours
}

func (g *Game) add(e Added, env domain.Env) (domain.Decision, error) {
	switch {
	case slices.ContainsFunc(g.hooks, func(h *Hook) bool { return h.Repeats(e) }):
		return domain.Decision{}, nil
	case e.URL == "" || len(e.URL) > MaxURLLength || len(e.Base) > MaxURLLength:
		return domain.Decision{}, domain.BadField("url", "refusal.urlLength", "Most", MaxURLLength)
	case len(g.hooks) >= MaxHooks && !env.By.Admin:
		return domain.Decision{}, domain.Refuse(domain.Conflict, "refusal.serverWebhooksFull")
	}
	if err := g.checkNew(&e); err != nil {
		return domain.Decision{}, err
	}
	e.ID = env.NewID()
	return domain.Emit(&e), nil
}

func (g *Game) checkNew(e *Added) error {
	switch {
	case !slices.Contains([]Format{Standard, Slack, Discord, Teams}, e.Format):
		return domain.BadField("format", "api.badWebhookFormat")
	case e.RemindHours < 0 || e.RemindHours > MaxRemindHours:
		return domain.BadField("remindHours", "api.remindHoursRange", "Most", MaxRemindHours)
	case len(g.inScope(e.Scope)) >= MaxPerScope:
		return domain.Refuse(domain.Conflict, "refusal.tooManyWebhooks", "Most", MaxPerScope)
	}
	return nil
}

func (g *Game) test(c Test, env domain.Env) (domain.Decision, error) {
	h := g.find(c.ID)
	now := domain.Stamp(env.Now)
	m := Message{Key: env.NewID(), Type: TestType, At: now, StaleAt: now.Add(time.Minute)}
	switch {
	case h == nil || h.Scope != c.Scope:
		return domain.Decision{}, errNoHook
	case h.Off:
		return domain.Decision{}, domain.Refuse(domain.Conflict, "refusal.webhookOff")
	case !h.takes(m):
		return domain.Decision{}, domain.Refuse(domain.Conflict, "refusal.webhookQueueFull")
	}
	return domain.Emit(&Queued{Hook: h.ID, Message: m}), nil
}

func (d Delivery) triesAgain(o Outcome) bool {
	return (o == Refused || o == Unreachable) && d.Type != TestType && d.Tries+1 < MaxTries
}

func (g *Game) report(c Report, now time.Time) domain.Decision {
	h := g.find(c.ID)
	if h == nil || h.indexOf(c.Key) < 0 {
		return domain.Decision{}
	}
	e := &Tried{Hook: c.ID, Key: c.Key, Outcome: c.Outcome, Status: c.Status}
	d := h.Waiting[h.indexOf(c.Key)]
	if d.triesAgain(c.Outcome) {
		backoff := min(firstBackoff<<(2*d.Tries), maxBackoff) // Four times as long after each try.
		wait := min(max(backoff, c.Wait), Life)
		e.RetryAt = domain.Stamp(now.Add(wait))
	}
	return domain.Emit(e)
}
