package main

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

func withoutToken(o *app.Options) { o.AdminToken = "" }

func tokenIn(t *testing.T, output string) string {
	t.Helper()
	found := regexp.MustCompile(`/signin\?token=(\w+)\n`).FindStringSubmatch(output)
	if found == nil {
		t.Fatalf("no link in %q", output)
	}
	return found[1]
}

func greeting(a *app.App) string {
	var out apptest.Buffer
	greet(a, console{out: &out})
	return out.String()
}

func TestTheFirstLinkIsShownOnlyToATerminal(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, withoutToken)
	if out := greeting(s.App); strings.Contains(out, "token=") || !strings.Contains(out, "parlor operator-link") {
		t.Errorf("a captured greeting is %q", out)
	}
	s.Options.ShowsAdminToken = true
	s.Restart()
	token := tokenIn(t, greeting(s.App))
	s.Restart()
	s.Get("/api/matches", token).OK()
	if out := greeting(s.App); strings.Contains(out, "operator") {
		t.Errorf("a later greeting is %q", out)
	}
}

func TestOperatorLinkReplacesTheToken(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, withoutToken)
	link := func() string { return runInProcess(t, 0, "operator-link", "--data", s.Options.Data) }
	first := link()
	s.Get(strings.TrimSpace(first), "").Is(http.StatusSeeOther)
	second := tokenIn(t, link())
	s.Get("/api/matches", tokenIn(t, first)).Is(http.StatusUnauthorized)
	s.Get("/api/matches", second).OK()

	s.Stop()
	third := tokenIn(t, link())
	s.Start()
	s.Get("/api/matches", second).Is(http.StatusUnauthorized)
	s.Restart()
	s.Get("/api/matches", third).OK()
	if found := apptest.TextsOnDisk(t, s.Options.Data, third); len(found) > 0 || strings.Contains(s.Logs.String(), third) {
		t.Error("the token is stored or logged")
	}
	s.Verify()
	runInProcess(t, 1, "operator-link", "--data", t.TempDir())
}

func TestAConfiguredTokenRetiresTheStoredOne(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, withoutToken)
	stored := tokenIn(t, runInProcess(t, 0, "operator-link", "--data", s.Options.Data))
	s.Options.AdminToken = apptest.AdminToken
	s.Restart()
	if out := runInProcess(t, 1, "operator-link", "--data", s.Options.Data); !strings.Contains(out, "PARLOR_ADMIN_TOKEN") {
		t.Errorf("beside a configured token: %s", out)
	}
	s.Get("/api/matches", apptest.AdminToken).OK()
	backup := t.TempDir()
	runInProcess(t, 0, "backup", "--data", s.Options.Data, "--to", backup)

	s.Options.AdminToken = ""
	for _, dir := range []string{s.Options.Data, backup} {
		s.Stop()
		s.Options.Data = dir
		s.Start()
		s.Get("/api/matches", stored).Is(http.StatusUnauthorized)
		s.Get("/api/matches", apptest.AdminToken).Is(http.StatusUnauthorized)
	}
	s.Verify()
}

func TestABackupCarriesNoUsableToken(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, withoutToken)
	link := func() string { return tokenIn(t, runInProcess(t, 0, "operator-link", "--data", s.Options.Data)) }
	token := link()
	for range 2 { // The second backup is of a folder that was itself restored.
		backup := t.TempDir()
		runInProcess(t, 0, "backup", "--data", s.Options.Data, "--to", backup)
		s.Restart()
		s.Get("/api/matches", token).OK()
		s.Options.Data = backup
		s.Restart()
		s.Get("/api/matches", token).Is(http.StatusUnauthorized)
		token = link()
	}
	s.Verify()
}
