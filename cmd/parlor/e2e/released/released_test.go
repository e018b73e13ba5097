// Package released_test holds today's program to the routes, fields, commands, flags
// and analysts' tables of the released commit, 9a24fd4, which testdata lists.
//
// Never edit a listing to make a test pass. At a release, `go test . -pin PROGRAM`
// rewrites all but routes.txt, and names the documented routes to add to that.
// Its pages come from Server.Routes.
package released_test

import (
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"parlor/cmd/internal/child"
	"parlor/cmd/parlor/internal/apptest"
)

var pin = flag.String("pin", "", "rewrite the listings from this released `program`")

func TestWhatWasReleasedKeepsWorking(t *testing.T) {
	apptest.SkipIfShort(t, "it builds the real program")
	dependOnSources(t)
	program, err := child.FindParlor(t.Context(), cmp.Or(*pin, os.Getenv("PARLOR_PROGRAM")), t.TempDir())
	check(t, err)
	outside := newOutside(t)
	args := []string{
		"serve", "--data", t.TempDir(), "--admin-token", apptest.AdminToken,
		"--webhook-allow", "127.0.0.1/32", "--oidc-issuer", outside,
	}
	for _, provider := range []string{"oidc", "twitch", "discord"} {
		args = append(args, "--"+provider+"-client-id", "id", "--"+provider+"-client-secret", "secret")
	}
	server, err := child.Parlor(t.Context(), "parlor", "", program, args...)
	check(t, err)
	t.Cleanup(server.Stop)
	site := server.Site.String()

	t.Run("commands and flags", func(t *testing.T) { testCommands(t, program) })
	t.Run("fields", func(t *testing.T) { testFields(t, site) })
	t.Run("tables", func(t *testing.T) { testTables(t, site) })
	t.Run("routes", func(t *testing.T) { testRoutes(t, site, outside) })
}

// dependOnSources reads the source folders. The go command cannot see what a built
// program is made of, and would otherwise reuse this test's result after a change.
func dependOnSources(t *testing.T) {
	for _, dir := range []string{"cmd", "domain", "eventstore", "http", "projections", "templates"} {
		check(t, filepath.WalkDir(filepath.Join("../../../..", dir), func(_ string, _ fs.DirEntry, err error) error { return err }))
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// listing returns the lines of a file in testdata.
func listing(t *testing.T, name string) []string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	check(t, err)
	if len(text) == 0 {
		t.Fatalf("%s is empty", name)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

// rewriteIfPinning replaces a listing when the test runs with -pin.
func rewriteIfPinning(t *testing.T, name string, lines []string) {
	t.Helper()
	if *pin != "" {
		check(t, os.WriteFile(filepath.Join("testdata", name), []byte(strings.Join(lines, "\n")+"\n"), 0o644))
	}
}

// newOutside stands for the services that a server calls: an OpenID provider, and any webhook's receiver.
func newOutside(t *testing.T) string {
	outside := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"issuer": "http://%[1]s", "authorization_endpoint": "http://%[1]s/authorize"}`, r.Host)
	}))
	t.Cleanup(outside.Close)
	return outside.URL
}
