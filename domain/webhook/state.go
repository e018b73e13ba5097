package webhook

import (
	"errors"
	"slices"
	"time"

	"parlor/domain"
)

// keptDeliveries is how many finished deliveries a webhook remembers.
const keptDeliveries = 10

// Game is every webhook of a server, oldest first.
type Game struct {
	started bool
	hooks   []*Hook
	// queued is the position of the latest event that was queued for anyone.
	queued int64
}

// Hook is a webhook as it stands.
type Hook struct {
	Added
	AddedAt time.Time
	// Off says that the receiver wants no more.
	Off bool
	// Reminded is the key of the latest reminder.
	Reminded string
	// Waiting is in the order of sending, and Done is newest first.
	Waiting []Delivery
	Done    []Delivery
}

// Delivery is a message, and how its latest try ended.
type Delivery struct {
	Message
	Tries   int
	Outcome Outcome
	Status  int
	RetryAt time.Time
}

// Hooks copies the webhooks that are wanted.
func (g *Game) Hooks(wanted func(*Hook) bool) []Hook {
	var hooks []Hook
	for _, h := range g.hooks {
		if wanted(h) {
			copied := *h
			copied.Waiting = slices.Clone(h.Waiting)
			copied.Done = slices.Clone(h.Done)
			hooks = append(hooks, copied)
		}
	}
	return hooks
}

// Settled is a position up to which the log has nothing left to announce. It
// reports false if there is no webhook to announce anything to.
func (g *Game) Settled() (int64, bool) {
	if len(g.hooks) == 0 {
		return 0, false
	}
	return max(g.queued, g.hooks[0].After), true
}

func (g *Game) find(id string) *Hook {
	if i := slices.IndexFunc(g.hooks, func(h *Hook) bool { return h.ID == id }); i >= 0 {
		return g.hooks[i]
	}
	return nil
}

// indexOf is the place of a message among those that wait, or -1.
func (h *Hook) indexOf(key string) int {
	return slices.IndexFunc(h.Waiting, func(d Delivery) bool { return d.Key == key })
}

// takes reports whether a message is news to a webhook that has room for it.
func (h *Hook) takes(m Message) bool {
	isNew := m.Position > h.After || (m.Position == 0 && m.Key != h.Reminded)
	return isNew && !h.Off && len(h.Waiting) < MaxWaiting && h.indexOf(m.Key) < 0
}

// Apply implements domain.Aggregate.
func (g *Game) Apply(event domain.Event, at time.Time) {
	g.started = true
	switch e := event.(type) {
	case *Added:
		g.hooks = append(g.hooks, &Hook{Added: *e, AddedAt: domain.Stamp(at)})
	case *Removed:
		g.hooks = slices.DeleteFunc(g.hooks, func(h *Hook) bool { return h.ID == e.ID })
	case *Queued:
		h := g.find(e.Hook)
		g.queued = max(g.queued, e.Position)
		h.After = max(h.After, e.Position)
		place := len(h.Waiting)
		if e.Type == TestType {
			place = 0
		} else if e.Position == 0 {
			h.Reminded = e.Key
		}
		h.Waiting = slices.Insert(h.Waiting, place, Delivery{Message: e.Message})
	case *Tried:
		g.find(e.Hook).record(e)
	}
}

func (h *Hook) record(e *Tried) {
	i := h.indexOf(e.Key)
	d := &h.Waiting[i]
	d.Tries++
	d.Outcome = e.Outcome
	d.Status = e.Status
	d.RetryAt = e.RetryAt
	if e.RetryAt.IsZero() {
		older := h.Done[:min(len(h.Done), keptDeliveries-1)]
		h.Done = slices.Insert(older, 0, *d)
		h.Waiting = slices.Delete(h.Waiting, i, i+1)
	}
	if e.Outcome == Gone {
		h.Off = true
		h.Waiting = nil
	}
}

// Audit implements domain.Aggregate.
func (g *Game) Audit(event domain.Event, _ time.Time) error {
	switch e := event.(type) {
	case *Opened:
		if g.started {
			return errors.New("the stream opens twice")
		}
	case *Added:
		if g.find(e.ID) != nil {
			return errors.New("the webhook's id is not new")
		}
		return g.checkNew(e)
	case *Removed:
		if g.find(e.ID) == nil {
			return errNoHook
		}
	case *Queued:
		if h := g.find(e.Hook); h == nil || !h.takes(e.Message) {
			return errors.New("no webhook takes this message")
		}
	case *Tried:
		h := g.find(e.Hook)
		if h == nil || h.indexOf(e.Key) < 0 {
			return errors.New("no such message is waiting")
		}
		retried := !e.RetryAt.IsZero()
		if retried != h.Waiting[h.indexOf(e.Key)].triesAgain(e.Outcome) {
			return errors.New("whether the message is tried again does not follow from its tries")
		}
	default:
		return errors.New("the event does not belong to the webhooks' stream")
	}
	return nil
}

// Deadline implements domain.Aggregate. Whoever sends the messages keeps the time.
func (*Game) Deadline() time.Time { return time.Time{} }

// Expire implements domain.Aggregate.
func (*Game) Expire(domain.Env) domain.Decision { return domain.Decision{} }

// Ending implements domain.Aggregate. The stream never ends.
func (*Game) Ending() string { return "" }

// View implements domain.Aggregate. It shows nothing: Hooks is the way out.
func (*Game) View(domain.Viewer, time.Time) domain.View { return view{} }

type view struct{}

func (view) Mark() domain.Mark { return domain.Mark{} }
