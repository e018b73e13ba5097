package acme_test

import (
	"crypto/tls"
	"sync"
	"testing"

	"golang.org/x/crypto/acme"

	"parlor/cmd/parlor/internal/apptest"
)

func TestAClusterOrdersOnceAndEveryNodeAnswersTheChallenge(t *testing.T) {
	t.Parallel()
	pebble := newAuthority(t, 0)
	var nodes []*apptest.Process
	var started sync.WaitGroup
	answers := make(chan string, 3)
	answer := func() {
		pebble.answer.Store(nil)
		started.Wait()
		challenge := &tls.Config{ServerName: domain, NextProtos: []string{acme.ALPNProto}, InsecureSkipVerify: true} //nolint:gosec // Its certificate is self-signed.
		for _, n := range nodes {
			state, _ := handshake(t.Context(), n.Addr, challenge)
			answers <- state.NegotiatedProtocol
		}
	}
	pebble.answer.Store(&answer)
	started.Add(1)
	nodes = apptest.NewNodes(t, "--acme-domain", domain, "--acme-directory", pebble.directory,
		"--acme-ca", pebble.caFile, "--acme-redirect-addr", "127.0.0.1:0")
	started.Done()
	for _, n := range nodes {
		apptest.Eventually(t, "the certificate at "+n.Addr, func() bool {
			_, err := handshake(t.Context(), n.Addr, &tls.Config{ServerName: domain, RootCAs: pebble.roots})
			return err == nil
		})
		if protocol := <-answers; protocol != acme.ALPNProto {
			t.Errorf("%s answers the challenge with %q", n.Addr, protocol)
		}
	}
	if orders := pebble.orders.Load(); orders != 1 {
		t.Errorf("the nodes made %d orders", orders)
	}
}
