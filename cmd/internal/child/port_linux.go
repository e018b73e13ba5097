package child

import "golang.org/x/sys/unix"

// IsPortFree reports whether a server could listen on a loopback port. It binds without listening,
// because a process that is being started holds a copy of every socket, and a listener's would block the port.
func IsPortFree(port int) bool {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(socket) }() // Nothing was sent on it.
	if unix.SetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1) != nil {
		return false
	}
	return unix.Bind(socket, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: port}) == nil
}
