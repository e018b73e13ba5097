// Package live turns games into frames: the small, whole, public views that
// streams carry.
package live

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"parlor/domain"
)

// Frame is a public view, encoded once for everyone who watches it.
type Frame struct {
	domain.Mark
	// Data is one line of JSON, and is never changed.
	Data []byte
	// At is the time from which Data's remainingMs counts.
	At time.Time
}

// Encode makes the frame of a view that was taken at now for the public.
func Encode(view domain.View, now time.Time) (Frame, error) {
	data, err := json.Marshal(view)
	return Frame{Mark: view.Mark(), Data: data, At: now}, err
}

// remainingKey finds the field without decoding the frame. Users' text cannot match
// it, because a quote inside a JSON string is escaped.
var remainingKey = []byte(`"remainingMs":`)

// DataAt returns Data with the remainingMs that holds at now, so that a frame
// can be sent late, or again as a heartbeat.
func (f Frame) DataAt(now time.Time) []byte {
	age := now.Sub(f.At).Milliseconds()
	before, after, found := bytes.Cut(f.Data, remainingKey)
	if age <= 0 || !found {
		return f.Data
	}
	rest := bytes.TrimLeft(after, "0123456789")
	remaining, _ := strconv.ParseInt(string(after[:len(after)-len(rest)]), 10, 64)
	return slices.Concat(before, remainingKey, strconv.AppendInt(nil, max(0, remaining-age), 10), rest)
}
