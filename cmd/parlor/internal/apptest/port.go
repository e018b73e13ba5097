package apptest

import (
	"net/netip"
	"testing"

	"parlor/cmd/internal/child"
)

// FreeAddress returns a loopback address that stays free while its server is down.
// So does the next port, which a cluster's node also needs.
func FreeAddress(t testing.TB) string {
	t.Helper()
	addr, err := child.FreeAddress()
	if err != nil {
		t.Fatal(err)
	}
	return addr
}

// AwaitPorts waits until a server in this process can listen again at an address from FreeAddress.
// A program that another test is just starting holds a copy of the listeners that were closed.
func AwaitPorts(t testing.TB, addr string) {
	t.Helper()
	parsed, err := netip.ParseAddrPort(addr)
	if err != nil || parsed.Port() == 0 {
		return
	}
	port := int(parsed.Port())
	Eventually(t, addr+" to be free", func() bool { return child.IsPortFree(port) && child.IsPortFree(port+1) })
}
