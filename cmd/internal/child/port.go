package child

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
)

// These ports are below those that the system hands out, so no outgoing
// connection and no listener on port 0 takes one while its server is down.
const (
	firstPort = 20_000
	portPairs = 5000
)

// claims holds the UDP ports with the numbers of the latest pairs. That keeps
// other callers from a pair, in any process, and leaves its TCP ports free.
var claims struct {
	sync.Mutex
	sockets []net.PacketConn
}

const maxClaims = 1000

func claim(port int) bool {
	socket, err := net.ListenPacket("udp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return false
	}
	claims.Lock()
	defer claims.Unlock()
	claims.sockets = append(claims.sockets, socket)
	if len(claims.sockets) > maxClaims {
		_ = claims.sockets[0].Close() // Nothing was sent on it.
		claims.sockets = claims.sockets[1:]
	}
	return true
}

// FreePortPair returns a loopback port that nothing listens on, and nor on the next.
// A server can leave them and come back.
func FreePortPair() (int, error) {
	const tries = 100
	for range tries {
		port := firstPort + 2*rand.IntN(portPairs) //nolint:gosec // It is no secret.
		if claim(port) && IsPortFree(port) && IsPortFree(port+1) {
			return port, nil
		}
	}
	return 0, errors.New("found no two free ports in a row")
}

// FreeAddress returns the first port of a free pair, as host:port.
func FreeAddress() (string, error) {
	port, err := FreePortPair()
	if err != nil {
		return "", err
	}
	return fmt.Sprint("127.0.0.1:", port), nil
}
