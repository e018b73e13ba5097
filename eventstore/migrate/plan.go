package migrate

import (
	"context"
	"database/sql"
	"time"

	"parlor/domain/room"
)

// Every position and version in the plan is the old log's, but for made.version.
const planSchema = `
CREATE TABLE plan.streams (number INTEGER PRIMARY KEY, id TEXT UNIQUE, kind TEXT, opened_at INTEGER, ending TEXT, ended_at INTEGER, base INTEGER);
CREATE TABLE plan.aliases (alias TEXT PRIMARY KEY, stream TEXT) WITHOUT ROWID;
CREATE TABLE plan.summaries (stream TEXT PRIMARY KEY, trusted INTEGER, parked_until INTEGER) WITHOUT ROWID;

-- room is the number of the room's first match.
CREATE TABLE plan.matches (id TEXT PRIMARY KEY, number INTEGER, room INTEGER) WITHOUT ROWID;
-- The events that the translation reads, room by room.
CREATE TABLE plan.shared (room INTEGER, position INTEGER, PRIMARY KEY (room, position)) WITHOUT ROWID;

-- The new events, each at the position of the old one that it follows or replaces.
CREATE TABLE plan.made (position INTEGER, rank INTEGER, id TEXT, stream TEXT, version INTEGER, type TEXT, schema INTEGER, at INTEGER,
	data TEXT, subject TEXT, texts BLOB);
CREATE INDEX plan.made_in_order ON made (position, rank);
-- How many of a match's events have left its stream, up to a version.
CREATE TABLE plan.shifts (stream TEXT, version INTEGER, moved INTEGER, PRIMARY KEY (stream, version)) WITHOUT ROWID;
-- Texts that are erased, though the old vault may still have them.
CREATE TABLE plan.wipes (stream TEXT, subject TEXT, before INTEGER, PRIMARY KEY (stream, subject)) WITHOUT ROWID;
-- size is that of the events made while it was the latest, and lobby counts its own events before its start.
CREATE TABLE plan.children (id TEXT PRIMARY KEY, parent TEXT, parent_version INTEGER, size INTEGER, lobby INTEGER, is_latest INTEGER) WITHOUT ROWID;
-- Where the copy stops to note the new log's head.
CREATE TABLE plan.marks (position INTEGER PRIMARY KEY, head INTEGER);
`

const (
	putWipe      = "REPLACE INTO plan.wipes VALUES (?, ?, ?)"
	everySubject = "*"
	// hasTexts is the condition that a row v of an old vault is not erased.
	hasTexts = `substr(v.texts, 1, 1) > x'00' AND NOT EXISTS (SELECT 1 FROM plan.wipes w
		WHERE w.stream = v.stream AND (w.subject = v.subject OR w.subject = '` + everySubject + `') AND w.before > v.position)`
	// isReplaced is the condition that an event e is replaced, if it is a match's.
	isReplaced = "(e.type IN " + replacedTypes + " OR e.version = 1)"
)

// listMatches finds each match's room, and the events that tell of rooms.
func (m *migration) listMatches(ctx context.Context) error {
	roomID := m.perSource("(SELECT iif(json_valid(data), data ->> 'room', NULL) FROM source.events WHERE stream = s.id AND version = 1)", ", ")
	// coalesce needs two arguments, and there may be only one source.
	list := `INSERT INTO plan.matches SELECT s.id, s.number,
		(SELECT r.number FROM plan.streams r WHERE r.id = coalesce(` + roomID + `, NULL) AND r.kind = s.kind AND r.number <= s.number)
		FROM plan.streams s WHERE s.kind IN ` + matchKinds
	if err := m.script(ctx, list); err != nil {
		return err
	}
	if err := m.placeOrphans(ctx); err != nil {
		return err
	}
	const listEvents = `INSERT INTO plan.shared SELECT m.room, e.position FROM source.events e CROSS JOIN plan.matches m ON m.id = e.stream
		WHERE ` + isReplaced + " OR e.type IN " + lifecycleTypes
	return m.script(ctx, m.perSource(listEvents, ";"))
}

// placeOrphans gives a match whose first event is damaged the room of the match that named it, or its own.
func (m *migration) placeOrphans(ctx context.Context) error {
	orphans, err := column[string](ctx, m, "SELECT id FROM plan.matches WHERE room IS NULL ORDER BY number")
	if err != nil {
		return err
	}
	const place = `UPDATE plan.matches SET room = coalesce((SELECT p.room FROM old.events e CROSS JOIN plan.matches p ON p.id = e.stream
		WHERE e.type = 'RematchMade' AND instr(e.data, ?1)), number) WHERE id = ?1`
	for _, id := range orphans {
		if err := m.script(ctx, place, id); err != nil {
			return err
		}
	}
	return nil
}

