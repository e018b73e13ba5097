// Package released_test holds today's program to the routes, fields, commands
// and flags of the released commit, 445d801, which testdata lists.
//
// Never edit a listing to make a test pass. At a release, rewrite fields.txt and
// commands.txt with `go test . -pin PROGRAM`, and routes.txt from Server.Routes.
package released_test

import (
	"flag"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"parlor/cmd/internal/child"
)

var pin = flag.String("pin", "", "rewrite the listings from this released `program`")

func TestWhatWasReleasedKeepsWorking(t *testing.T) {
	dependOnSources(t)
	program, err := child.FindParlor(t.Context(), *pin, t.TempDir())
	check(t, err)
	server, err := child.Parlor(t.Context(), "parlor", "", program, "serve", "--data", t.TempDir())
	check(t, err)
	t.Cleanup(server.Stop)
	site := server.Site.String()

	t.Run("commands and flags", func(t *testing.T) { testCommands(t, program) })
	t.Run("routes", func(t *testing.T) { testRoutes(t, site) })
	t.Run("fields", func(t *testing.T) { testFields(t, site) })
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

// fetch makes a request that must succeed, and returns the reply's body.
func fetch(t *testing.T, method, url, body string) []byte {
	t.Helper()
	res := send(t, method, url, body)
	defer res.Body.Close()
	reply, err := io.ReadAll(res.Body)
	if err != nil || res.StatusCode != http.StatusOK {
		t.Fatalf("%s %s: status %d, %v: %s", method, url, res.StatusCode, err, reply)
	}
	return reply
}

// send makes a request with JSON or a form and without a token, and follows no redirect.
func send(t *testing.T, method, url, body string) *http.Response {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	check(t, err)
	req.Header.Set("Content-Type", "application/json")
	if body != "" && body[0] != '{' {
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	res, err := http.DefaultTransport.RoundTrip(req)
	check(t, err)
	return res
}
