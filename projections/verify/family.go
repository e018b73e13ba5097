package verify

import (
	"context"
	"errors"
	"slices"

	"parlor/eventstore"
)

// checkFamily checks the family of a stream, as of one cut of the log.
func (c *checker) checkFamily(ctx context.Context, member eventstore.Stream) error {
	listed, err := c.log.Family(ctx, member.Family())
	if errors.Is(err, eventstore.ErrNotFound) {
		return c.checkParent(ctx, member)
	}
	if err != nil {
		return err
	}
	c.report.Streams++
	root := c.newStream(listed.Root, listed.Cut)
	if !listed.Root.IsParent {
		return root.checkPlain(ctx, listed.Cut)
	}
	kind, err := c.catalog.ParentKind(listed.Root)
	if err != nil {
		return rowFinding(listed.Root.ID, "%v", err)
	}
	if len(listed.Children) == 0 {
		return rowFinding(listed.Root.ID, "stream %s is listed as a parent, but has no child", listed.Root.ID)
	}
	root.state = kind.New(listed.Root.ID)
	f := &family{checker: c, parent: root, cut: listed.Cut, unopened: listed.Children}
	return f.check(ctx)
}

// family is a parent and its children, which are audited in one pass, in the order of the log.
// A finding in a child ends only that child's audit.
type family struct {
	*checker
	parent *stream
	cut    int64
	// unopened are the children after next, oldest first.
	unopened []eventstore.Stream
	// next is the child that opens next. It has no state yet.
	next *stream
	// live are the latest child, and the earlier ones that have events still to come.
	live []*stream
	// latest is nil before the first child, and when the latest has had a finding.
	latest *stream
}

func (f *family) check(ctx context.Context) error {
	if err := f.prepareNext(ctx); err != nil {
		return err
	}
	for {
		s, rec, err := f.earliest(ctx)
		if err != nil {
			return err
		}
		switch s {
		case nil:
			return f.finish(ctx)
		case f.parent:
			err = f.stepParent(*rec)
		case f.next:
			err = f.openNext(ctx, *rec)
		default:
			err = f.stepChild(ctx, s, *rec)
		}
		if err != nil {
			return err
		}
	}
}

// earliest returns the next event of the family with its stream, or no stream at the end.
func (f *family) earliest(ctx context.Context) (*stream, *eventstore.Record, error) {
	var from *stream
	var first *eventstore.Record
	const usual = 4 // So many streams need no allocation.
	streams := append(make([]*stream, 0, usual), f.parent, f.next)
	for _, s := range append(streams, f.live...) {
		if s == nil {
			continue
		}
		rec, err := s.cursor.Peek(ctx)
		if err != nil {
			return nil, nil, err
		}
		if rec != nil && (first == nil || rec.Position < first.Position) {
			from = s
			first = rec
		}
	}
	return from, first, nil
}

// prepareNext makes the first unopened child that has events the next.
func (f *family) prepareNext(ctx context.Context) error {
	f.next = nil
	for len(f.unopened) > 0 {
		s := f.newStream(f.unopened[0], f.cut)
		f.unopened = f.unopened[1:]
		rec, err := s.cursor.Peek(ctx)
		if err != nil {
			return err
		}
		if rec != nil {
			f.next = s
			return nil
		}
		if err := f.drop(s, noEvents(s.listed)); err != nil {
			return err
		}
	}
	return nil
}

// openNext makes the next child the latest, just before its first event.
func (f *family) openNext(ctx context.Context, first eventstore.Record) error {
	s := f.next
	if err := f.prepareNext(ctx); err != nil {
		return err
	}
	if err := f.supersede(ctx, s); err != nil {
		return err
	}
	kind, err := f.catalog.Kind(s.listed)
	if err != nil {
		return f.drop(s, finding(first, "%v", err))
	}
	if kind.Parent.Name != f.parent.listed.Kind {
		return f.drop(s, finding(first, "the table of streams gives it a parent of another kind"))
	}
	err = guard(first, func() error {
		s.setGame(kind.NewChild(f.parent.state, s.listed.ID))
		return nil
	})
	if err != nil {
		return f.drop(s, err)
	}
	s.row.ParentVersion = f.parent.last.Version
	f.live = append(f.live, s)
	f.latest = s
	return nil
}

