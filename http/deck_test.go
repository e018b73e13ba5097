package http

import (
	"context"
	"errors"
	"testing"

	"parlor/domain"
)

func TestListsAreReadOneAtATime(t *testing.T) {
	gate, file := newListGate(), []byte("左,右\n")
	if list, err := gate.parse(t.Context(), file); err != nil || len(list.Entries) != 1 {
		t.Fatalf("got %+v, %v", list, err)
	}
	gate.reading <- struct{}{}
	gone, leave := context.WithCancel(t.Context())
	leave()
	for range 1 + maxListsWaiting {
		if _, err := gate.parse(gone, file); !errors.Is(err, context.Canceled) {
			t.Fatalf("a list did not wait for the one being read: %v", err)
		}
		gate.admitted <- struct{}{}
	}
	if _, err := gate.parse(gone, file); domain.CodeOf(err) != domain.Unavailable {
		t.Errorf("a list past the queue got %v", err)
	}
}
