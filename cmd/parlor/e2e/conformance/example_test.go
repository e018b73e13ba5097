package conformance_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const exampleFolder = "testdata/lowball"

// tables is all that the example changes in files that are not its own: a line
// at the end of each layer's table, and the import that the line needs.
var tables = []struct{ file, opening, line, imports string }{
	{"domain/games/games.go", "var all = []Game{", `{Kind: lowball.Kind, Title: "Lowball"},`, "parlor/domain/lowball"},
	{"projections/replay/narrator.go", "var narrators = []narrator{", "lowballNarrator,", ""},
	{"projections/stats/game.go", "var sources = []source{", "lowballSource,", ""},
	{"http/games.go", "return []web.Game{", "lowball.Mount(matches),", "parlor/http/internal/lowball"},
	{"cmd/parlor/internal/apptest/games.go", "var Drivers = []Driver{", "Lowball,", ""},
}

// TestTheExampleGameConforms follows docs/add-a-game.md in an overlay, which leaves the source as it is.
func TestTheExampleGameConforms(t *testing.T) {
	t.Parallel()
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
	var wanted []string
	for _, path := range ownFiles(t) {
		wanted = append(wanted, "(../cmd/parlor/e2e/conformance/"+exampleFolder+"/"+path+")")
	}
	for _, table := range tables {
		wanted = append(wanted, "(../"+table.file+")", table.line, table.imports)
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
	for _, table := range tables {
		path, changed := filepath.Join(root, table.file), filepath.Join(t.TempDir(), "table.go")
		source, err := os.ReadFile(path)
		must(t, err)
		head, rest, found := strings.Cut(string(source), table.opening)
		if !found {
			t.Fatalf("%s has no %q", table.file, table.opening)
		}
		if table.imports != "" {
			head = strings.Replace(head, "import (", "import (\n\""+table.imports+`"`, 1)
		}
		// Each entry is one line, so the first brace that starts a line closes the table.
		end := closingBrace.FindStringIndex(rest)[0]
		must(t, os.WriteFile(changed, []byte(head+table.opening+rest[:end]+"\n"+table.line+rest[end:]), 0o600))
		files[path] = changed
	}
	return files
}

var closingBrace = regexp.MustCompile(`\n\t*}`)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
