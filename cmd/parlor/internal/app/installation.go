package app

import (
	"path/filepath"
	"time"

	"parlor/eventstore"
	"parlor/http/config"
)

// installation describes the server for the operator's desk.
func (a *App) installation() config.Installation {
	if a.node != nil {
		return a.node.installation()
	}
	found := config.Installation{
		Version: a.Options.Version,
		Disk:    config.Disk{LogBytes: eventstore.SizeOf(filepath.Join(a.Options.Data, eventstore.FileName))},
		Backup:  config.Backup{Scheduled: a.Options.Backups.Dir != "", Failing: a.backupFailing.Load()},
	}
	if free, known := eventstore.FreeSpace(a.Options.Data); known {
		found.Disk.FreeBytes = &free
	}
	if latest := a.latestBackup.Load(); latest > 0 {
		found.Backup.Latest = time.Unix(latest, 0).UTC()
	}
	if a.Cluster != nil {
		found.Cluster = a.Cluster.Describe()
	}
	return found
}
