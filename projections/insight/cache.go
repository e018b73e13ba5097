package insight

import (
	"context"
	"database/sql"
	"sync"
	"time"

	"parlor/domain/democracy"
	"parlor/projections/stats"
)

const (
	// readLimit ends a reading that something has gone wrong with.
	readLimit = time.Minute
	// restFactor keeps a stream of profile changes from costing a large server
	// more than a tenth of a core: a result that was slow to read is served for
	// that many times as long, even if it is out of date.
	restFactor = 10
	slowRead   = 500 * time.Millisecond
)

// Cache keeps the latest readings until the statistics change, so that the
// public pages cost little however often they are asked for. What it returns
// is shared, and must not be changed.
type Cache struct {
	stats   *stats.Projector
	report  memo[int64, Report]
	history memo[int64, History]
	marks   memo[marksKey, []stats.Mark]
}

type marksKey struct {
	revision  int64
	day, mark int
}

// NewCache reads from a projector.
func NewCache(p *stats.Projector) *Cache { return &Cache{stats: p} }

// Report is ReadReport, cached.
func (c *Cache) Report(ctx context.Context) (Report, error) {
	return c.report.get(ctx, c.stats.Status().Revision, func(ctx context.Context) (report Report, err error) {
		err = c.stats.Read(ctx, func(tx *sql.Tx) error { report, err = ReadReport(ctx, tx); return err })
		return report, err
	})
}

// History is ReadHistory, cached for day 0. Any day is a few short index scans.
func (c *Cache) History(ctx context.Context, day int) (History, error) {
	read := func(ctx context.Context) (h History, err error) {
		err = c.stats.Read(ctx, func(tx *sql.Tx) error { h, err = ReadHistory(ctx, tx, day); return err })
		return h, err
	}
	if day != 0 {
		return read(ctx)
	}
	return c.history.get(ctx, c.stats.Status().Revision, read)
}

// OpenMarks is the projector's OpenMarks, cached until the next mark.
func (c *Cache) OpenMarks(ctx context.Context, today democracy.View, now time.Time, zone *time.Location) ([]stats.Mark, error) {
	key := marksKey{c.stats.Status().Revision, today.Day, now.In(zone).Hour() / stats.MarkHours}
	return c.marks.get(ctx, key, func(ctx context.Context) ([]stats.Mark, error) { return c.stats.OpenMarks(ctx, today, now) })
}

// memo holds one value. Callers wait for each other, so that it is read once.
type memo[K comparable, V any] struct {
	mu        sync.Mutex
	held      bool
	key       K
	value     V
	restUntil time.Time
}

func (m *memo[K, V]) get(ctx context.Context, key K, read func(context.Context) (V, error)) (V, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	began := time.Now()
	if m.held && (m.key == key || began.Before(m.restUntil)) {
		return m.value, nil
	}
	// Others are waiting for it, even if this caller gives up.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readLimit)
	defer cancel()
	value, err := read(ctx)
	if err == nil {
		m.held, m.key, m.value = true, key, value
		if took := time.Since(began); took > slowRead {
			m.restUntil = time.Now().Add(restFactor * took)
		}
	}
	return value, err
}
