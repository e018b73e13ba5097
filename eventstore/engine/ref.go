package engine

import (
	"context"
	"errors"

	"parlor/domain"
	"parlor/eventstore"
)

// Ref names a stream. One that leads to a parent means its latest child.
type Ref struct {
	id, alias, kind string
	latest          bool
}

// ID refers to the stream with this id.
func ID(id string) Ref { return Ref{id: id} }

// Latest refers to the latest child in the family of this parent or child, as of when the
// command is decided or the read is made. It loads no earlier child. For a plain stream it is ID.
func Latest(id string) Ref { return Ref{id: id, latest: true} }

// Alias refers to whichever stream has this alias now.
func Alias(alias string) Ref { return Ref{alias: alias} }

// OrNew refers to the stream with this id, which a command may be the first to write to.
// If the kind has a parent, that command opens the parent too.
func OrNew(kind domain.Kind, id string) Ref { return Ref{id: id, kind: kind.Name} }

// ID is the id that the reference names, and empty for an alias.
func (r Ref) ID() string { return r.id }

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
func (e *Engine) acquire(ctx context.Context, ref Ref) (lease, error) {
	id, err := e.resolve(ctx, ref)
	if err != nil {
		return lease{}, err
	}
	f, err := e.retainFamilyOf(ctx, id, ref.kind)
	if err != nil {
		return lease{}, err
	}
	l := lease{family: f}
	if !ref.latest && id != f.id {
		l.child = id
	}
	err = e.ensureLoaded(ctx, f)
	if err == nil && l.child != "" && !f.isLatest(id) {
		l.pinned, err = e.pinChild(ctx, f, id)
	}
	if err != nil {
		e.release(f)
		return lease{}, err
	}
	return l, nil
}

func (e *Engine) endLease(l lease) {
	if l.pinned != nil {
		l.pinned.touch(e.cfg.Now())
		l.pinned.pins.Add(-1)
	}
	e.release(l.family)
}

func (e *Engine) resolve(ctx context.Context, ref Ref) (string, error) {
	if ref.alias == "" {
		return ref.id, nil
	}
	id, err := e.Log().Resolve(ctx, ref.alias)
	if errors.Is(err, eventstore.ErrNotFound) {
		return "", ErrNoStream
	}
	return id, err
}

// retainFamilyOf retains the family of any stream. Given the name of a kind, the stream may be new.
func (e *Engine) retainFamilyOf(ctx context.Context, id, kindName string) (*family, error) {
	if f := e.retainKnown(id); f != nil {
		return f, nil
	}
	info, err := e.Log().Stream(ctx, id)
	if err == nil {
		return e.retainAs(info.Family(), id), nil
	}
	if !errors.Is(err, eventstore.ErrNotFound) {
		return nil, err
	}
	kind, ok := e.cfg.Catalog.kinds[kindName]
	if !ok {
		return nil, ErrNoStream
	}
	return e.retainAs(familyID(kind, id), id), nil
}

// familyID is the id of the family that begins with this stream.
func familyID(kind domain.Kind, first string) string {
	if kind.Parent == nil {
		return first
	}
	return kind.Parent.StreamID(first)
}
