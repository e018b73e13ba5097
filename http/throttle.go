package http

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// What one address may do at once, and how soon it may do one more. Only
// mistakes and new matches count, so a hall full of players meets no limit.
const (
	wrongCodeBurst  = 1000
	wrongCodeEvery  = 500 * time.Millisecond
	wrongTokenBurst = 100
	wrongTokenEvery = time.Second
	creationBurst   = 2000
	creationEvery   = 10 * time.Second

	maxThrottled = 100_000
)

// throttle keeps a bucket for each key that has been charged lately.
type throttle struct {
	burst int
	every time.Duration

	mu      sync.Mutex
	buckets map[string]*rate.Limiter
	sweptAt time.Time
}

func newThrottle(burst int, every time.Duration) *throttle {
	return &throttle{burst: burst, every: every, buckets: map[string]*rate.Limiter{}}
}

// slot is the bucket's key. When there are too many, newcomers share one.
func (t *throttle) slot(key string) string {
	if len(t.buckets) >= maxThrottled && t.buckets[key] == nil {
		return ""
	}
	return key
}

// blocked reports whether a key has nothing left.
func (t *throttle) blocked(key string, now time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	bucket := t.buckets[t.slot(key)]
	return bucket != nil && bucket.TokensAt(now) < 1
}

// charge takes one from a key's bucket, and reports whether there was one.
func (t *throttle) charge(key string, now time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if now.Sub(t.sweptAt).Abs() > time.Minute {
		t.sweptAt = now
		maps.DeleteFunc(t.buckets, func(_ string, b *rate.Limiter) bool { return b.TokensAt(now) >= float64(t.burst) })
	}
	key = t.slot(key)
	if t.buckets[key] == nil {
		t.buckets[key] = rate.NewLimiter(rate.Every(t.every), t.burst)
	}
	return t.buckets[key].AllowN(now, 1)
}
