package cluster

import (
	"fmt"
	"log/slog"
	"net"
	"slices"
	"strconv"
	"time"
)

// MinSecretLength is in bytes.
const MinSecretLength = 16

// Config is what a node runs on.
type Config struct {
	// Addr is one of Peers. A node is known by its place in that list, so that a new machine can take it.
	Addr   string
	Peers  []string
	Secret string
	// Dir is the data folder.
	Dir     string
	Version string
	// Events are the types of event that this build knows. All nodes must know the same.
	Events []string
	// Settings are the flags that should be the same on all nodes, by name.
	Settings map[string]string
	// TrimAfter is how long the stream keeps a commit for a node that is away. The default is a minute.
	TrimAfter time.Duration
	Log       *slog.Logger
}

func (cfg *Config) check() error {
	if len(cfg.Secret) < MinSecretLength {
		return fmt.Errorf("a cluster needs a secret of %d characters or more in PARLOR_CLUSTER_SECRET, the same on every node",
			MinSecretLength)
	}
	if len(cfg.Peers) != 3 && len(cfg.Peers) != 5 {
		return fmt.Errorf("--cluster-peers must list three or five nodes, this one included, and not %d", len(cfg.Peers))
	}
	taken := map[string]string{}
	for _, addr := range cfg.Peers {
		if _, _, err := splitAddr(addr); err != nil {
			return err
		}
		for _, used := range []string{addr, linkAddr(addr)} {
			if other := taken[used]; other != "" {
				return fmt.Errorf("%s and %s in --cluster-peers overlap: a node uses its port and the next", other, addr)
			}
			taken[used] = addr
		}
	}
	if !slices.Contains(cfg.Peers, cfg.Addr) {
		return fmt.Errorf("--cluster-addr %q must be one of --cluster-peers, written the same way", cfg.Addr)
	}
	return nil
}

func splitAddr(addr string) (host string, port int, _ error) {
	const lastPort = 65534
	host, digits, _ := net.SplitHostPort(addr) // Both are empty after an error.
	port, err := strconv.Atoi(digits)
	if err != nil || host == "" || net.ParseIP(host).IsUnspecified() || port < 1 || port > lastPort {
		return "", 0, fmt.Errorf("%q in --cluster-peers is not an address that other nodes can reach: write it like 10.0.0.1:7000", addr)
	}
	return host, port, nil
}

// linkAddr is the port after a node's address, which must have been checked.
func linkAddr(addr string) string {
	host, port, _ := splitAddr(addr)
	return net.JoinHostPort(host, strconv.Itoa(port+1))
}
