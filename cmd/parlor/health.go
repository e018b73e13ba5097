package main

import (
	"context"
	"crypto/tls"
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"time"

	"parlor/cmd/parlor/internal/app"
)

var healthCommand = command{
	name:     "health",
	summary:  "asks the server or edge that runs with the same settings whether it is up",
	examples: []string{"parlor health --addr :8000"},
	setup: func(flags *flag.FlagSet) func(context.Context, console) error {
		var o app.Options
		flags.StringVar(&o.Addr, "addr", ":8000", "the `host:port` that it listens on")
		flags.StringVar(&o.TLSCert, "tls-cert", "", "its certificate's `file`, if it has one")
		domainsFlag(flags, &o.ACME.Domains)
		return func(ctx context.Context, con console) error {
			if err := settleACME(flags, &o); err != nil {
				return err
			}
			return checkHealth(ctx, o, con)
		}
	},
}

func checkHealth(ctx context.Context, o app.Options, con console) error {
	host, port, err := net.SplitHostPort(o.Addr)
	if err != nil {
		return fmt.Errorf("%q is not an address: write it like :8000 or 127.0.0.1:8000", o.Addr)
	}
	if addr, _ := netip.ParseAddr(host); host == "" || addr.IsUnspecified() {
		host = "127.0.0.1"
	}
	scheme := "http"
	config := &tls.Config{InsecureSkipVerify: true} //nolint:gosec // It sends no secret, and no certificate names loopback.
	if len(o.ACME.Domains) > 0 {
		config.ServerName = o.ACME.Domains[0]
	}
	if config.ServerName != "" || o.TLSCert != "" {
		scheme = "https"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, scheme+"://"+net.JoinHostPort(host, port)+"/healthz", nil)
	if err != nil {
		return err
	}
	client := http.Client{
		Timeout:   5 * time.Second,
		Transport: &http.Transport{TLSClientConfig: config, DisableKeepAlives: true},
	}
	reply, err := client.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers %s", request.URL, reply.Status)
	}
	con.printf("Parlor is up.\n")
	return nil
}
