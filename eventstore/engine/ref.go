package engine

import (
	"parlor/domain"
)

// Ref names a stream. One that leads to a parent means its latest child.
type Ref struct {
	id     string
	alias  string
	kind   string // of a stream that may be new
	latest bool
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
