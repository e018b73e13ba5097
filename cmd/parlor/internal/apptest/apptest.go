// Package apptest is the harness of the whole-program tests: a real server in
// this process or in its own, a client for it, and one driver for each game.
package apptest

import (
	"bytes"
	"sync"
	"testing"
	"time"
)

// Patience bounds every wait. Passing tests never use it up.
const Patience = 45 * time.Second

// Buffer collects what a server logs.
type Buffer struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.Write(p)
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.String()
}

// Eventually waits for something that happens in the background.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
