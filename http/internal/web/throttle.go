package web

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"parlor/domain"
)

// maxThrottled bounds the buckets of one throttle. They are kept in memory, and a restart forgets them.
const maxThrottled = 100_000

// Throttle keeps a bucket for each key that has been charged lately.
type Throttle struct {
	burst int
	every time.Duration

	mu      sync.Mutex
	buckets map[string]*rate.Limiter
	sweptAt time.Time
}

// NewThrottle allows each key a burst, and then one more in each period.
func NewThrottle(burst int, every time.Duration) *Throttle {
	return &Throttle{burst: burst, every: every, buckets: map[string]*rate.Limiter{}}
}

// bucketKey is the key itself, unless there are too many buckets: newcomers then share one.
func (t *Throttle) bucketKey(key string) string {
	if len(t.buckets) >= maxThrottled && t.buckets[key] == nil {
		return ""
	}
	return key
}

// Blocked reports whether a key has nothing left.
func (t *Throttle) Blocked(key string, now time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	bucket := t.buckets[t.bucketKey(key)]
	return bucket != nil && bucket.TokensAt(now) < 1
}

// Charge takes one from a key's bucket, and reports whether there was one.
func (t *Throttle) Charge(key string, now time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.bucketToCharge(key, now).AllowN(now, 1)
}

// ChargeAfter takes one for work that is done already, and may leave the key up to a burst
// in debt. Otherwise all the requests that passed Blocked together would cost only one.
func (t *Throttle) ChargeAfter(key string, now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if bucket := t.bucketToCharge(key, now); bucket.TokensAt(now) > float64(-t.burst) {
		bucket.ReserveN(now, 1)
	}
}

func (t *Throttle) bucketToCharge(key string, now time.Time) *rate.Limiter {
	if now.Sub(t.sweptAt).Abs() > time.Minute {
		t.sweptAt = now
		maps.DeleteFunc(t.buckets, func(_ string, b *rate.Limiter) bool { return b.TokensAt(now) >= float64(t.burst) })
	}
	key = t.bucketKey(key)
	if t.buckets[key] == nil {
		t.buckets[key] = rate.NewLimiter(rate.Every(t.every), t.burst)
	}
	return t.buckets[key]
}

// RefundIfBusy gives a charge back if the work that it paid for ended with err
// because the server was busy, or because its sender stopped waiting. Whoever is
// told to try again must not run out of tries by doing so.
func (t *Throttle) RefundIfBusy(key string, now time.Time, err error) {
	if domain.CodeOf(err) != domain.Unavailable && !errors.Is(err, context.Canceled) {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if bucket := t.buckets[t.bucketKey(key)]; bucket != nil {
		bucket.AllowN(now, -1)
	}
}
