package eventstore

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// guests is a batch that opens a stream with so many named events.
func guests(stream string, count int) *Batch {
	at := time.UnixMilli(1)
	b := &Batch{Streams: []Stream{{ID: stream, Kind: "party", OpenedAt: at, Base: 1}}, Aliases: map[string]string{"code:" + stream: stream}}
	for i := range count {
		b.Events = append(b.Events, Entry{Subject: fmt.Sprint(i), Record: Record{
			Stream: stream, Version: int64(i + 1), Type: "Came", Schema: 1, At: at, Data: []byte("{}"), Texts: fmt.Appendf(nil, `{"name":"%s-guest-%d"}`, stream, i),
		}})
	}
	return b
}

func countEvents(t *testing.T, r *Reader, stream string) (n int) {
	t.Helper()
	for _, err := range r.Events(t.Context(), stream, 1) {
		n += must(1, err)
	}
	return n
}

func filesHold(dir, text string) bool {
	for _, file := range must(filepath.Glob(filepath.Join(dir, FileName+"*"))) {
		if bytes.Contains(must(os.ReadFile(file)), []byte(text)) {
			return true
		}
	}
	return false
}

func TestLargeBatchIsWholeOrAbsentAfterEachTransaction(t *testing.T) {
	t.Parallel()
	const count = stageSlices*SliceEvents + 1 // two transactions to stage, and an erasure in slices
	ctx := t.Context()
	dir := t.TempDir()
	s := must(Open(dir))
	defer s.Close()
	large := must(s.Split(ctx, guests("big", count)))
	for step, whole := 0, false; !whole; step++ {
		whole = must(s.Advance(ctx, large))
		must(s.Commit(ctx, guests(fmt.Sprint("small", step), 1)))
		_, unlisted := s.Stream(ctx, "big")
		if seen := countEvents(t, s.Reader, "big"); whole != (seen > 0) || whole && seen != count || whole != (unlisted == nil) {
			t.Fatalf("after step %d readers see %d events, and the stream: %v", step, seen, unlisted)
		}
		if head, stray := must(s.Head(ctx)), must(s.FirstStray(ctx)); !whole && head > 1 || stray != 0 {
			t.Fatalf("after step %d the head is %d, and event %d has no stream", step, head, stray)
		}
		if cut := must(s.Cut(ctx, "small0")); cut != s.head {
			t.Fatalf("after step %d another family's cut is %d, not %d", step, cut, s.head)
		}
		if cut := must(s.Cut(ctx, "big")); !whole && cut > 1 {
			t.Fatalf("after step %d the cut is %d", step, cut)
		}
		if step != 0 && step != 4 {
			continue
		}
		// The files as they stand are what a kill leaves.
		killed := t.TempDir()
		copied := t.TempDir()
		must(0, os.CopyFS(killed, os.DirFS(dir)))
		must(Backup(ctx, dir, copied))
		for _, left := range []string{killed, copied} {
			again := must(Open(left))
			must(0, again.Tidy(ctx, time.Time{}))
			if seen, want := countEvents(t, again.Reader, "big"), min(step, 1)*count; seen != want || filesHold(left, "big-guest") != (want > 0) {
				t.Errorf("a start after step %d has %d events, want %d, or texts without them", step, seen, want)
			}
			must(0, again.Close())
		}
	}
	erasure := entry("big", count+1)
	erasure.Erasure = &Erasure{Family: "big", Streams: []string{"big"}}
	if cost := must(s.ErasureCost(ctx, []Entry{erasure})); cost <= SliceEvents {
		t.Errorf("the erasure costs %d", cost)
	}
	commitInSlices(t, s, &Batch{Events: []Entry{erasure}})
	if filesHold(dir, "big-guest") || !filesHold(dir, "small0-guest") || must(s.FirstGap(ctx)) != 0 {
		t.Error("the erasure left a text, took another stream's, or the log has a gap")
	}
}

func commitInSlices(t *testing.T, s *Store, b *Batch) {
	large := must(s.Split(t.Context(), b))
	for whole := false; !whole; {
		whole = must(s.Advance(t.Context(), large))
	}
}

func TestReadOnlyFolder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := must(Open(dir))
	must(s.Commit(t.Context(), guests("party", 3)))
	must(0, errors.Join(s.Close(), os.Chmod(dir, 0o500)))
	defer os.Chmod(dir, 0o700) //nolint:errcheck // Removing the folder would report it.
	if os.WriteFile(filepath.Join(dir, "probe"), nil, 0o600) == nil {
		t.Skip("this user may write to any folder")
	}
	r := must(OpenReader(dir))
	defer r.Close()
	if copied := must(Backup(t.Context(), dir, t.TempDir())); countEvents(t, r, "party") != 3 || copied != 3 || !r.Frozen() {
		t.Errorf("the backup has %d events", copied)
	}
}
