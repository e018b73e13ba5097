package eventstore

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func withText(stream string, version int, subject, text string) Entry {
	e := entry(stream, version)
	e.Subject = subject
	e.Texts = []byte(`{"text":"` + text + `"}`)
	return e
}

// openRooms stores a room with two matches, and another with one. Ada has a text in each stream.
func openRooms(t *testing.T, dir string) *Store {
	s := open(t, dir)
	must(s.Commit(t.Context(), &Batch{
		Streams: []Stream{
			{ID: "room", IsParent: true},
			{ID: "first", Parent: "room", ParentVersion: 1, Ending: "finished"},
			{ID: "second", Parent: "room", ParentVersion: 3},
			{ID: "hall", IsParent: true},
			{ID: "other", Parent: "hall", ParentVersion: 1},
		},
		Events: []Entry{
			withText("room", 1, "ada", "ada-in-room"),
			withText("first", 1, "ada", "ada-in-first"),
			withText("room", 2, "bo", "bo-in-room"),
			withText("first", 2, "bo", "bo-in-first"),
			entry("room", 3),
			withText("second", 1, "ada", "ada-in-second"),
			entry("room", 4),
			withText("hall", 1, "ada", "ada-in-hall"),
			withText("other", 1, "ada", "ada-in-other"),
		},
	}))
	return s
}

func ids(streams []Stream) string {
	var all []string
	for _, s := range streams {
		all = append(all, s.ID)
	}
	return strings.Join(all, " ")
}

func TestFamiliesAreListed(t *testing.T) {
	ctx := t.Context()
	s := openRooms(t, t.TempDir())
	if got := ids(must(collect(s.OpenStreams(ctx)))); got != "second other" {
		t.Errorf("the open streams are %s", got)
	}
	if got := must(s.Search(ctx, Filter{Endings: []string{""}}, 9)); len(got) != 2 {
		t.Errorf("a search for open streams finds %+v", got)
	}
	if got := must(s.Family(ctx, "room")); !got.Root.IsParent || ids(got.Children) != "first second" || got.Cut != 9 {
		t.Errorf("the family is %+v", got)
	}
	if got := must(s.Newest(ctx, "room")); ids(got.Children) != "second" || got.Latest().ParentVersion != 3 {
		t.Errorf("its newest part is %+v", got)
	}
	if _, err := s.Family(ctx, "nobody"); !errors.Is(err, ErrNotFound) {
		t.Errorf("an unknown family: %v", err)
	}
	children := must(s.Search(ctx, Filter{Parent: "room"}, 9))
	if len(children) != 2 || children[0].Versions != 2 || children[1].Versions != 4 {
		t.Errorf("the children are %+v", children)
	}
}

func TestErasureReachesTheFamilyAndNoFurther(t *testing.T) {
	for name, store := range map[string]func(*testing.T, *Store, *Batch){
		"one commit": func(t *testing.T, s *Store, b *Batch) { must(s.Commit(t.Context(), b)) },
		"slices":     commitInSlices,
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			s := openRooms(t, dir)
			eraser := withText("room", 5, "ada", "ada-renamed")
			eraser.Erasure = &Erasure{Family: "room", Subjects: []string{"ada"}, Streams: []string{"first"}}
			store(t, s, &Batch{
				Streams: []Stream{{ID: "third", Parent: "room", ParentVersion: 4}},
				Events:  []Entry{withText("third", 1, "ada", "ada-in-third"), eraser, withText("third", 2, "ada", "ada-later")},
			})
			for _, text := range []string{"ada-in-room", "ada-in-first", "ada-in-second", "ada-in-third", "bo-in-first"} {
				if filesHold(dir, text) {
					t.Errorf("%s is left", text)
				}
			}
			for _, text := range []string{"bo-in-room", "ada-in-hall", "ada-in-other", "ada-renamed", "ada-later"} {
				if !filesHold(dir, text) {
					t.Errorf("%s is lost", text)
				}
			}
		})
	}
}

func TestCursorStopsAtItsCut(t *testing.T) {
	const count = 2 * cursorPage
	s := open(t, t.TempDir())
	commit(t, s, entries("a", 1, count)...)
	cursor := s.Cursor("a", 0, must(s.Cut(t.Context(), "a")))
	commit(t, s, entry("a", count+1))
	for version := range int64(count) {
		if rec := must(cursor.Peek(t.Context())); rec.Version != version+1 {
			t.Fatalf("after version %d comes %+v", version, rec)
		}
		cursor.Next()
	}
	if rec := must(cursor.Peek(t.Context())); rec != nil {
		t.Errorf("after the cut comes %+v", rec)
	}
}

// A scan or a sort would make these grow with the log.
func TestQueriesUseTheirIndexes(t *testing.T) {
	s := open(t, t.TempDir())
	scan := func(rows *sql.Rows) (step string, err error) {
		err = rows.Scan(new(int), new(int), new(int), &step)
		return step, err
	}
	small := []string{"SCAN CONSTANT ROW", "SCAN u", "SCAN s USING INDEX streams_open"}
	for _, query := range []string{selectOpenStreams, selectNewest, selectPage, eraseSubject, eraseStream, selectListings + "WHERE s.id = ?"} {
		plan := must(collect(rowsOf(t.Context(), s.Reader, scan, "EXPLAIN QUERY PLAN "+query, "a", 1, 1, 1, 1)))
		for _, step := range plan {
			if strings.Contains(step, "TEMP B-TREE") || strings.HasPrefix(step, "SCAN") && !slices.Contains(small, step) {
				t.Errorf("%s\nhas the step %q in %s", query, step, fmt.Sprint(plan))
			}
		}
	}
}
