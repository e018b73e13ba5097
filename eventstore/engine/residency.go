package engine

// retain keeps a family that is in memory there, until release.
func (e *Engine) retain(f *family) {
	e.mu.Lock()
	defer e.mu.Unlock()
	f.addRef()
}

// retainKnown retains the family of a stream, or returns nil if only the log can tell which it is.
func (e *Engine) retainKnown(id string) *family {
	e.mu.Lock()
	defer e.mu.Unlock()
	f := e.families[id]
	if f != nil {
		f.addRef()
	}
	return f
}

// retainAs retains the family with an id, and notes that a stream belongs to it.
func (e *Engine) retainAs(id, member string) *family {
	e.mu.Lock()
	defer e.mu.Unlock()
	f := e.families[id]
	if f == nil {
		f = newFamily(id)
		e.addMember(f, id)
	}
	e.addMember(f, member)
	f.addRef()
	return f
}

// addMember lets a family be found by the id of one of its streams. The caller holds Engine.mu.
func (e *Engine) addMember(f *family, id string) {
	if e.families[id] == nil {
		e.families[id] = f
		f.members = append(f.members, id)
	}
}

// addRef needs Engine.mu.
func (f *family) addRef() {
	f.refs++
	if f.cache != nil {
		f.cache.remove(f)
	}
}

func (e *Engine) release(f *family) {
	e.mu.Lock()
	defer e.mu.Unlock()
	f.refs--
	// With no reference left, nobody else can be looking at the family's state.
	switch {
	case f.refs > 0, f.pinned, f.parked && f.latest == nil:
	case f.parked:
		e.keep(&e.parked, f)
	case f.latest == nil:
		e.forget(f)
	default:
		e.keep(&e.ended, f)
	}
}

// forget drops a family that nothing retains. The caller holds Engine.mu.
func (e *Engine) forget(f *family) {
	for _, id := range f.members {
		delete(e.families, id)
	}
	delete(e.withEarlier, f)
}
