// Package analyst lets people whom the operator trusts only to read ask the
// statistics anything: by SQL, by filtered pages, or as whole files.
//
// It shares a machine with live games, so everything here has a bound. SQL runs
// in a child process of the same program: see child.go. The packages that Go
// initialises before this one are initialised there too, but main never runs.
package analyst

import (
	"context"
	"log/slog"
	"time"

	"parlor/domain"
	"parlor/projections/admission"
	"parlor/projections/stats"
)

// Limits on a query.
const (
	// MaxQueryTime is how long a query may run, from its first byte being
	// parsed to its last row.
	MaxQueryTime = 2 * time.Second
	// MaxRows is the most rows in a result or a page.
	MaxRows = 1000
	// MaxColumns is the most columns in a result.
	MaxColumns = 200
	// MaxSQLBytes is the longest text of a query.
	MaxSQLBytes = 32 << 10
	// MaxValueBytes is the largest text or blob, also on the way to a result.
	MaxValueBytes = 64 << 10
	// MaxResultBytes is the size of its values at which a result is truncated.
	MaxResultBytes = 4 << 20
	// MaxMemoryBytes is how far a query may grow its process. Sorts and
	// temporary tables count toward it, and never go to disk.
	MaxMemoryBytes = 128 << 20
	// MaxPatternBytes is the longest LIKE or GLOB pattern.
	MaxPatternBytes = 200
)

// Limits on what happens at one time.
const (
	// MaxQueries is how many queries and pages are worked on at once.
	MaxQueries = 2
	// MaxExports is how many CSV and NDJSON exports stream at once.
	MaxExports = 4
	// MaxDownloads is how many copies of the SQLite file exist at once.
	MaxDownloads = 2
	// MaxWaiting is how many more of each may wait for a place, and MaxWait is
	// for how long. It is enough for a class that presses Run together.
	MaxWaiting = 64
	MaxWait    = 3 * time.Second
)

// maxCatchUp is how long a request waits for the statistics to take in the
// log, before it is answered from what they have.
const maxCatchUp = time.Second

// Service answers analysts from one projector's file.
type Service struct {
	stats     *stats.Projector
	log       *slog.Logger
	queries   *admission.Queue
	exports   *admission.Queue
	downloads *admission.Queue
}

// NewService opens no connection, and needs no closing.
func NewService(p *stats.Projector, log *slog.Logger) *Service {
	removeCopies(p.Path())
	return &Service{
		stats:     p,
		log:       log,
		queries:   newQueue("queries", MaxQueries),
		exports:   newQueue("exports", MaxExports),
		downloads: newQueue("downloads", MaxDownloads),
	}
}

func newQueue(what string, running int) *admission.Queue {
	return admission.New(
		admission.Limits{Running: running, Waiting: MaxWaiting, Wait: MaxWait},
		domain.Refuse(domain.Unavailable, "api.analystBusy", "Number", running, "Text", what),
	)
}

// Progress says how far the statistics had got when an answer was read.
type Progress struct {
	Position int64 `json:"position" doc:"The last event of the log that the statistics reflect"`
	Lag      int64 `json:"lag" doc:"How many events the log is ahead"`
}

// Progress gives the statistics a moment to catch up, and says how far they are.
func (svc *Service) Progress(ctx context.Context) Progress {
	svc.catchUp(ctx)
	return svc.progressAt(svc.stats.Status().Position)
}

func (svc *Service) catchUp(ctx context.Context) {
	if svc.stats.Status().Lag == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, maxCatchUp)
	defer cancel()
	_ = svc.stats.Wait(ctx) // The answer's lag tells the analyst.
}

func (svc *Service) progressAt(position int64) Progress {
	now := svc.stats.Status()
	return Progress{Position: position, Lag: max(0, now.Position+now.Lag-position)}
}

// unreadable logs a failure that is not the analyst's mistake, and returns the
// refusal for it. If the cause is damage, the projector rebuilds the file.
func (svc *Service) unreadable(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	svc.stats.Suspect(cause)
	svc.log.Warn("cannot read the statistics for an analyst", "error", cause)
	return domain.Refuse(domain.Unavailable, "api.statisticsUnavailable")
}
