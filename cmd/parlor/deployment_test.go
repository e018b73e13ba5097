package main

import (
	"strings"
	"testing"
)

func TestTheRecipesSuitTheServer(t *testing.T) {
	t.Parallel()
	page := readPage(t, "docs/deployment.md")
	for line, why := range map[string]string{
		"client_max_body_size 32m;": "nginx refuses lists that Parlor takes",
		"keepalive 30s":             "Caddy reuses connections that Parlor has closed",
		"StartLimitIntervalSec=0":   "systemd gives up after five quick failures",
		"ReadWritePaths=-":          "an edge, which has no folder for backups, does not start",
		"enable_ipv6: true":         "all IPv6 visitors share one address",
	} {
		if !strings.Contains(page, line) {
			t.Errorf("without %q, %s", line, why)
		}
	}
}
