package analyst

import (
	"context"
	"database/sql"
	"io"
	"os"
	"path/filepath"
	"strings"

	"parlor/eventstore"
	"parlor/projections/stats"
)

// copyPrefix starts the name of a download in the data folder. The system's
// folder for temporary files may be memory, or missing.
const copyPrefix = stats.FileName + ".download-"

// removeCopies deletes the downloads that a crash left, which may hold erased rows.
func removeCopies(statsPath string) {
	dir := filepath.Dir(statsPath)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), copyPrefix) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// Download is a SQLite file with all the tables as of one moment.
type Download struct {
	io.Reader
	Bytes int64
	Progress
}

// Download makes a copy of the statistics, lends it to send, and deletes it.
func (svc *Service) Download(ctx context.Context, send func(Download) error) error {
	svc.catchUp(ctx)
	if err := svc.downloads.Enter(ctx); err != nil {
		return err
	}
	defer svc.downloads.Leave()
	file, err := os.CreateTemp(filepath.Dir(svc.stats.Path()), copyPrefix)
	if err != nil {
		return svc.unreadable(ctx, err)
	}
	defer os.Remove(file.Name()) //nolint:errcheck // The next start removes it.
	defer file.Close()
	position, err := copyTables(ctx, svc.stats.Path(), file.Name(), svc.stats.Schema().Tables)
	if err != nil {
		return svc.unreadable(ctx, err)
	}
	info, err := file.Stat()
	if err != nil {
		return svc.unreadable(ctx, err)
	}
	return send(Download{Reader: file, Bytes: info.Size(), Progress: svc.progressAt(position)})
}

// copyTables copies rows and not pages, so that neither the projector's own
// tables nor the remains of erased rows come along.
func copyTables(ctx context.Context, from, to string, tables []stats.Table) (position int64, err error) {
	db, err := sql.Open("sqlite", eventstore.DSN(to, "_pragma=journal_mode(OFF)&_pragma=synchronous(OFF)&_pragma=busy_timeout(1000)"))
	if err != nil {
		return 0, err
	}
	defer db.Close()
	conn, err := db.Conn(ctx)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, "ATTACH ? AS live", eventstore.DSN(from, "mode=ro")); err != nil {
		return 0, err
	}
	script := []string{"BEGIN", "CREATE TABLE main._checkpoint AS SELECT position, event_id, version FROM live._checkpoint"}
	for _, t := range tables {
		script = append(script, t.Create(), "INSERT INTO main."+t.Name+" SELECT * FROM live."+t.Name)
	}
	if _, err := conn.ExecContext(ctx, strings.Join(append(script, "COMMIT"), ";\n")); err != nil {
		return 0, err
	}
	checkpoint, err := stats.ReadCheckpoint(ctx, conn)
	return checkpoint.Position, err
}