// A ranking can be large, and only its event's place matters.
const selectShared = `SELECT s.room, s.position, e.id, e.stream, e.version, e.type, e.schema, e.at,
	iif(e.type = 'MatchFinished', '{}', e.data), (SELECT v.texts FROM source.vault v WHERE v.position = s.position AND ` + hasTexts + `)
	FROM plan.shared s CROSS JOIN source.events e ON e.position = s.position`

// planRooms translates one room at a time.
func (m *migration) planRooms(ctx context.Context) error {
	var total, done, current int64
	if err := m.db.QueryRowContext(ctx, "SELECT count(*) FROM plan.shared").Scan(&total); err != nil {
		return err
	}
	progress := startProgress(m.Log, "finding each room's people", total)
	var t *translation
	err := m.each(ctx, m.perSource(selectShared, " UNION ALL ")+" ORDER BY 1, 2", func(rows *sql.Rows) error {
		var e oldEvent
		var number, at int64
		var schema int
		var data, texts []byte
		if err := rows.Scan(&number, &e.position, &e.id, &e.stream, &e.version, &e.kind, &schema, &at, &data, &texts); err != nil {
			return err
		}
		e.at = time.UnixMilli(at).UTC()
		if number != current {
			if err := m.saveRoom(ctx, t); err != nil {
				return err
			}
			t = newTranslation(e.stream)
			current = number
		}
		if t.matches[e.stream] == nil {
			described, err := m.describeMatch(ctx, e.stream)
			if err != nil {
				return err
			}
			t.matches[e.stream] = described
		}
		t.take(&e, schema, data, texts)
		done++
		progress.set(done)
		return nil
	})
	if err != nil {
		return err
	}
	return m.saveRoom(ctx, t)
}

func (m *migration) describeMatch(ctx context.Context, id string) (*oldMatch, error) {
	versions := m.perSource("SELECT version FROM source.events WHERE stream = ?1", " UNION ALL ")
	query := "SELECT s.kind, s.opened_at, v.* FROM plan.streams s, (SELECT max(version) - count(*) FROM (" + versions + ")) v WHERE s.id = ?1"
	statement, err := m.prepared(ctx, query) //nolint:sqlclosecheck // close does.
	if err != nil {
		return nil, err
	}
	described := &oldMatch{id: id}
	if err := statement.QueryRowContext(context.WithoutCancel(ctx), id).Scan(&described.kind, &described.openedAt, &described.missing); err != nil {
		return nil, err
	}
	return described, nil
}

// saveRoom finishes a translation, if there is one, and enters it in the plan.
func (m *migration) saveRoom(ctx context.Context, t *translation) error {
	if t == nil {
		return nil
	}
	t.finish()
	if err := m.backdate(ctx, t.waits); err != nil {
		return err
	}
	if err := t.fold(); err != nil {
		return err
	}
	t.giveNames()
	m.report.Rooms++
	if len(t.damage) > 0 {
		m.report.Damage = append(m.report.Damage, t.damage...)
		m.damagedRooms[room.StreamID(t.id)] = true
	}
	if err := m.saveEvents(ctx, t); err != nil {
		return err
	}
	for _, match := range t.chain {
		if err := m.saveMatch(ctx, t, match); err != nil {
			return err
		}
	}
	for _, w := range t.wipes() {
		if err := m.exec(ctx, putWipe, w.stream, w.subject, w.before); err != nil {
			return err
		}
	}
	return nil
}

// backdate gives the events that a match had not seen the time of its last own event before the wait.
func (m *migration) backdate(ctx context.Context, waits []wait) error {
	for _, w := range waits {
		var position, at int64
		const query = "SELECT coalesce(max(position), 0), coalesce(at, 0) FROM old.events WHERE stream = ? AND version = ?"
		if err := m.db.QueryRowContext(ctx, query, w.stream, w.endedBy-1).Scan(&position, &at); err != nil {
			return err
		}
		for _, e := range w.unseen {
			if position > 0 && e.position > position {
				e.at = time.UnixMilli(at).UTC()
			}
		}
	}
	return nil
}

func (m *migration) saveMatch(ctx context.Context, t *translation, match *oldMatch) error {
	m.replaced += match.moved
	if match.first.Version == 1 {
		m.replaced++
	}
	const putChild = "INSERT INTO plan.children VALUES (?, ?, ?, ?, ?, ?)"
	if err := m.exec(ctx, putChild, match.id, room.StreamID(t.id), match.parentVersion, match.size, match.lobby, match == t.latest); err != nil {
		return err
	}
	for _, s := range match.shifts {
		if err := m.exec(ctx, "INSERT INTO plan.shifts VALUES (?, ?, ?)", match.id, s.version, s.moved); err != nil {
			return err
		}
	}
	return nil
}
