package engine

import (
	"container/list"
	"time"
)

// An ended family stays in memory for a while, because its players all ask for
// their results and prizes just after the end. So does a parked one, whose lobby
// may be filling. The sizes are those of Summary.
const (
	maxCached     = 64
	maxCachedSize = 64 << 20
	cacheLife     = 2 * time.Minute
	maxParkedSize = 128 << 20
	parkedLife    = 10 * time.Minute
)

// cache lists families that nothing retains, oldest first. Engine.mu guards it.
type cache struct {
	list          list.List
	size, maxSize int64
	maxFamilies   int
	life          time.Duration
}

func (c *cache) remove(f *family) {
	c.list.Remove(f.cacheEntry)
	c.size -= f.summary.Size
	f.cache = nil
	f.cacheEntry = nil
}

// evictable returns the oldest family if it is too old or there are too many. The
// newest may stay whatever its size.
func (c *cache) evictable(now time.Time) *family {
	if c.list.Len() == 0 {
		return nil
	}
	f := c.list.Front().Value.(*family)
	if c.list.Len() > c.maxFamilies || c.size > c.maxSize && c.list.Len() > 1 || now.Sub(f.cachedAt).Abs() >= c.life {
		return f
	}
	return nil
}

func (e *Engine) keep(c *cache, f *family) {
	f.cache = c
	f.cacheEntry = c.list.PushBack(f)
	f.cachedAt = e.cfg.Now()
	c.size += f.summary.Size
	e.evict(f.cachedAt)
}

// evict drops what is too old or too much. A parked family keeps its place, for
// its deadline. The caller holds Engine.mu.
func (e *Engine) evict(now time.Time) {
	for f := e.ended.evictable(now); f != nil; f = e.ended.evictable(now) {
		e.ended.remove(f)
		e.forget(f)
	}
	for f := e.parked.evictable(now); f != nil; f = e.parked.evictable(now) {
		e.parked.remove(f)
		f.unload()
	}
}
