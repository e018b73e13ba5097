package engine

import (
	"container/list"
	"time"
)

// An ended stream stays in memory for a while, because its players all ask for
// their results and prizes just after the end. So does a parked one, whose lobby
// may be filling. The sizes are those of Summary.
const (
	maxCached     = 64
	maxCachedSize = 64 << 20
	cacheLife     = 2 * time.Minute
	maxParkedSize = 128 << 20
	parkedLife    = 10 * time.Minute
)

// cache lists streams that nothing retains, oldest first. Engine.mu guards it.
type cache struct {
	list          list.List
	size, maxSize int64
	maxStreams    int
	life          time.Duration
}

func (c *cache) remove(s *stream) {
	c.list.Remove(s.cacheEntry)
	c.size -= s.summary.Size
	s.cache, s.cacheEntry = nil, nil
}

// spare returns the oldest stream if it is too old or there are too many. The
// newest may stay whatever its size.
func (c *cache) spare(now time.Time) *stream {
	if c.list.Len() == 0 {
		return nil
	}
	s := c.list.Front().Value.(*stream)
	if c.list.Len() > c.maxStreams || c.size > c.maxSize && c.list.Len() > 1 || now.Sub(s.cachedAt).Abs() >= c.life {
		return s
	}
	return nil
}

func (e *Engine) keep(c *cache, s *stream) {
	s.cache, s.cacheEntry, s.cachedAt = c, c.list.PushBack(s), e.cfg.Now()
	c.size += s.summary.Size
	e.evict(s.cachedAt)
}

// evict drops what the caches can spare. A parked stream keeps its place, for
// its deadline. The caller holds Engine.mu.
func (e *Engine) evict(now time.Time) {
	for s := e.ended.spare(now); s != nil; s = e.ended.spare(now) {
		e.ended.remove(s)
		delete(e.streams, s.id)
	}
	for s := e.parked.spare(now); s != nil; s = e.parked.spare(now) {
		e.parked.remove(s)
		s.unload()
	}
}
