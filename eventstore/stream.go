package eventstore

import (
	"cmp"
	"context"
	"database/sql"
	"iter"
	"time"
)

// Stream is what the log knows of a stream without reading its events.
//
// A parent and its children are a family, which has the parent's id. A plain
// stream is neither parent nor child, and is a family of one.
type Stream struct {
	ID       string
	Kind     string
	OpenedAt time.Time
	// Ending is empty, and EndedAt zero, while the stream is open, and for a parent.
	Ending  string
	EndedAt time.Time
	// Base is the version from which the live state of a plain stream can be folded.
	Base     int64
	IsParent bool
	// Parent is empty unless the stream is a child.
	Parent string
	// ParentVersion is how many of the parent's events lie before the child's first.
	ParentVersion int64
}

// Family is the id of the stream's family.
func (s *Stream) Family() string { return cmp.Or(s.Parent, s.ID) }

const (
	streamColumns = "s.id, s.kind, s.opened_at, s.ending, s.ended_at, s.base, s.is_parent, s.parent, s.parent_version"
	selectStreams = "SELECT " + streamColumns + " FROM streams s "
)

// scan reads a row that has streamColumns, and then the others.
func (s *Stream) scan(rows *sql.Rows, others ...any) error {
	var opened, ended int64
	columns := []any{&s.ID, &s.Kind, &opened, &s.Ending, &ended, &s.Base, &s.IsParent, &s.Parent, &s.ParentVersion}
	if err := rows.Scan(append(columns, others...)...); err != nil {
		return err
	}
	s.OpenedAt = time.UnixMilli(opened).UTC()
	if s.Ending != "" {
		s.EndedAt = time.UnixMilli(ended).UTC()
	}
	return nil
}

func scanStream(rows *sql.Rows) (Stream, error) {
	var s Stream
	err := s.scan(rows)
	return s, err
}

// Stream describes one stream.
func (r *Reader) Stream(ctx context.Context, id string) (Stream, error) {
	return first(rowsOf(ctx, r, scanStream, selectStreams+"WHERE id = ?", id))
}

// Streams yields every stream, oldest first.
func (r *Reader) Streams(ctx context.Context) iter.Seq2[Stream, error] {
	return rowsOf(ctx, r, scanStream, selectStreams+"ORDER BY number")
}

const selectOpenStreams = selectStreams + "WHERE ending = '' AND NOT is_parent ORDER BY number"

// OpenStreams yields the children and plain streams that have not ended, oldest first.
func (r *Reader) OpenStreams(ctx context.Context) iter.Seq2[Stream, error] {
	return rowsOf(ctx, r, scanStream, selectOpenStreams)
}

// Family is a family's streams as of one cut of the log.
type Family struct {
	// Root is the parent, or the plain stream.
	Root Stream
	// Children are oldest first.
	Children []Stream
	// Cut is as from Reader.Cut.
	Cut int64
}

// Latest is the last of the children, or the plain stream.
func (f *Family) Latest() Stream {
	if len(f.Children) == 0 {
		return f.Root
	}
	return f.Children[len(f.Children)-1]
}

// One statement reads one snapshot, so the rows agree with the cut.
const (
	selectRoot   = "SELECT " + streamColumns + ", (" + selectCut + ") FROM streams s WHERE s.id = ?1"
	selectFamily = selectRoot + " OR s.parent = ?1 ORDER BY s.number"
	selectNewest = selectRoot + " OR s.number = (SELECT max(number) FROM streams WHERE parent = ?1)"
)

// Family describes a parent and all its children, or a plain stream.
func (r *Reader) Family(ctx context.Context, id string) (Family, error) {
	return r.family(ctx, selectFamily, id)
}

// Newest is Family with only the latest child, at the same cost for any number of them.
func (r *Reader) Newest(ctx context.Context, id string) (Family, error) {
	return r.family(ctx, selectNewest, id)
}

type familyRow struct {
	stream Stream
	cut    int64
}

func scanFamilyRow(rows *sql.Rows) (familyRow, error) {
	var row familyRow
	err := row.stream.scan(rows, &row.cut)
	return row, err
}

func (r *Reader) family(ctx context.Context, query, id string) (Family, error) {
	var family Family
	for row, err := range rowsOf(ctx, r, scanFamilyRow, query, id) {
		if err != nil {
			return Family{}, err
		}
		family.Cut = row.cut
		if row.stream.ID == id {
			family.Root = row.stream
		} else {
			family.Children = append(family.Children, row.stream)
		}
	}
	if family.Root.ID == "" {
		return Family{}, ErrNotFound
	}
	return family, nil
}
