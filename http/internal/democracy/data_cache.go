package democracy

import (
	"context"
	"sync"
	"time"

	"parlor/templates/locale"
)

const (
	// readLimit ends a reading that something has gone wrong with.
	readLimit = time.Minute
	// A value that took longer than slowRead is served for staleFactor times as
	// long, even if it is out of date. A stream of profile changes then cannot
	// keep a large server busy with statistics.
	slowRead    = 2 * time.Second
	staleFactor = 10
)

// cache holds one value until its key changes. Callers wait for each other, so
// that it is read once. They share the value, and must not change it.
type cache[K comparable, V any] struct {
	mu        sync.Mutex
	filled    bool
	key       K
	value     V
	keepUntil time.Time
}

func (c *cache[K, V]) get(ctx context.Context, key K, read func(context.Context) (V, error)) (V, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	began := time.Now()
	if c.filled && (c.key == key || began.Before(c.keepUntil)) {
		return c.value, nil
	}
	// Others are waiting for it, even if this caller gives up.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readLimit)
	defer cancel()
	value, err := read(ctx)
	if err != nil {
		var none V
		return none, err
	}
	c.filled = true
	c.key = key
	c.value = value
	if took := time.Since(began); took > slowRead {
		c.keepUntil = time.Now().Add(staleFactor * took)
	}
	return value, nil
}

// drawings draws something once for each language that asks for it.
type drawings[V any] struct {
	draw  func(*locale.Language) V
	mu    sync.Mutex
	drawn map[*locale.Language]V
}

func newDrawings[V any](draw func(*locale.Language) V) *drawings[V] {
	return &drawings[V]{draw: draw, drawn: map[*locale.Language]V{}}
}

func (d *drawings[V]) in(l *locale.Language) V {
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, ok := d.drawn[l]; !ok {
		d.drawn[l] = d.draw(l)
	}
	return d.drawn[l]
}
