package migrate

import (
	"context"
	"slices"

	"parlor/domain"
	"parlor/domain/room"
	"parlor/eventstore"
	"parlor/eventstore/engine"
)

// saveEvents enters a room's new events in the plan. It goes backward, so that it
// leaves out each text that a later event would have wiped from the vault.
func (m *migration) saveEvents(ctx context.Context, t *translation) error {
	wipedSubjects := map[string]bool{}
	wipedStreams := map[string]bool{}
	for rank, e := range slices.Backward(t.entries) {
		if e.version == 0 {
			continue
		}
		encoded, err := t.encode(m.Catalog, e)
		if err != nil {
			return err
		}
		if wipedSubjects[encoded.Subject] || wipedStreams[encoded.Stream] {
			encoded.Texts = nil
		}
		if eraser, ok := e.event.(domain.Eraser); ok {
			erasure := eraser.Erases()
			addAll(wipedSubjects, erasure.Subjects)
			addAll(wipedStreams, erasure.Streams)
		}
		if !e.exempt {
			e.match.size += encoded.Size()
		}
		if err := m.saveEvent(ctx, e, rank+1, encoded); err != nil {
			return err
		}
	}
	return nil
}

func (t *translation) encode(catalog *engine.Catalog, e *entry) (eventstore.Entry, error) {
	kind := e.match.kind
	stream := e.match.id
	if _, ofRoom := e.event.(room.Event); ofRoom {
		kind = room.Kind.Name
		stream = room.StreamID(t.id)
	}
	encoded, err := catalog.Encode(kind, e.event)
	if err != nil {
		return eventstore.Entry{}, err
	}
	encoded.Stream = stream
	return encoded, nil
}

func (m *migration) saveEvent(ctx context.Context, e *entry, rank int, encoded eventstore.Entry) error {
	if aliased, ok := e.event.(domain.Aliased); ok {
		for _, alias := range aliased.Aliases() {
			if err := m.exec(ctx, "REPLACE INTO main.aliases VALUES (?, ?)", alias, encoded.Stream); err != nil {
				return err
			}
		}
	}
	m.made++
	const put = "INSERT INTO plan.made VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, x''))"
	return m.exec(ctx, put, e.position, rank, e.id, encoded.Stream, e.version, encoded.Type, encoded.Schema, e.at.UnixMilli(),
		string(encoded.Data), encoded.Subject, encoded.Texts)
}

func addAll(set map[string]bool, keys []string) {
	for _, key := range keys {
		set[key] = true
	}
}
