package http

import (
	"context"
	"sync"
	"time"
)

const (
	// memoLimit ends a reading that something has gone wrong with.
	memoLimit = time.Minute
	// A value that took longer than slowRead is served for restFactor times as
	// long, even if it is out of date. A stream of profile changes then cannot
	// keep a large server busy with statistics.
	slowRead   = 2 * time.Second
	restFactor = 10
)

// memo holds one value until its key changes. Callers wait for each other, so
// that it is read once. They share the value, and must not change it.
type memo[K comparable, V any] struct {
	mu        sync.Mutex
	held      bool
	key       K
	value     V
	restUntil time.Time
}

func (m *memo[K, V]) get(ctx context.Context, key K, read func(context.Context) (V, error)) (V, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	began := time.Now()
	if m.held && (m.key == key || began.Before(m.restUntil)) {
		return m.value, nil
	}
	// Others are waiting for it, even if this caller gives up.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), memoLimit)
	defer cancel()
	value, err := read(ctx)
	if err == nil {
		m.held, m.key, m.value = true, key, value
		if took := time.Since(began); took > slowRead {
			m.restUntil = time.Now().Add(restFactor * took)
		}
	}
	return value, err
}
