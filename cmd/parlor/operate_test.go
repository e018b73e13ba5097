package main

import (
	"flag"
	"os"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
)

// settled reads the flags of serve, and starts nothing.
func settled(args string, variables map[string]string) (o options, err error) {
	flags := flag.NewFlagSet("serve", flag.ContinueOnError)
	o.declare(flags)
	if err := parseFlags(flags, strings.Fields(args), func(name string) string { return variables[name] }); err != nil {
		return o, err
	}
	if err := settleACME(flags, &o.Options); err != nil {
		return o, err
	}
	return o, checkSchedule(flags, o.Backups)
}

func TestADomainAloneChoosesThePortsOfTheWeb(t *testing.T) {
	t.Parallel()
	o, err := settled("--acme-domain Bücher.example.,www.example.org --backup-dir b --backup-every 7d", nil)
	if err != nil || o.Addr != ":443" || o.ACME.RedirectAddr != ":80" || o.Backups.Every != 168*time.Hour ||
		strings.Join(o.ACME.Domains, " ") != "xn--bcher-kva.example www.example.org" {
		t.Errorf("got %+v, %v", o, err)
	}
	if o, err := settled("--acme-domain games.example.org", map[string]string{"PARLOR_ADDR": ":8000"}); err != nil || o.Addr != ":8000" {
		t.Errorf("a chosen address became %s (%v)", o.Addr, err)
	}
}

func TestMistakesInTheFlagsForCertificatesAndBackupsAreNamed(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		"--acme-domain localhost":                                 "not a public name",
		"--acme-domain 192.0.2.1":                                 "not a public name",
		"--acme-domain *.example.org":                             "not a public name",
		"--acme-domain example.org:443":                           "not a public name",
		"--acme-email you@example.org":                            "--acme-email needs --acme-domain",
		"--acme-email you":                                        "must look like",
		"--acme-directory http://ca.example.org":                  "must start with https://",
		"--acme-domain example.org --base-url http://example.org": "must start with https://",
		"--backup-every 6h":                                       "--backup-every needs --backup-dir",
		"--backup-dir b --backup-every 6":                         "such as 30m",
		"--backup-dir b --backup-every 0d":                        "such as 30m",
		"--backup-dir b --backup-keep 0":                          "from 1 to",
		"--contact " + strings.Repeat("x", 301):                   "at most 300",
	} {
		if _, err := settled(args, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
	if out := runInProcess(t, 1, "--addr", "127.0.0.1:0", "--data", t.TempDir(), "--backup-dir", os.Args[0]); !strings.Contains(out, "--backup-dir") {
		t.Errorf("a file as the folder: %s", out)
	}
}

func TestHealthFollowsTheServer(t *testing.T) {
	t.Parallel()
	certificate := apptest.NewCertificate(t)
	plain, secure := apptest.NewServer(t), apptest.NewServer(t, certificate.Serve)
	runInProcess(t, 0, "health", "--addr", strings.TrimPrefix(plain.Options.Addr, "127.0.0.1"))
	runInProcess(t, 0, "health", "--addr", secure.Options.Addr, "--tls-cert", certificate.CertFile)
	if out := runInProcess(t, 1, "health", "--addr", secure.Options.Addr); !strings.Contains(out, "400") {
		t.Errorf("plain HTTP to a port of HTTPS: %s", out)
	}
}
