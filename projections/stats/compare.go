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

// Difference is the first row in which a file disagrees with a rebuild.
type Difference struct {
	Table string
	// Row gives the key, such as "day 3, hour 8".
	Row string
	// Detail says what is wrong with it.
	Detail string
}

func (d *Difference) Error() string {
	return fmt.Sprintf("%s disagrees with the log in table %s at %s: %s", FileName, d.Table, d.Row, d.Detail)
}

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

	// The rebuild could not read texts that were erased after the checkpoint, so
	// apply those erasures to both files.
	erasures := slices.DeleteFunc(schema.newTriggers(), func(t Trigger) bool { return !t.Erases })
	head, err := log.Head(ctx)
	if err != nil {
		return kept.at, err
	}
	for _, b := range []*builder{kept, fresh} {
		w, err := b.begin(ctx)
		if err != nil {
			return kept.at, err
		}
		b.apply(w, b.at.Position, head, erasures)
		if err := w.commit(); err != nil {
			return kept.at, err
		}
	}
	if _, err := fresh.db.ExecContext(ctx, "ATTACH ? AS kept", kept.path); err != nil {
		return kept.at, err
	}
	for _, t := range schema.Tables {
		if slices.ContainsFunc(schema.sources, func(s Source) bool { return slices.Contains(s.Frozen, t.Name) }) {
			continue
		}
		same, err := isSame(ctx, t, fresh.db)
		if err == nil && !same {
			err = findDifference(ctx, t, kept.db, fresh.db)
		}
		if err != nil {
			return kept.at, err
		}
	}
	return kept.at, nil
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

// cursor reads a table in order of its key, each value as a SQL literal.
type cursor struct {
	rows *sql.Rows
	// row is nil at the end.
	row []string
}

func (c *cursor) next() error {
	if !c.rows.Next() {
		c.row = nil
		return c.rows.Err()
	}
	targets := make([]any, len(c.row))
	for i := range c.row {
		targets[i] = &c.row[i]
	}
	return c.rows.Scan(targets...)
}

// isSame has SQLite compare a table with that of the attached file, which is several times faster than reading both.
func isSame(ctx context.Context, t Table, db *sql.DB) (same bool, _ error) {
	var equal []string
	for _, name := range t.ColumnNames() {
		equal = append(equal, "a."+name+" IS b."+name)
	}
	const query = `WITH matching (n) AS (SELECT count(*) FROM kept.%[1]s a CROSS JOIN main.%[1]s b ON %[2]s)
		SELECT n = (SELECT count(*) FROM main.%[1]s) AND n = (SELECT count(*) FROM kept.%[1]s) FROM matching`
	err := db.QueryRowContext(ctx, fmt.Sprintf(query, t.Name, strings.Join(equal, " AND "))).Scan(&same)
	return same, err
}

func findDifference(ctx context.Context, t Table, keptDB, freshDB *sql.DB) error {
	query := "SELECT quote(" + strings.Join(t.ColumnNames(), "), quote(") + ") FROM " + t.Name + " ORDER BY " + strings.Join(t.Key, ", ") //nolint:gosec // The names come from Tables.
	var sides [2]cursor
	for i, db := range []*sql.DB{keptDB, freshDB} {
		rows, err := db.QueryContext(ctx, query) //nolint:rowserrcheck // The cursor checks.
		if err != nil {
			return err
		}
		defer rows.Close()
		sides[i] = cursor{rows, make([]string, len(t.Columns))}
	}
	kept := &sides[0]
	fresh := &sides[1]
	for {
		if err := errors.Join(kept.next(), fresh.next()); err != nil || kept.row == nil && fresh.row == nil {
			return err
		}
		if !slices.Equal(kept.row, fresh.row) {
			return describe(t, kept.row, fresh.row)
		}
	}
}

func describe(t Table, kept, fresh []string) *Difference {
	names := t.ColumnNames()
	key := func(row []string) string {
		var parts []string
		for _, name := range t.Key {
			parts = append(parts, name+" "+row[slices.Index(names, name)])
		}
		return strings.Join(parts, ", ")
	}
	switch {
	case fresh == nil:
		return &Difference{t.Name, key(kept), "the file has this row, and a rebuild does not"}
	case kept == nil:
		return &Difference{t.Name, key(fresh), "the file lacks this row"}
	case key(kept) != key(fresh):
		return &Difference{t.Name, key(fresh), "in place of this row the file has " + key(kept)}
	}
	i := 0
	for kept[i] == fresh[i] {
		i++
	}
	return &Difference{t.Name, key(kept), fmt.Sprintf("%s is %s, and a rebuild gives %s", names[i], kept[i], fresh[i])}
}
