package api_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

func TestAGeneratedTypeScriptClientCompiles(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it runs a generator and a compiler")
	source, _ := filepath.Abs("../../../../.ci/client")
	modules := filepath.Join(source, "node_modules")
	if _, err := os.Stat(modules); err != nil && os.Getenv("CI") == "" {
		t.Skip("the generator is missing; run npm ci --prefix .ci/client")
	}
	dir := t.TempDir()
	for _, name := range []string{"node_modules", "package.json", "program.ts"} {
		if err := os.Symlink(filepath.Join(source, name), filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	document := apptest.NewServer(t).Get("/api/openapi.json", "").OK(`"servers"`).Body
	if err := os.WriteFile(filepath.Join(dir, "parlor.json"), []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{
		{"openapi-typescript", "parlor.json", "--output", "parlor.ts"},
		{"tsc", "--noEmit", "--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext", "program.ts"},
	} {
		cmd := exec.CommandContext(t.Context(), filepath.Join(modules, ".bin", args[0]), args[1:]...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", args[0], err, out)
		}
	}
}
