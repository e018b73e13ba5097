package analyst

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// SQLite has no memory limit for one connection, and a query of a few lines
// can ask for gigabytes before it has even been compiled. Its process-wide
// limit would fail the log's writer too. So this file wraps SQLite's allocator
// and refuses requests from a connection that is over its budget. SQLite takes
// that as it takes any failed allocation: the statement ends with an error.
//
// It is the only code that goes beneath the driver's API. If a new driver
// breaks an assumption, queries are refused and the tests fail.

// meter is the budget of one connection.
type meter struct {
	// tls is the driver's state for the connection, which it passes to every
	// call into SQLite, and so on to the allocator. db is the sqlite3 handle.
	tls, db uintptr
	// used and exceeded belong to the goroutine that uses the connection.
	used     int64
	exceeded bool
	stopped  atomic.Bool
}

var (
	// meters is replaced whole, so that other connections pay one load for it.
	meters   atomic.Pointer[[]*meter]
	metersMu sync.Mutex

	plain struct {
		malloc  func(*libc.TLS, int32) uintptr
		realloc func(*libc.TLS, uintptr, int32) uintptr
		free    func(*libc.TLS, uintptr)
		size    func(*libc.TLS, uintptr) int32
	}
	errAllocator error
)

// SQLite accepts an allocator only before its first connection is opened.
func init() {
	meters.Store(new([]*meter))
	errAllocator = wrapAllocator()
}

func wrapAllocator() error {
	tls := libc.NewTLS()
	defer tls.Close()
	const argumentBytes = 8
	size := int(unsafe.Sizeof(sqlite3.Tsqlite3_mem_methods{})) + argumentBytes
	arguments := tls.Alloc(size)
	defer tls.Free(size)
	table := arguments + argumentBytes
	if rc := sqlite3.Xsqlite3_config(tls, sqlite3.SQLITE_CONFIG_GETMALLOC, libc.VaList(arguments, table)); rc != sqlite3.SQLITE_OK {
		return fmt.Errorf("SQLite does not show its allocator (%d)", rc)
	}
	methods := recast[*sqlite3.Tsqlite3_mem_methods](table)
	plain.malloc = recast[func(*libc.TLS, int32) uintptr](methods.FxMalloc)
	plain.realloc = recast[func(*libc.TLS, uintptr, int32) uintptr](methods.FxRealloc)
	plain.free = recast[func(*libc.TLS, uintptr)](methods.FxFree)
	plain.size = recast[func(*libc.TLS, uintptr) int32](methods.FxSize)
	methods.FxMalloc = recast[uintptr](meteredMalloc)
	methods.FxRealloc = recast[uintptr](meteredRealloc)
	methods.FxFree = recast[uintptr](meteredFree)
	if rc := sqlite3.Xsqlite3_config(tls, sqlite3.SQLITE_CONFIG_MALLOC, libc.VaList(arguments, table)); rc != sqlite3.SQLITE_OK {
		return fmt.Errorf("SQLite does not take a new allocator (%d)", rc)
	}
	return nil
}

// recast reads one machine word as another type. The translated SQLite holds C
// memory and top-level Go functions as uintptr; neither is moved or collected.
func recast[To, From any](word From) To {
	return *(*To)(unsafe.Pointer(&word)) //nolint:gosec // See above.
}

func meterOf(tls *libc.TLS) *meter {
	for _, m := range *meters.Load() {
		if m.tls == uintptr(unsafe.Pointer(tls)) { //nolint:gosec // Only compared.
			return m
		}
	}
	return nil
}

// cost is what a block really takes. SQLite adds a header and the driver's heap
// rounds up to a power of two, which more than doubles the small blocks of a sort.
func cost(bytes int32) int64 {
	const header, largestRounded = 8, 512 << 10
	if bytes > largestRounded {
		return int64(bytes)
	}
	return 1 << bits.Len(uint(bytes+header-1)) //nolint:gosec // A size is positive.
}

func (m *meter) grant(bytes int64) bool {
	if m.used += bytes; m.used > MaxMemoryBytes {
		m.exceeded = true
	}
	return !m.exceeded && !m.stopped.Load()
}

func meteredMalloc(tls *libc.TLS, bytes int32) uintptr {
	if m := meterOf(tls); m != nil && !m.grant(cost(bytes)) {
		return 0
	}
	return plain.malloc(tls, bytes)
}

func meteredRealloc(tls *libc.TLS, block uintptr, bytes int32) uintptr {
	if m := meterOf(tls); m != nil && !m.grant(cost(bytes)-cost(plain.size(tls, block))) {
		return 0
	}
	return plain.realloc(tls, block, bytes)
}

func meteredFree(tls *libc.TLS, block uintptr) {
	if m := meterOf(tls); m != nil {
		m.used -= cost(plain.size(tls, block))
	}
	plain.free(tls, block)
}

// newMeter starts counting for one of the driver's connections. Call release
// before closing it.
func newMeter(driverConn any) (*meter, error) {
	if errAllocator != nil {
		return nil, errAllocator
	}
	conn := reflect.Indirect(reflect.ValueOf(driverConn))
	tls, db := conn.FieldByName("tls"), conn.FieldByName("db")
	if !tls.IsValid() || tls.Type() != reflect.TypeFor[*libc.TLS]() || db.Kind() != reflect.Uintptr {
		return nil, errors.New("this version of the SQLite driver cannot be metered")
	}
	m := &meter{tls: tls.Pointer(), db: uintptr(db.Uint())}
	metersMu.Lock()
	defer metersMu.Unlock()
	meters.Store(new(append(slices.Clone(*meters.Load()), m)))
	return m, nil
}

// stopWhenDone ends the connection's work with a context. The driver's own use
// of a context covers neither compiling nor any row after the first.
func (m *meter) stopWhenDone(ctx context.Context) (cancel func() bool) {
	return context.AfterFunc(ctx, func() {
		// SQLite forgets an interrupt that comes just before a statement starts.
		const again = 10 * time.Millisecond
		for m.stop() {
			time.Sleep(again)
		}
	})
}

// stop reports false once the meter has been released.
func (m *meter) stop() bool {
	m.stopped.Store(true)
	metersMu.Lock()
	defer metersMu.Unlock()
	if m.db == 0 {
		return false
	}
	tls := libc.NewTLS()
	defer tls.Close()
	sqlite3.Xsqlite3_interrupt(tls, m.db)
	return true
}

func (m *meter) release() {
	metersMu.Lock()
	defer metersMu.Unlock()
	m.db = 0
	meters.Store(new(slices.DeleteFunc(slices.Clone(*meters.Load()), func(other *meter) bool { return other == m })))
}
