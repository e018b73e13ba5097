package conformance_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const exampleFolder = "testdata/lowball"

// All that the example changes in files that are not its own is one line in the list of games, with its imports.
const (
	listFile    = "http/games/games.go"
	listOpening = "var list = []entry{"
	listLine    = "{lowballproj.Game, lowball.New},"
	listImports = `"parlor/http/internal/lowball"
	lowballproj "parlor/projections/lowball"`
)

// TestTheExampleGameConforms follows docs/add-a-game.md in an overlay, which leaves the source as it is.
func TestTheExampleGameConforms(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it compiles the server again")
	}
	overlay := filepath.Join(t.TempDir(), "overlay.json")
	text, err := json.Marshal(struct{ Replace map[string]string }{exampleFiles(t)})
	must(t, err)
	must(t, os.WriteFile(overlay, text, 0o600))
	// Vet cannot enter a folder that only the overlay has.
	out, err := exec.CommandContext(t.Context(), "go", "test", "-overlay", overlay, "-vet=off", "-buildvcs=false",
		"-count=1", "-v", "-run", "^TestConformance$/^lowball$", ".").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, check := range checks {
		if !strings.Contains(string(out), "--- PASS: TestConformance/lowball/"+check.name) {
			t.Errorf("the check %q did not run:\n%s", check.name, out)
		}
	}
}

func TestTheGuideHasEveryFileAndLineOfTheExample(t *testing.T) {
	t.Parallel()
	guide, err := os.ReadFile("../../../../docs/add-a-game.md")
	must(t, err)
	wanted := []string{"(../" + listFile + ")", listLine, listImports}
	for _, path := range ownFiles(t) {
		wanted = append(wanted, "(../cmd/parlor/e2e/conformance/"+exampleFolder+"/"+path+")")
	}
	for _, text := range wanted {
		if !strings.Contains(string(guide), text) {
			t.Errorf("the guide lacks %s", text)
		}
	}
}

// ownFiles lists the example's files, by their paths from the repository's root.
func ownFiles(t *testing.T) (paths []string) {
	must(t, fs.WalkDir(os.DirFS(exampleFolder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

// exampleFiles maps each file that the example adds or changes to the file with its contents.
func exampleFiles(t *testing.T) map[string]string {
	root, err := filepath.Abs("../../../..")
	must(t, err)
	files := map[string]string{}
	for _, path := range ownFiles(t) {
		if _, err := os.Stat(filepath.Join(root, path)); err == nil {
			t.Fatalf("the example would replace %s", path)
		}
		files[filepath.Join(root, path)], err = filepath.Abs(filepath.Join(exampleFolder, path))
		must(t, err)
	}
	list := filepath.Join(root, listFile)
	files[list] = filepath.Join(t.TempDir(), "games.go")
	must(t, os.WriteFile(files[list], withExample(t, list), 0o600))
	return files
}

// withExample returns the list of games with the example's line at its end.
func withExample(t *testing.T, list string) []byte {
	source, err := os.ReadFile(list)
	must(t, err)
	head, entries, found := strings.Cut(string(source), listOpening)
	if !found {
		t.Fatalf("%s has no %q", listFile, listOpening)
	}
	head = strings.Replace(head, "import (", "import (\n"+listImports, 1)
	entries = strings.Replace(entries, "\n}", "\n"+listLine+"\n}", 1)
	return []byte(head + listOpening + entries)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
