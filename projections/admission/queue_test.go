package admission_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"parlor/projections/admission"
)

var errFull = errors.New("full")

// enter calls Enter in the background, and returns once it has ended or is waiting.
func enter(ctx context.Context, q *admission.Queue) <-chan error {
	result := make(chan error, 1)
	go func() { result <- q.Enter(ctx) }()
	synctest.Wait()
	return result
}

func wantResult(t *testing.T, result <-chan error, want error) {
	t.Helper()
	synctest.Wait()
	if len(result) == 0 {
		t.Fatalf("still waiting; want %v", want)
	}
	if got := <-result; !errors.Is(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func wantWaiting(t *testing.T, result <-chan error) {
	t.Helper()
	synctest.Wait()
	if len(result) > 0 {
		t.Fatalf("got %v, want a wait", <-result)
	}
}

func wantLen(t *testing.T, q *admission.Queue, want int) {
	t.Helper()
	if got := q.Len(); got != want {
		t.Fatalf("Len is %d, want %d", got, want)
	}
}

func TestSomeRunSomeWaitInOrderAndTheRestAreRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, q := t.Context(), admission.New(admission.Limits{Running: 2, Waiting: 2}, errFull)
		wantResult(t, enter(ctx, q), nil)
		wantResult(t, enter(ctx, q), nil)
		first, second := enter(ctx, q), enter(ctx, q)
		wantResult(t, enter(ctx, q), errFull)
		wantWaiting(t, first)
		wantLen(t, q, 4)

		q.Leave()
		wantResult(t, first, nil)
		wantWaiting(t, second)
		q.Leave()
		wantResult(t, second, nil)
		q.Leave()
		q.Leave()
		wantLen(t, q, 0)
	})
}

func TestAWaitEndsAtItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, q := t.Context(), admission.New(admission.Limits{Running: 1, Waiting: 1, Wait: time.Second}, errFull)
		wantResult(t, enter(ctx, q), nil)
		waiter := enter(ctx, q)
		time.Sleep(time.Second - time.Nanosecond)
		wantWaiting(t, waiter)
		time.Sleep(time.Nanosecond)
		wantResult(t, waiter, errFull)
		wantLen(t, q, 1)
	})
}

func TestAWaitWithoutALimitEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := admission.New(admission.Limits{Running: 1, Waiting: 1}, errFull)
		wantResult(t, enter(t.Context(), q), nil)
		ctx, cancel := context.WithCancel(t.Context())
		waiter := enter(ctx, q)
		time.Sleep(time.Hour)
		wantWaiting(t, waiter)
		cancel()
		wantResult(t, waiter, context.Canceled)

		next := enter(t.Context(), q)
		wantWaiting(t, next)
		q.Leave()
		wantResult(t, next, nil)
	})
}
