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
