package matchtest

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"parlor/domain"
	"parlor/domain/room"
)

// Record is an event as the log and the vault hold it.
type Record struct {
	Stream  string
	Type    string
	Data    string
	At      time.Time
	Subject string
	// Texts are nil once they are wiped.
	Texts map[string]string
}

// NewRecord returns an event's stored form.
func NewRecord(stream string, event domain.Event, at time.Time) Record {
	record := Record{Stream: stream, Type: event.EventType(), Data: Encode(event), At: at}
	vaulted, ok := event.(domain.Vaulted)
	if !ok {
		return record
	}
	subject, fields := vaulted.Vault()
	record.Subject = subject
	record.Texts = map[string]string{}
	for name, text := range fields {
		record.Texts[name] = *text
	}
	return record
}

// Encode returns a value as JSON.
func Encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// Decode returns the event that reading a record gives.
func (d *Driver[G]) Decode(record Record) domain.Event {
	d.t.Helper()
	blanks := d.kind.Events
	if record.Stream == room.StreamID(FirstMatch) {
		blanks = room.Kind.Events
	}
	i := slices.IndexFunc(blanks, func(blank func() domain.Event) bool { return blank().EventType() == record.Type })
	if i < 0 {
		d.t.Fatalf("stream %s cannot hold %s", record.Stream, record.Type)
	}
	event := blanks[i]()
	if err := json.Unmarshal([]byte(record.Data), event); err != nil {
		d.t.Fatal(err)
	}
	if vaulted, ok := event.(domain.Vaulted); ok {
		_, fields := vaulted.Vault()
		for name, text := range fields {
			*text = record.Texts[name]
		}
	}
	return event
}

// Stores reports whether a text is anywhere in the log or the vault.
func (d *Driver[G]) Stores(text string) bool {
	for _, record := range d.Log {
		if strings.Contains(record.Data, text) {
			return true
		}
		for _, kept := range record.Texts {
			if strings.Contains(kept, text) {
				return true
			}
		}
	}
	return false
}
