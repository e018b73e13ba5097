//go:build !linux

package child

import (
	"fmt"
	"net"
)

// IsPortFree reports whether a server could listen on a loopback port.
func IsPortFree(port int) bool {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	return err == nil && listener.Close() == nil
}
