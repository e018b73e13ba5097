package app

import (
	"context"
	"log/slog"

	"parlor/eventstore"
	"parlor/eventstore/migrate"
	"parlor/projections/stats"
	"parlor/projections/verify"
)

// MigrationOptions has a migration check its result by the rules of every game.
func MigrationOptions(log *slog.Logger) migrate.Options {
	return migrate.Options{Log: log, Catalog: Catalog, Check: checkMigrated, Derived: []string{stats.FileName}}
}

func checkMigrated(ctx context.Context, log *eventstore.Reader, progress func(events int64)) (migrate.Audit, error) {
	report, err := verify.All(ctx, log, Catalog, func(r verify.Report) { progress(r.Events) })
	if err != nil {
		return migrate.Audit{}, err
	}
	var faults []migrate.Fault
	for _, f := range report.Findings {
		faults = append(faults, migrate.Fault{
			Position: f.Position,
			Stream:   f.Stream,
			Version:  f.Version,
			Type:     f.Type,
			Problem:  f.Problem,
		})
	}
	return migrate.Audit{Faults: faults, Results: report.Unreported}, nil
}
