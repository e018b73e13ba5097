// These tests use one server through HTTP alone. They import neither a browser
// driver nor NATS, so that one of them compiles quickly.
package api_test

import (
	"os/exec"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

type obj = apptest.Obj

func TestMain(m *testing.M) { apptest.Main(m) }

func TestTheseTestsCompileNoBrowserDriverAndNoNATS(t *testing.T) {
	t.Parallel()
	deps, err := exec.Command("go", "list", "-deps", "-test", "-buildvcs=false", ".").Output()
	if err != nil || !strings.Contains(string(deps), "/apptest\n") {
		t.Fatalf("go list: %v\n%s", err, deps)
	}
	for dep := range strings.Lines(string(deps)) {
		if strings.Contains(dep, "chromedp") || strings.Contains(dep, "nats-io") {
			t.Errorf("they compile %s", dep)
		}
	}
}
