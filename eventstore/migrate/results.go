package migrate

import (
	"context"
	"maps"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/room"
)

// recordResults gives each room its table, by adding its matches' results to the end of its stream.
// No match's version counts those events, so they move nothing that was copied.
func (m *migration) recordResults(ctx context.Context) error {
	if err := m.script(ctx, "BEGIN"); err != nil {
		return err
	}
	for _, stream := range slices.Sorted(maps.Keys(m.results)) {
		if m.damagedRooms[stream] {
			continue
		}
		for _, event := range m.results[stream] {
			if err := m.appendToRoom(ctx, stream, event); err != nil {
				return err
			}
		}
	}
	return m.script(ctx, "COMMIT")
}

// appendToRoom stores an event that has no texts, at the time of the room's last.
func (m *migration) appendToRoom(ctx context.Context, stream string, event domain.Event) error {
	encoded, err := m.Catalog.Encode(room.Kind.Name, event)
	if err != nil {
		return err
	}
	var version, at int64
	const last = "SELECT version, at FROM main.events WHERE stream = ? ORDER BY version DESC LIMIT 1"
	if err := m.db.QueryRowContext(ctx, last, stream).Scan(&version, &at); err != nil {
		return err
	}
	m.report.Events++
	const put = "INSERT INTO main.events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"
	return m.exec(ctx, put, newID(time.UnixMilli(at)), stream, version+1, encoded.Type, encoded.Schema, at, string(encoded.Data))
}
