package engine

import (
	"context"
	"errors"

	"parlor/domain"
	"parlor/eventstore"
)

// lease keeps what a Ref leads to in memory, until endLease.
type lease struct {
	family *family
	// child is the id of the child that is meant, or "" for whichever is the latest.
	child string
	// pinned is that child, if it had to be looked for among the earlier ones.
	pinned *stream
}

// acquire loads what a Ref leads to, if need be. It runs off the loop. For the latest child
// of a loaded family it does not wait for the lock, or a move would arrive late.
func (l *loader) acquire(ctx context.Context, ref Ref) (lease, error) {
	id, err := l.resolve(ctx, ref)
	if err != nil {
		return lease{}, err
	}
	f, err := l.retainFamilyOf(ctx, id, ref.kind)
	if err != nil {
		return lease{}, err
	}
	leased := lease{family: f}
	if !ref.latest && id != f.id {
		leased.child = id
	}
	if err := l.ensureLoaded(ctx, f); err != nil {
		l.residency.release(f)
		return lease{}, err
	}
	if leased.child == "" || f.isLatest(id) {
		return leased, nil
	}
	leased.pinned, err = l.pinChild(ctx, f, id)
	if err != nil {
		l.residency.release(f)
		return lease{}, err
	}
	return leased, nil
}

func (l *loader) endLease(leased lease) {
	if leased.pinned != nil {
		leased.pinned.touch(l.now())
		leased.pinned.pins.Add(-1)
	}
	l.residency.release(leased.family)
}

func (l *loader) resolve(ctx context.Context, ref Ref) (string, error) {
	if ref.alias == "" {
		return ref.id, nil
	}
	id, err := l.store.Resolve(ctx, ref.alias)
	if errors.Is(err, eventstore.ErrNotFound) {
		return "", ErrNoStream
	}
	return id, err
}

// retainFamilyOf retains the family of any stream. Given the name of a kind, the stream may be new.
func (l *loader) retainFamilyOf(ctx context.Context, id, kindName string) (*family, error) {
	if f := l.residency.retainKnown(id); f != nil {
		return f, nil
	}
	info, err := l.store.Stream(ctx, id)
	if err == nil {
		return l.residency.retainAs(info.Family(), id), nil
	}
	if !errors.Is(err, eventstore.ErrNotFound) {
		return nil, err
	}
	kind, ok := l.catalog.kinds[kindName]
	if !ok {
		return nil, ErrNoStream
	}
	return l.residency.retainAs(familyID(kind, id), id), nil
}

// familyID is the id of the family that begins with this stream.
func familyID(kind domain.Kind, first string) string {
	if kind.Parent == nil {
		return first
	}
	return kind.Parent.StreamID(first)
}
