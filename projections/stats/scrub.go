package stats

import "context"

// scrub removes the last traces of erased rows, as far as readers allow.
func (b *builder) scrub(ctx context.Context) error {
	if b.needsRewrite {
		if err := b.rewrite(ctx); err != nil {
			return err
		}
		b.needsRewrite = false
		b.needsTruncate = true
	}
	if !b.needsTruncate {
		return nil
	}
	done, err := b.truncate(ctx)
	b.needsTruncate = !done
	return err
}

// rewrite drops every page of the tables that erasures delete from. When
// SQLite moves rows between pages it can leave copies in the gaps, which
// secure_delete does not reach; a page that is freed is zeroed whole.
func (b *builder) rewrite(ctx context.Context) error {
	w, err := b.begin(ctx)
	if err != nil {
		return err
	}
	for _, s := range b.schema.sources {
		for _, table := range s.Erasable {
			w.Exec("CREATE TEMP TABLE kept AS SELECT * FROM " + table)
			w.Exec("DELETE FROM " + table)
			w.Exec("INSERT INTO " + table + " SELECT * FROM kept")
			w.Exec("DROP TABLE kept")
		}
	}
	return w.commit()
}

// truncate empties the write-ahead log, whose old pages hold erased rows. It
// reports false if a reader was in the way.
func (f *file) truncate(ctx context.Context) (bool, error) {
	var busy, pages, moved int
	err := f.db.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &moved)
	return err == nil && busy == 0, err
}
