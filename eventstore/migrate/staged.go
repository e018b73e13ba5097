package migrate

import (
	"bytes"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/gob"
	"fmt"
	"time"

	"github.com/oklog/ulid/v2"

	"parlor/eventstore"
)

// oldSlice is a part of a large batch, as format 2 staged it. Gob matches fields by name.
type oldSlice struct {
	Batch oldBatch
	// Wipe is a stream that is erased whole.
	Wipe string
}

type oldBatch struct {
	Events  []oldEntry
	Streams []struct {
		ID       string
		Kind     string
		OpenedAt time.Time
		Ending   string
		EndedAt  time.Time
		Base     int64
	}
	Aliases  map[string]string
	Receipts []struct {
		Key     []byte
		Expires time.Time
		Sealed  []byte
	}
	Summaries []struct {
		Stream      string
		Trusted     bool
		ParkedUntil time.Time
	}
}

type oldEntry struct {
	Record struct {
		Stream  string
		Version int64
		Type    string
		Schema  int
		At      time.Time
		Data    []byte
		Texts   []byte
	}
	Subject   string
	Erases    []string
	ErasesAll bool
}

const pendingSchema = `
CREATE TABLE pending.events (position INTEGER PRIMARY KEY, id TEXT, stream TEXT, version INTEGER, type TEXT, schema INTEGER, at INTEGER, data TEXT,
	UNIQUE (stream, version));
CREATE TABLE pending.vault (position INTEGER PRIMARY KEY, stream TEXT, subject TEXT, texts BLOB);
`

// readStaged takes in the old log's small tables, and on top of them a large batch that was
// binding but not finished.
func (m *migration) readStaged(ctx context.Context) error {
	const copyTables = `
		INSERT INTO plan.streams SELECT number, id, kind, opened_at, ending, ended_at, base FROM old.streams;
		INSERT INTO plan.aliases SELECT alias, stream FROM old.aliases;
		INSERT INTO main.receipts SELECT key, expires_at, sealed FROM old.receipts`
	if err := m.script(ctx, copyTables); err != nil || m.format == 1 {
		return err
	}
	if err := m.script(ctx, "INSERT INTO plan.summaries SELECT stream, trusted, parked_until FROM old.summaries"); err != nil {
		return err
	}
	var binding bool
	if err := m.db.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM old.unfinished)").Scan(&binding); err != nil || !binding {
		return err
	}
	m.Log.Info("finishing a large command that was cut short")
	m.sources = append(m.sources, "pending")
	if err := m.script(ctx, pendingSchema); err != nil {
		return err
	}
	return m.each(ctx, "SELECT slice FROM old.staged ORDER BY number", func(rows *sql.Rows) error {
		var data []byte
		if err := rows.Scan(&data); err != nil {
			return err
		}
		var slice oldSlice
		if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&slice); err != nil {
			return fmt.Errorf("it %w: a staged slice cannot be read: %w", eventstore.ErrDamaged, err)
		}
		return m.addSlice(ctx, slice)
	})
}

func (m *migration) addSlice(ctx context.Context, slice oldSlice) error {
	for _, entry := range slice.Batch.Events {
		if err := m.addPending(ctx, entry); err != nil {
			return err
		}
	}
	if slice.Wipe != "" {
		if err := m.exec(ctx, putWipe, slice.Wipe, everySubject, m.head+1); err != nil {
			return err
		}
	}
	for _, s := range slice.Batch.Streams {
		const put = `INSERT INTO plan.streams (id, kind, opened_at, ending, ended_at, base) VALUES (?, ?, ?, ?, ?, ?)
			ON CONFLICT (id) DO UPDATE SET ending = excluded.ending, ended_at = excluded.ended_at, base = excluded.base`
		if err := m.exec(ctx, put, s.ID, s.Kind, s.OpenedAt.UnixMilli(), s.Ending, max(0, s.EndedAt.UnixMilli()), s.Base); err != nil {
			return err
		}
	}
	for _, s := range slice.Batch.Summaries {
		if err := m.exec(ctx, "REPLACE INTO plan.summaries VALUES (?, ?, ?)", s.Stream, s.Trusted, max(0, s.ParkedUntil.UnixMilli())); err != nil {
			return err
		}
	}
	for alias, stream := range slice.Batch.Aliases {
		if err := m.exec(ctx, "REPLACE INTO plan.aliases VALUES (?, ?)", alias, stream); err != nil {
			return err
		}
	}
	for _, r := range slice.Batch.Receipts {
		if err := m.exec(ctx, "REPLACE INTO main.receipts VALUES (?, ?, ?)", r.Key, r.Expires.UnixMilli(), r.Sealed); err != nil {
			return err
		}
	}
	return nil
}

func (m *migration) addPending(ctx context.Context, entry oldEntry) error {
	rec := entry.Record
	m.head++
	const put = "INSERT INTO pending.events VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
	if err := m.exec(ctx, put, m.head, newID(rec.At), rec.Stream, rec.Version, rec.Type, rec.Schema, rec.At.UnixMilli(), string(rec.Data)); err != nil {
		return err
	}
	if rec.Texts != nil {
		if err := m.exec(ctx, "INSERT INTO pending.vault VALUES (?, ?, ?, ?)", m.head, rec.Stream, entry.Subject, rec.Texts); err != nil {
			return err
		}
	}
	subjects := entry.Erases
	if entry.ErasesAll {
		subjects = []string{everySubject}
	}
	for _, subject := range subjects {
		if err := m.exec(ctx, putWipe, rec.Stream, subject, m.head); err != nil {
			return err
		}
	}
	return nil
}

// newID is the id of an event that the old log does not have.
func newID(at time.Time) string {
	return ulid.MustNew(min(ulid.Timestamp(at), ulid.MaxTime()), rand.Reader).String()
}
