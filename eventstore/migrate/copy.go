package migrate

import (
	"context"

	"parlor/domain/room"
	"parlor/eventstore"
)

// copyStride is the most old positions that one statement copies.
const copyStride = 1 << 15

const (
	isCopied = "NOT (" + isReplaced + " AND e.stream IN (SELECT id FROM plan.children))"
	// newVersion keeps a gap that the old stream had.
	newVersion = `e.version - coalesce((SELECT moved FROM plan.shifts s
		WHERE s.stream = e.stream AND s.version < e.version ORDER BY s.version DESC LIMIT 1), 0)`
	// newData maps the positions that webhooks hold. The copy has passed those by the time it gets to them.
	newData = `CASE
		WHEN e.type = 'RoomCarried' AND json_valid(e.data) THEN json_remove(e.data, '$.number')
		WHEN e.stream = 'webhooks' AND json_valid(e.data) THEN json_replace(e.data,
			'$.after', (SELECT head FROM plan.marks WHERE position = e.data ->> 'after'),
			'$.position', (SELECT head FROM plan.marks WHERE position = e.data ->> 'position'))
		ELSE e.data END`
	listMarks = `INSERT OR IGNORE INTO plan.marks (position) SELECT coalesce(data ->> 'after', data ->> 'position') AS position FROM old.events
		WHERE stream = 'webhooks' AND CASE WHEN json_valid(data) THEN typeof(coalesce(data ->> 'after', data ->> 'position')) = 'integer' END`

	selectCopied = "SELECT e.position, 0 AS rank, e.id, e.stream, " + newVersion + " AS version, e.type, e.schema, e.at, " + newData + ` AS data
		FROM source.events e WHERE e.position > ?1 AND e.position <= ?2 AND ` + isCopied
	selectMade = "SELECT position, rank, id, stream, version, type, schema, at, data FROM plan.made WHERE position > ?1 AND position <= ?2"

	selectCopiedTexts = `SELECT v.position, 0 AS rank, n.position AS new, v.stream, v.subject, v.texts
		FROM source.vault v CROSS JOIN source.events e ON e.position = v.position
		CROSS JOIN main.events n ON n.stream = e.stream AND n.version = ` + newVersion + `
		WHERE v.position > ?1 AND v.position <= ?2 AND ` + isCopied + " AND " + hasTexts
	selectMadeTexts = `SELECT e.position, e.rank, n.position, e.stream, e.subject, e.texts
		FROM plan.made e CROSS JOIN main.events n ON n.stream = e.stream AND n.version = e.version
		WHERE e.position > ?1 AND e.position <= ?2 AND e.texts IS NOT NULL`
)

// copyEvents merges the old events that stay with the new ones, inside SQLite and without
// decoding them. Both tables are only appended to: a row that moves can leave a copy of its text behind.
func (m *migration) copyEvents(ctx context.Context) error {
	marks, err := m.marks(ctx)
	if err != nil {
		return err
	}
	const union = " UNION ALL "
	putEvents := "INSERT INTO main.events SELECT NULL, id, stream, version, type, schema, at, data FROM (" +
		m.perSource(selectCopied, union) + union + selectMade + " ORDER BY 1, 2)"
	putTexts := "INSERT INTO main.vault SELECT new, stream, subject, texts FROM (" +
		m.perSource(selectCopiedTexts, union) + union + selectMadeTexts + " ORDER BY 1, 2)"
	const putMark = "UPDATE plan.marks SET head = (SELECT coalesce(max(position), 0) FROM main.events) WHERE position = ?2"

	progress := startProgress(m.Log, "copying the events", m.head)
	done := int64(-1)
	for _, mark := range marks {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, query := range []string{putEvents, putTexts, putMark} {
			if err := m.exec(ctx, query, done, mark); err != nil {
				return err
			}
		}
		done = mark
		progress.set(done)
	}
	return m.db.QueryRowContext(ctx, "SELECT coalesce(max(position), 0) FROM main.events").Scan(&m.report.Events)
}

// marks lists the positions at which the copy stops: those that webhooks hold, one each stride, and the last.
func (m *migration) marks(ctx context.Context) ([]int64, error) {
	const addStrides = `INSERT OR IGNORE INTO plan.marks (position)
		WITH RECURSIVE strides (position) AS (SELECT ?1 UNION ALL SELECT position - ?2 FROM strides WHERE position > ?2)
		SELECT position FROM strides`
	if err := m.script(ctx, listMarks); err != nil {
		return nil, err
	}
	if err := m.script(ctx, addStrides, m.head, copyStride); err != nil {
		return nil, err
	}
	return column[int64](ctx, m, "SELECT position FROM plan.marks WHERE position >= 0 ORDER BY position")
}

const (
	// A room is listed just before its first match.
	putStreams = `INSERT INTO main.streams (id, kind, opened_at, ending, ended_at, base, is_parent, parent, parent_version)
		SELECT id, kind, opened_at, ending, ended_at, base, is_parent, parent, parent_version FROM (
			SELECT s.number, 0 AS is_parent, s.id, s.kind, s.opened_at, s.ending, s.ended_at, s.base,
				coalesce(c.parent, '') AS parent, coalesce(c.parent_version, 0) AS parent_version
			FROM plan.streams s LEFT JOIN plan.children c ON c.id = s.id
			UNION ALL
			SELECT s.number, 1, c.parent, ?1, s.opened_at, '', 0, 1, '', 0
			FROM plan.streams s CROSS JOIN plan.children c ON c.id = s.id WHERE c.parent = ?2 || s.id
			ORDER BY 1, 2 DESC)`
	// The rooms' codes are in place already.
	putAliases = `INSERT OR IGNORE INTO main.aliases SELECT alias, stream FROM plan.aliases
		WHERE alias NOT LIKE 'room:%' AND alias NOT LIKE 'code:%'`
	// A match's own events count against quotas until it starts.
	putSummaries = `INSERT INTO main.summaries
		SELECT c.parent, c.size + (SELECT coalesce(sum(octet_length(e.data) + coalesce(length(v.texts), 0) + ?1), 0)
				FROM main.events e LEFT JOIN main.vault v USING (position) WHERE e.stream = c.id AND e.version BETWEEN 2 AND c.lobby),
			coalesce(s.trusted, 0), iif(c.is_latest, coalesce(s.parked_until, 0), 0)
		FROM plan.children c LEFT JOIN plan.summaries s ON s.stream = c.id WHERE true
		ON CONFLICT (stream) DO UPDATE SET
			size = size + excluded.size, trusted = max(trusted, excluded.trusted), parked_until = max(parked_until, excluded.parked_until)`
)

func (m *migration) copyTables(ctx context.Context) error {
	if err := m.script(ctx, putStreams, room.Kind.Name, room.StreamID("")); err != nil {
		return err
	}
	if err := m.script(ctx, putAliases); err != nil {
		return err
	}
	var empty eventstore.Record
	return m.script(ctx, putSummaries, empty.Size())
}