// supersede checks that the latest child makes way for the next.
func (f *family) supersede(ctx context.Context, next *stream) error {
	s := f.latest
	if s == nil {
		return nil
	}
	f.latest = nil
	if s.row.Ending == "" {
		return f.drop(s, finding(s.last, "no event ends its stream before %s opens", next.listed.ID))
	}
	// A finding may be the successor's, so this stream's audit goes on.
	if err := f.note(s.checkSuccessor(ctx, next.listed)); err != nil {
		return err
	}
	return f.dropIfDone(ctx, s)
}

func (f *family) stepChild(ctx context.Context, s *stream, rec eventstore.Record) error {
	if err := s.step(rec); err != nil {
		return f.drop(s, err)
	}
	// A report of this event is the parent's next, and the child must see that too.
	if s == f.latest || len(s.unreported()) > 0 {
		return nil
	}
	return f.dropIfDone(ctx, s)
}

func (f *family) stepParent(rec eventstore.Record) error {
	event, err := f.parent.read(rec)
	if err != nil {
		return err
	}
	if err := f.parent.audit(event, rec); err != nil {
		return err
	}
	if err := f.eachLive(func(s *stream) error { return s.audit(event, rec) }); err != nil {
		return err
	}
	if err := f.parent.applyOwn(event, rec); err != nil {
		return err
	}
	return f.eachLive(func(s *stream) error { return s.apply(event, rec, s == f.latest) })
}

// eachLive goes backward, so that a child can be dropped on the way.
func (f *family) eachLive(check func(*stream) error) error {
	for _, s := range slices.Backward(f.live) {
		if problem := check(s); problem != nil {
			if err := f.drop(s, s.blame(problem)); err != nil {
				return err
			}
		}
	}
	return nil
}

// dropIfDone frees an earlier child after its last event, since a family may have thousands.
func (f *family) dropIfDone(ctx context.Context, s *stream) error {
	rec, err := s.cursor.Peek(ctx)
	if err != nil || rec != nil {
		return err
	}
	return f.drop(s, s.compareTables(ctx, f.cut))
}

// drop ends a child's audit. The problem is nil, a finding to keep, or an error to return.
func (f *family) drop(s *stream, problem error) error {
	f.live = slices.DeleteFunc(f.live, func(other *stream) bool { return other == s })
	if f.latest == s {
		f.latest = nil
	}
	if problem == nil {
		f.noteUnreported(s)
	}
	f.report.Streams++
	return f.note(problem)
}

func (f *family) noteUnreported(s *stream) {
	if events := s.unreported(); len(events) > 0 {
		parent := f.parent.listed.ID
		f.report.Unreported[parent] = append(f.report.Unreported[parent], events...)
	}
}

func (f *family) finish(ctx context.Context) error {
	for len(f.live) > 0 && f.live[0] != f.latest {
		s := f.live[0]
		if err := f.drop(s, s.compareTables(ctx, f.cut)); err != nil {
			return err
		}
	}
	if s := f.latest; s != nil {
		problem := s.compareTables(ctx, f.cut)
		if problem == nil && s.successor() != "" {
			problem = s.noSuccessor()
		}
		if err := f.drop(s, problem); err != nil {
			return err
		}
	}
	return f.parent.compareTables(ctx, f.cut)
}

// checkParent finds a child that no family's audit would reach.
func (c *checker) checkParent(ctx context.Context, child eventstore.Stream) error {
	parent, err := c.log.Stream(ctx, child.Parent)
	if err != nil && !errors.Is(err, eventstore.ErrNotFound) {
		return err
	}
	if !parent.IsParent || parent.Parent != "" {
		return rowFinding(child.ID, "stream %s is listed as a child of %s, which is no parent", child.ID, child.Parent)
	}
	return nil
}
