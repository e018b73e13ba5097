package apptest

import (
	"sync"
	"testing"
)

// keptInShort has the tests that have called KeepInShort, by name.
var keptInShort sync.Map

// SkipIfShort skips a slow test under go test -short. Opening a browser and
// running the real program call it, so their tests need not.
func SkipIfShort(t testing.TB, why string) {
	t.Helper()
	_, kept := keptInShort.Load(t.Name())
	if testing.Short() && !kept {
		t.Skip(why)
	}
}

// KeepInShort exempts a test from SkipIfShort, for a package that would otherwise run nothing.
func KeepInShort(t testing.TB) { keptInShort.Store(t.Name(), true) }
