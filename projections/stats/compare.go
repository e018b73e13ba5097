package stats

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parlor/eventstore"
)

// Compare checks a data folder's statistics against a rebuild up to their
// checkpoint, which it returns. It changes nothing, and works beside a server.
// A disagreement is a *Difference. With os.ErrNotExist or ErrOutdated there is
// nothing to compare, and the next server makes the file anew.
func Compare(ctx context.Context, dir string, schema *Schema, log *eventstore.Reader, progress Progress) (Checkpoint, error) {
	path := filepath.Join(dir, FileName)
	if _, err := os.Stat(path); err != nil {
		return Checkpoint{}, err
	}
	scratch, err := os.MkdirTemp("", "parlor-compare-")
	if err != nil {
		return Checkpoint{}, fmt.Errorf("comparing needs a temporary folder, which TMPDIR can name: %v", err) //nolint:errorlint // It must not pass for a missing file.
	}
	defer os.RemoveAll(scratch)
	kept, err := snapshot(ctx, path, filepath.Join(scratch, "kept.db"), schema, log)
	if err != nil {
		return Checkpoint{}, fmt.Errorf("%s: %w", path, err)
	}
	defer kept.db.Close()
	fresh, err := build(ctx, filepath.Join(scratch, "fresh.db"), schema, log, forComparing, kept.at.Position, progress)
	if err != nil {
		return kept.at, err
	}
	defer fresh.db.Close()

	if err := applyLaterErasures(ctx, log, kept, fresh); err != nil {
		return kept.at, err
	}
	return kept.at, compareTables(ctx, kept, fresh)
}

// applyLaterErasures erases from both files what the log has erased since the checkpoint, which the rebuild could not read.
func applyLaterErasures(ctx context.Context, log *eventstore.Reader, kept, fresh *builder) error {
	erasures := slices.DeleteFunc(kept.schema.newTriggers(), func(t Trigger) bool { return !t.Erases })
	head, err := log.Head(ctx)
	if err != nil {
		return err
	}
	for _, b := range []*builder{kept, fresh} {
		w, err := b.begin(ctx)
		if err != nil {
			return err
		}
		b.apply(w, b.at.Position, head, erasures)
		if err := w.commit(); err != nil {
			return err
		}
	}
	return nil
}

func compareTables(ctx context.Context, kept, fresh *builder) error {
	if _, err := fresh.db.ExecContext(ctx, "ATTACH ? AS kept", kept.path); err != nil {
		return err
	}
	for _, t := range kept.schema.Tables {
		if kept.schema.isFrozen(t) {
			continue
		}
		same, err := isSame(ctx, t, fresh.db)
		if err == nil && !same {
			err = findDifference(ctx, t, kept.db, fresh.db)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Schema) isFrozen(t Table) bool {
	return slices.ContainsFunc(s.sources, func(source Source) bool { return slices.Contains(source.Frozen, t.Name) })
}

// snapshot copies a file as of one commit, so that a server is not held up.
func snapshot(ctx context.Context, from, to string, schema *Schema, log *eventstore.Reader) (*builder, error) {
	db, err := sql.Open("sqlite", eventstore.DSN(from, readOptions))
	if err != nil {
		return nil, err
	}
	_, err = db.ExecContext(ctx, "VACUUM INTO ?", to)
	if err := errors.Join(err, db.Close()); err != nil {
		return nil, err
	}
	return openBuilder(ctx, to, schema, log, forComparing)
}

// isSame has SQLite compare a table with that of the attached file, which is several times faster than reading both.
func isSame(ctx context.Context, t Table, db *sql.DB) (bool, error) {
	var equal []string
	for _, name := range t.ColumnNames() {
		equal = append(equal, "a."+name+" IS b."+name)
	}
	const query = `WITH matching (n) AS (SELECT count(*) FROM kept.%[1]s a CROSS JOIN main.%[1]s b ON %[2]s)
		SELECT n = (SELECT count(*) FROM main.%[1]s) AND n = (SELECT count(*) FROM kept.%[1]s) FROM matching`
	var same bool
	err := db.QueryRowContext(ctx, fmt.Sprintf(query, t.Name, strings.Join(equal, " AND "))).Scan(&same)
	return same, err
}
