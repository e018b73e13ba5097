package main

import (
	"context"
	"flag"
	"regexp"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

// runInProcess runs a command that ends by itself, requires an exit status, and returns all that it wrote.
func runInProcess(t testing.TB, status int, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), apptest.Patience)
	defer cancel()
	var out apptest.Buffer
	if got := run(ctx, args, console{out: &out, err: &out, getenv: func(string) string { return "" }}); got != status {
		t.Fatalf("parlor %s: status %d, want %d: %s", strings.Join(args, " "), got, status, &out)
	}
	return out.String()
}

func flagsOf(cmd command) *flag.FlagSet {
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	cmd.setup(flags)
	return flags
}

func TestHelpHasEveryCommandAndFlagWithExamplesThatParse(t *testing.T) {
	t.Parallel()
	overview := runInProcess(t, 0, "--help")
	for _, cmd := range commands {
		if !strings.Contains(overview, cmd.summary) || !strings.Contains(overview, "parlor "+cmd.name+" ") {
			t.Errorf("--help lacks %s or its example", cmd.name)
		}
		help := runInProcess(t, 0, cmd.name, "--help")
		flagsOf(cmd).VisitAll(func(f *flag.Flag) {
			if !strings.Contains(help, "--"+f.Name+" ") || !strings.Contains(help, variableOf(f.Name)+"\n") {
				t.Errorf("%s --help lacks --%s or its variable", cmd.name, f.Name)
			}
		})
		for _, example := range cmd.examples {
			first, _, _ := strings.Cut(example, "&&")
			if err := parseFlags(flagsOf(cmd), strings.Fields(first)[2:], func(string) string { return "" }); err != nil || !strings.Contains(help, example) {
				t.Errorf("%s: is not shown, or %v", example, err)
			}
		}
	}
}

func TestVersionNamesTheBuild(t *testing.T) {
	t.Parallel()
	if status, out := apptest.RunBinary(t, "--version"); status != 0 || !regexp.MustCompile(`^parlor \S+\n$`).MatchString(out) {
		t.Errorf("status %d: %q", status, out)
	}
}

func TestMistakesOnTheCommandLineAreNamed(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		args, want string
		status     int
	}{
		{"sevre", `no command "sevre"`, 2},
		{"serve --log-format xml", "text or json", 2},
		{"edge --log-level loud", "debug, info, warn or error", 2},
		{"edge --origin 127.0.0.1:8000", "must look like", 2},
		{"edge --origin http://127.0.0.1:8000#top", "must look like", 2},
		{"serve --weekdays=yes", "for --weekdays: it must be true or false", 2},
		{"serve --max-open-matches 10,000", "for --max-open-matches: it must be a whole number", 2},
		{"serve --port 80", "there is no flag --port", 2},
		{"backup --to", "a value must follow --to", 2},
		{"edge", "--origin and --nats", 1},
		{"backup", "--to", 1},
		{"serve --weekend fri,sat", "--weekend needs --weekdays", 1},
		{"serve --max-open-matches 0", "at least 1", 1},
		{"serve --addr 8000", "like :8000", 1},
	} {
		args := strings.Fields(c.args)
		if args[0] == "serve" {
			args = append(args, "--data", t.TempDir())
		}
		if out := runInProcess(t, c.status, args...); !strings.Contains(out, c.want) {
			t.Errorf("parlor %s: no %q in %s", c.args, c.want, out)
		}
	}
}

func TestMistakesInTheTLSFlagsStopTheStart(t *testing.T) {
	t.Parallel()
	one := apptest.NewCertificate(t)
	other := apptest.NewCertificate(t)
	for want, flags := range map[string][]string{
		"go together":    {"--tls-cert", one.CertFile},
		"does not match": {"--tls-cert", one.CertFile, "--tls-key", other.KeyFile},
	} {
		if out := runInProcess(t, 1, append([]string{"--addr", "127.0.0.1:0", "--data", t.TempDir()}, flags...)...); !strings.Contains(out, want) {
			t.Errorf("%v: no %q in %s", flags, want, out)
		}
	}
}

func TestAVariableIsToldWhatItsFlagTakes(t *testing.T) {
	flags := flag.NewFlagSet("serve", flag.ContinueOnError)
	flags.Bool("weekdays", false, "")
	err := parseFlags(flags, nil, func(string) string { return "yes" })
	if want := "PARLOR_WEEKDAYS: it must be true or false"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestServesHelpHasTheEverydayFlagsFirst(t *testing.T) {
	t.Parallel()
	help := runInProcess(t, 0, "serve", "--help")
	order := regexp.MustCompile(`(?s)for it:\n\nEveryday:\n  --addr .*--acme-domain .*\nDemocracy:\n.*\nSign-in:\n.*--twitch-client-id .*\nLimits:\n`)
	if !order.MatchString(help) || strings.Count(help, "PARLOR_ACME_DOMAIN") != 1 {
		t.Errorf("the help is %s", help)
	}
}
