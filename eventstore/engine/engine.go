// Package engine runs every stream on one loop. Nobody sees an event, by a reply, a
// read or a broadcast, before it is committed.
//
// # Words
//
//   - A family is a parent stream with its children (a room with its matches), or one plain
//     stream. It is what is locked, loaded and evicted. Only its latest child can be open.
//   - A plain stream has no parent. An earlier child is any but the latest. A successor is the
//     stream that a decision opens to follow its own, as a rematch does.
//   - An open family is parked while its next deadline is over an hour away, and may then leave memory.
//   - A lease keeps a family in memory for one request, and pins the earlier child that it needs.
//     A whole family is pinned when the quotas let it stay in memory while it is played.
//   - A family's owner is the address that opened it. The quotas charge its size to that owner.
//   - A cut is a position of the log up to which a family is read, so that its streams agree.
//   - A family whose game has panicked is quarantined: it refuses everything until the next start.
//   - A call is a queued request. A job decides some calls of one family, in a goroutine of its own.
//   - A family's backlog is its calls that no job has taken. A turn is the part of it that one job gets.
//   - A large job has too much to write for one commit. It is written in slices, one in each step.
//   - A step is one pass of the loop. It starts jobs, commits those that are decided in one
//     transaction, publishes and replies. A job that is slow joins a later commit.
//   - An outage lasts while the log cannot be written or read. An interruption is anything that
//     may have kept players from moving: an outage, a restart, a stall or a jump of the clock.
//
// # Parts
//
// Each is a type with its own state, in the file of its name. Start at Engine.step, in step.go.
//
//   - Queueing: the queue admits calls, and the scheduler says which family has its turn.
//   - Residency: residency says which families stay in memory, and the loader reads them in.
//   - Quotas: quotas bounds the open families and their bytes, and keeps aliases unique. Its
//     ledger has what each owner holds.
//   - Deciding: the decider runs jobs.
//   - Committing: the committer writes what jobs have decided.
//   - Watching: the watchdog notices outages and interruptions.
//
// Catalog, Fact and Fold read streams from the log, and need no engine.
package engine

import (
	"context"
	"errors"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

// Engine runs every stream. It only joins the parts that the package's comment lists.
type Engine struct {
	cfg   Config
	clock *clock

	// Any goroutine may use these.
	queue     *queue
	residency *residency
	loader    *loader
	quotas    *quotas

	// These belong to the loop, which is whoever calls Run or Step.
	scheduler *scheduler
	decider   *decider
	committer *committer
	watchdog  *watchdog
	// answered are the calls that have their result, and whose senders still wait.
	answered []*call
}

// New reads the open families that are not parked, and writes nothing. The first
// step gives them fresh timers. Drive the engine with Run or with Step, never both at once.
func New(ctx context.Context, cfg Config) (*Engine, error) {
	e := &Engine{cfg: withDefaults(cfg), clock: newClock(cfg.Now)}
	e.queue = newQueue(e.clock)
	e.residency = newResidency(e.cfg.Now)
	e.loader = newLoader(&e.cfg, e.residency)
	e.quotas = newQuotas(e.cfg.Bounds, e.cfg.MaxOpen)
	e.residency.resizeCache(e.quotas.cacheSize())
	e.scheduler = newScheduler(e.queue, e.residency)
	e.decider = newDecider(&e.cfg, e.residency, e.loader, e.quotas)
	e.committer = newCommitter(&e.cfg)
	e.watchdog = newWatchdog(&e.cfg, e.clock)
	for info, err := range cfg.Store.OpenStreams(ctx) {
		if err != nil {
			return nil, err
		}
		if err := e.adopt(ctx, info); err != nil {
			return nil, err
		}
	}
	for summary, err := range cfg.Store.EndedWithOwner(ctx) {
		if err != nil {
			return nil, err
		}
		e.quotas.setEnded(summary.Stream, summary)
	}
	return e, nil
}

// adopt takes in the family of an open stream at the start.
func (e *Engine) adopt(ctx context.Context, info eventstore.Stream) error {
	if _, err := e.cfg.Catalog.Kind(info); err != nil {
		return err
	}
	f := e.residency.retainAs(info.Family(), info.ID)
	defer e.residency.release(f)
	if err := e.loader.loadSummary(ctx, f); err != nil {
		return err
	}
	if f.summary.ParkedUntil.IsZero() {
		if err := e.loader.load(ctx, f); err != nil && !errors.Is(err, errQuarantined) {
			return err
		}
	}
	e.registerOpen(f, f.summary.ParkedUntil, reservation{})
	return nil
}

// Now is the engine's time, as precise as the log stores it.
func (e *Engine) Now() time.Time { return e.clock.now() }

// StopClock freezes the engine's time for good, while commands go on. A server
// calls it when it stops listening, so that no round runs out on players who
// can no longer reach it.
func (e *Engine) StopClock() { e.clock.stop() }

// Interrupt makes the next step begin as it would after a restart. Only
// whoever calls Step may call it.
func (e *Engine) Interrupt() { e.watchdog.interrupt() }

// Zone is where days begin and end.
func (e *Engine) Zone() *time.Location { return e.cfg.Zone }

// Log reads the events that the engine has committed.
func (e *Engine) Log() *eventstore.Reader { return e.cfg.Store.Reader }

// Waiting is how many commands are queued.
func (e *Engine) Waiting() int { return e.queue.length() }

// InMemory reports whether a family can be read without loading it.
func (e *Engine) InMemory(familyID string) bool { return e.residency.isLoaded(familyID) }

// Usage reports what counts against the bounds.
func (e *Engine) Usage() Usage {
	usage := e.quotas.usage(e.Now())
	usage.Open += e.residency.cachedSize()
	return usage
}

// The engine's own refusals.
var (
	ErrNoStream = domain.Refuse(domain.NotFound, "refusal.noSuchGame")
	// ErrAliasTaken is a drawn alias that collided. The same command draws another.
	ErrAliasTaken = domain.Refuse(domain.Unavailable, "refusal.codeTaken")

	errBusy        = domain.Refuse(domain.Unavailable, "refusal.busy")
	errStopped     = domain.Refuse(domain.Unavailable, "refusal.restarting")
	errNotSaved    = domain.Refuse(domain.Unavailable, "refusal.cannotSave")
	errTooManyOpen = domain.Refuse(domain.Unavailable, "refusal.openGamesQuota")
	errQuarantined = domain.Refuse(domain.Unavailable, "refusal.gameFaulted")
)

// The refusals of Bounds.
var (
	errRoomFull   = domain.Refuse(domain.Conflict, "refusal.roomQuota")
	errServerFull = domain.Refuse(domain.Unavailable, "refusal.seatQuota")
	errDayFull    = domain.Refuse(domain.Unavailable, "refusal.dailyQuota")
	errShareFull  = domain.Refuse(domain.Unavailable, "refusal.addressQuota")
)

var errKeyReused = domain.Refuse(domain.Conflict, "api.idempotencyKeyReused")
