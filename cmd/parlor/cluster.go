package main

import (
	"flag"

	"parlor/cmd/parlor/internal/app/cluster"
)

func clusterFlags(flags *flag.FlagSet, m *cluster.Membership) {
	flags.StringVar(&m.Addr, "cluster-addr", "", "the `host:port` at which the other nodes of a cluster reach this one; it also uses the next port")
	flags.Func("cluster-peers", "the comma-separated `addresses` of all three or five nodes, in the same order on each", func(text string) error {
		m.Peers = splitList(text)
		return nil
	})
	flags.StringVar(&m.Secret, "cluster-secret", "", "the `secret` that a cluster's nodes share; it is safer in its variable")
}

// checkCluster lets the secret be set alone, so that a node's folder can be served in the same environment.
func checkCluster(flags *flag.FlagSet, m cluster.Membership) error {
	if m.Addr == "" {
		return needs(flags, "cluster-addr", "cluster-peers")
	}
	return nil
}
