package migrate

import (
	"log/slog"
	"time"
)

// progressEvery is the least time between two lines on one step.
const progressEvery = 2 * time.Second

// progress logs how far one step of a migration has got.
type progress struct {
	log      *slog.Logger
	step     string
	total    int64
	loggedAt time.Time
}

func startProgress(log *slog.Logger, step string, total int64) *progress {
	p := &progress{log: log, step: step, total: max(1, total)}
	p.set(0)
	return p
}

func (p *progress) set(done int64) {
	if time.Since(p.loggedAt) < progressEvery {
		return
	}
	p.loggedAt = time.Now()
	p.log.Info("migrating", "step", p.step, "percent", 100*done/p.total)
}
