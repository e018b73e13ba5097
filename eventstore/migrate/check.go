package migrate

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"parlor/domain"
	"parlor/eventstore"
)

// Check audits a whole log by today's rules. It tells progress how many events are done.
type Check func(ctx context.Context, log *eventstore.Reader, progress func(events int64)) (Audit, error)

// Audit is what a Check has found.
type Audit struct {
	// Faults has the first of each stream.
	Faults []Fault
	// Results are those of the finished matches, by their room's stream. The check
	// has had to fold every match, so they cost no pass of their own.
	Results map[string][]domain.Event
}

// Fault is a place where a log disagrees with itself.
type Fault struct {
	// Position is that of the event at fault, and 0 without one. A migration reports the old log's.
	Position int64
	Stream   string
	Version  int64
	Type     string
	Problem  string
}

func (f Fault) Error() string {
	if f.Position == 0 {
		return f.Problem
	}
	return fmt.Sprintf("event %d (%s, version %d of %s) disagrees: %s", f.Position, f.Type, f.Version, f.Stream, f.Problem)
}

// ErrCheck is a migration that would have made a sound log unsound.
var ErrCheck = errors.New("the migrated copy fails its check")

func failedCheck(fault Fault) error {
	return fmt.Errorf("%w: %w; go on with the earlier release of Parlor, and report this", ErrCheck, fault)
}

func (m *migration) check(ctx context.Context) error {
	if err := m.checkCount(ctx); err != nil {
		return err
	}
	log, err := eventstore.OpenFile(m.path)
	if err != nil {
		return err
	}
	defer log.Close()
	audit, err := m.Check(ctx, log, startProgress(m.Log, "checking the result", m.report.Events).set)
	if err != nil {
		return err
	}
	for _, fault := range audit.Faults {
		if err := m.judge(ctx, log, fault); err != nil {
			return err
		}
	}
	m.results = audit.Results
	return nil
}

// checkCount makes sure that no event was lost on the way, which an audit cannot see at a stream's end.
func (m *migration) checkCount(ctx context.Context) error {
	var old int64
	query := "SELECT " + m.perSource("(SELECT count(*) FROM source.events)", " + ")
	if err := m.db.QueryRowContext(ctx, query).Scan(&old); err != nil {
		return err
	}
	if old != m.head {
		m.report.Damage = append(m.report.Damage, Fault{Problem: fmt.Sprintf("%d of the log's events are missing", m.head-old)})
	}
	if want := old - m.replaced + m.made; m.report.Events != want {
		return failedCheck(Fault{Problem: fmt.Sprintf("it has %d events, and should have %d", m.report.Events, want)})
	}
	return nil
}

// judge reports a fault of the new log as damage if the old log had it too, and otherwise fails.
func (m *migration) judge(ctx context.Context, log *eventstore.Reader, fault Fault) error {
	stream, err := log.Stream(ctx, fault.Stream)
	if err != nil && !errors.Is(err, eventstore.ErrNotFound) {
		return err
	}
	old, err := m.inOldLog(ctx, log, fault)
	if err != nil {
		return err
	}
	inherited := m.damagedRooms[stream.Family()] || isInherited(stream, fault, old)
	if !inherited {
		return failedCheck(old)
	}
	m.report.Damage = append(m.report.Damage, old)
	return nil
}

// statelessTypes are the room's events whose audit depends on nothing that a translation could get wrong.
var statelessTypes = []string{"LanguageSet", "EntrySet", "LookSet"}

// isInherited judges a fault in a stream whose translation met no damage.
//
// A stream that is no part of a room is copied as it was. A game's rules have not changed, and the fold has
// shown that a match has the seats that it had, so the old rules refused the same event of its old stream.
// The translation holds a room's events to the old rules itself, so a fault there is of its own making.
func isInherited(stream eventstore.Stream, fault, old Fault) bool {
	switch {
	case stream.IsParent:
		return slices.Contains(statelessTypes, fault.Type)
	case stream.Parent != "":
		return old.Stream == stream.ID && old.Version > 1
	}
	return fault.Stream != ""
}

// inOldLog points a fault at the old event that the one at fault was made from, if there is one.
func (m *migration) inOldLog(ctx context.Context, log *eventstore.Reader, fault Fault) (Fault, error) {
	rec, err := log.At(ctx, fault.Position)
	if errors.Is(err, eventstore.ErrNotFound) {
		return fault, nil
	}
	if err != nil {
		return Fault{}, err
	}
	old := Fault{Problem: fault.Problem}
	const inFamily = `SELECT position, stream, version, type FROM source.events
		WHERE id = ?1 AND stream IN (SELECT ?2 UNION ALL SELECT id FROM main.streams WHERE parent = ?2)`
	err = m.db.QueryRowContext(ctx, m.perSource(inFamily, " UNION ALL "), rec.ID, rec.Stream).Scan(&old.Position, &old.Stream, &old.Version, &old.Type)
	if errors.Is(err, sql.ErrNoRows) {
		return Fault{Stream: fault.Stream, Problem: fmt.Sprintf("the new %s, version %d of %s, disagrees: %s", rec.Type, rec.Version, rec.Stream, fault.Problem)}, nil
	}
	if err != nil {
		return Fault{}, err
	}
	return old, nil
}
