package app

import (
	"net"
	"net/netip"
)

// reachableURLs returns a listener's URL for this machine and, if it has one,
// for others on the network.
func reachableURLs(scheme string, listening net.Addr) (local, lan string) {
	at := listening.(*net.TCPAddr).AddrPort()
	urlOf := func(addr netip.Addr) string {
		return scheme + "://" + netip.AddrPortFrom(addr.Unmap(), at.Port()).String()
	}
	switch {
	case at.Addr().IsLoopback():
		return urlOf(at.Addr()), ""
	case !at.Addr().Unmap().IsUnspecified():
		return urlOf(at.Addr()), urlOf(at.Addr())
	}
	_, port, _ := net.SplitHostPort(listening.String())
	if addr, ok := lanAddress(); ok {
		lan = urlOf(addr)
	}
	return scheme + "://localhost:" + port, lan
}

// lanAddress picks this machine's likeliest address on a home or venue network.
func lanAddress() (best netip.Addr, found bool) {
	// Containers and VPNs tend to take their addresses from 172.16/12 and 10/8.
	rank := func(addr netip.Addr) int { return map[byte]int{192: 3, 10: 2}[addr.As4()[0]] }
	interfaces, _ := net.Interfaces() // Without them there is simply no address to suggest.
	for _, face := range interfaces {
		addrs, _ := face.Addrs()
		for _, a := range addrs {
			prefix, err := netip.ParsePrefix(a.String())
			addr := prefix.Addr()
			reachable := err == nil && face.Flags&net.FlagRunning != 0 && addr.Is4() && addr.IsGlobalUnicast()
			if reachable && (!found || rank(addr) > rank(best)) {
				best = addr
				found = true
			}
		}
	}
	return best, found
}
