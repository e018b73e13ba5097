package main

import (
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func deploymentPage(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile("../../docs/deployment.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestTheDeploymentPageHasEveryFlagAndNoOther(t *testing.T) {
	t.Parallel()
	users := map[string][]string{}
	for _, cmd := range commands {
		flagsOf(cmd).VisitAll(func(f *flag.Flag) { users[f.Name] = append(users[f.Name], cmd.name) })
	}
	rows := regexp.MustCompile("(?m)^\\| `--([a-z0-9-]+)` \\| `(\\w+)` \\| ([a-z, -]+) \\|")
	for _, row := range rows.FindAllStringSubmatch(deploymentPage(t), -1) {
		name, variable, listed := row[1], row[2], strings.Split(row[3], ", ")
		if variable != variableOf(name) || !slices.Equal(slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(users[name]))) {
			t.Errorf("docs/deployment.md gives --%s as %s for %v, but it is %s for %v", name, variable, listed, variableOf(name), users[name])
		}
		delete(users, name)
	}
	for name, cmds := range users {
		t.Errorf("docs/deployment.md lacks a row for --%s, of %v", name, cmds)
	}
}

func TestTheRecipesSuitTheServer(t *testing.T) {
	t.Parallel()
	page := deploymentPage(t)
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
