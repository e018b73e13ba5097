package eventstore

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// mirror applies each transaction to another store.
type mirror struct {
	t      *testing.T
	to     *Store
	number int64
	refuse error
	last   error
}

func (m *mirror) Replicate(change []byte) (Mark, error) {
	if m.refuse != nil {
		return Mark{}, m.refuse
	}
	m.number++
	mark := Mark{Number: m.number, Key: []byte{byte(m.number)}}
	return mark, m.to.Apply(m.t.Context(), change, mark)
}

func (m *mirror) Finished(err error) { m.last = err }

// mirrored returns a store whose transactions reach a clone of it.
func mirrored(t *testing.T) (*Store, *mirror) {
	t.Helper()
	dir := t.TempDir()
	leader := must(OpenReplica(dir))
	t.Cleanup(func() { _ = leader.Close() })
	commit(t, leader, entry("old", 1))
	check(t, leader.Found(t.Context(), Mark{History: "ours", Key: []byte{0}}))
	clone := filepath.Join(t.TempDir(), "clone")
	check(t, os.WriteFile(clone, nil, 0o600))
	check(t, Clone(t.Context(), dir, clone))
	empty := must(OpenReplica(t.TempDir()))
	check(t, empty.PrepareToReplace(t.Context(), clone))
	follower := must(empty.Replace(t.Context(), clone))
	t.Cleanup(func() { _ = follower.Close() })
	m := &mirror{t: t, to: follower}
	leader.SetReplicator(m)
	return leader, m
}

// dump has every row of every table.
func dump(t *testing.T, s *Store) string {
	t.Helper()
	var text string
	tables := must(s.db.Query("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name"))
	defer tables.Close()
	for tables.Next() {
		var name string
		check(t, tables.Scan(&name))
		text += dumpTable(t, s, name)
	}
	check(t, tables.Err())
	return text
}

func dumpTable(t *testing.T, s *Store, name string) string {
	t.Helper()
	text := name + "\n"
	rows := must(s.db.Query("SELECT * FROM " + name)) //nolint:gosec // The name is from the schema.
	defer rows.Close()
	values := make([]any, len(must(rows.Columns())))
	targets := make([]any, len(values))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		check(t, rows.Scan(targets...))
		text += fmt.Sprintf("%#v\n", values)
	}
	check(t, rows.Err())
	return text
}

func TestEveryKindOfWriteReachesAReplica(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	leader, m := mirrored(t)
	requireSame := func(after string) {
		t.Helper()
		if dump(t, leader) != dump(t, m.to) {
			t.Fatalf("the logs differ after %s", after)
		}
	}
	batch := guests("small", 70)
	batch.Receipts = []Receipt{{Key: []byte("key"), Expires: noon, Sealed: []byte{}}}
	batch.Summaries = []Summary{{Stream: "small", Size: 7, Trusted: true, Owner: leader.OwnerOf("192.0.2.1"), OwnerExpires: noon}}
	must(leader.Commit(ctx, batch))
	requireSame("a commit")

	check(t, leader.Tidy(ctx, noon.Add(time.Hour)))
	requireSame("tidying")

	large := must(leader.Split(ctx, guests("large", SliceEvents+1)))
	for whole := false; !whole; {
		whole = must(leader.Advance(ctx, large))
		requireSame("a slice")
	}

	must(leader.Advance(ctx, must(leader.Split(ctx, guests("dropped", stageSlices*SliceEvents+1)))))
	check(t, leader.Probe(ctx))
	requireSame("settling")

	erasure := entry("small", 71)
	erasure.Erasure = &Erasure{Family: "small", Streams: []string{"small"}}
	check(t, m.to.Scrub(ctx))
	must(leader.Commit(ctx, guests("later", 1)))
	commit(t, leader, erasure)
	requireSame("an erasure")
	check(t, m.to.Scrub(ctx))
	if filesHold(filepath.Dir(m.to.path), "small-guest-") {
		t.Error("the replica's files still have an erased text")
	}
}

func TestATransactionThatIsNotReplicatedIsRolledBack(t *testing.T) {
	t.Parallel()
	leader, m := mirrored(t)
	before := dump(t, leader)
	m.refuse = errors.New("no quorum")
	_, err := leader.Commit(t.Context(), guests("party", 1))
	if !errors.Is(err, m.refuse) || !errors.Is(m.last, m.refuse) || dump(t, leader) != before {
		t.Errorf("the commit returned %v, and ended with %v", err, m.last)
	}
}

func TestABackupAndALogServedAloneAreNoReplicas(t *testing.T) {
	t.Parallel()
	leader, _ := mirrored(t)
	dir := filepath.Dir(leader.path)
	backup := t.TempDir()
	must(Backup(t.Context(), dir, backup))
	copied := must(OpenReader(backup))
	defer copied.Close()
	check(t, leader.Close())
	for _, log := range []*Reader{copied, open(t, dir).Reader} {
		if mark := must(log.Mark(t.Context())); mark.History != "" {
			t.Errorf("%s has the mark %v", log.path, mark)
		}
	}
}
