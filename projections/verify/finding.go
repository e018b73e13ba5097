package verify

import (
	"cmp"
	"fmt"
	"math"

	"parlor/eventstore"
)

// Finding is a place where the log disagrees with itself.
type Finding struct {
	// Position is that of the event at fault, and 0 for a row that no event accounts for.
	Position int64
	// Stream is empty for an event that is missing.
	Stream string
	// Parent is set if the event is not the stream's own, but this parent's.
	Parent string
	// Version and Type are empty without an event.
	Version int64
	Type    string
	Problem string
}

func (f *Finding) Error() string {
	switch {
	case f.Position == 0:
		return f.Problem
	case f.Stream == "":
		return fmt.Sprintf("event %d %s", f.Position, f.Problem)
	case f.Parent != "":
		return fmt.Sprintf("event %d (%s, version %d of %s) disagrees with %s: %s", f.Position, f.Type, f.Version, f.Parent, f.Stream, f.Problem)
	}
	return fmt.Sprintf("event %d (%s, version %d of %s) disagrees: %s", f.Position, f.Type, f.Version, f.Stream, f.Problem)
}

func finding(rec eventstore.Record, format string, args ...any) *Finding {
	return &Finding{
		Position: rec.Position,
		Stream:   rec.Stream,
		Version:  rec.Version,
		Type:     rec.Type,
		Problem:  fmt.Sprintf(format, args...),
	}
}

func rowFinding(stream, format string, args ...any) *Finding {
	return &Finding{Stream: stream, Problem: fmt.Sprintf(format, args...)}
}

// byPosition puts the findings that have none last.
func byPosition(a, b *Finding) int {
	order := cmp.Compare(cmp.Or(a.Position, math.MaxInt64), cmp.Or(b.Position, math.MaxInt64))
	return cmp.Or(order, cmp.Compare(a.Stream, b.Stream))
}

func noEvents(listed eventstore.Stream) error {
	return rowFinding(listed.ID, "stream %s is listed, but has no events", listed.ID)
}

// guard turns a game's objection into a finding. Games trust their events, so
// a forged one can also make them panic.
func guard(rec eventstore.Record, audit func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = finding(rec, "the game cannot take it in (%v)", cause)
		}
	}()
	if err := audit(); err != nil {
		return finding(rec, "%v", err)
	}
	return nil
}
