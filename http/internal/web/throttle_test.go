package web

import (
	"context"
	"testing"
	"time"

	"parlor/domain"
)

func TestOnlyBeingBusyIsRefunded(t *testing.T) {
	now := time.Date(2027, 1, 8, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		err  error
		want int
	}{
		{nil, 2},
		{domain.BadField("name", "refusal.empty"), 2},
		{domain.Refuse(domain.Unavailable, "refusal.busy"), 10},
		{context.Canceled, 10},
	} {
		throttle := NewThrottle(2, time.Hour)
		allowed := 0
		for range 10 {
			if throttle.Charge("hall", now) {
				allowed++
				throttle.RefundIfBusy("hall", now, c.err)
			}
		}
		if allowed != c.want {
			t.Errorf("after %v, %d of 10 tries were allowed, want %d", c.err, allowed, c.want)
		}
	}
}

func TestGuessesThatPassedTogetherAreAllPaidFor(t *testing.T) {
	const burst = 10
	now := time.Date(2027, 1, 8, 12, 0, 0, 0, time.UTC)
	for guesses, wait := range map[int]time.Duration{burst: time.Second, burst + 5: 6 * time.Second, 100 * burst: 11 * time.Second} {
		throttle := NewThrottle(burst, time.Second)
		for range guesses {
			throttle.ChargeAfter("hall", now)
		}
		if !throttle.Blocked("hall", now.Add(wait-time.Millisecond)) || throttle.Blocked("hall", now.Add(wait)) {
			t.Errorf("%d guesses at once do not block for %s", guesses, wait)
		}
	}
}
