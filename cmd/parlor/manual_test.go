package main

import (
	"encoding/csv"
	"flag"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	nats "github.com/nats-io/nats-server/v2/server"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

const repository = "../.."

var (
	fence       = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	link        = regexp.MustCompile(`\]\(([^)]+)\)|src="([^"]+)"`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	// invocation matches a command of Parlor's, and its arguments up to the end of the line or the quotation.
	invocation = regexp.MustCompile("(?m)(?:^|[ `])parlor ([a-z][a-z-]*)([^`#\n]*)")
)

// readPage takes a path from the repository's root.
func readPage(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(repository, page))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// manualPages lists the README and every page under docs.
func manualPages(t *testing.T) []string {
	t.Helper()
	pages := []string{"README.md"}
	for _, folder := range []string{"docs", "docs/reference"} {
		found, err := filepath.Glob(filepath.Join(repository, folder, "*.md"))
		if err != nil || len(found) == 0 {
			t.Fatalf("%s has no pages: %v", folder, err)
		}
		for _, file := range found {
			pages = append(pages, path.Join(folder, filepath.Base(file)))
		}
	}
	return pages
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(text string) (anchors []string) {
	for _, found := range heading.FindAllStringSubmatch(fence.ReplaceAllString(text, ""), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(found[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

// linksOf lists a page's links within the repository, as paths from its root with any anchor.
func linksOf(t *testing.T, page string) (targets []string) {
	t.Helper()
	for _, found := range link.FindAllStringSubmatch(fence.ReplaceAllString(readPage(t, page), ""), -1) {
		target := found[1] + found[2]
		switch {
		case strings.HasPrefix(target, "https://"):
		case strings.HasPrefix(target, "#"):
			targets = append(targets, page+target)
		default:
			targets = append(targets, path.Join(path.Dir(page), target))
		}
	}
	return targets
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	listed := linksOf(t, "README.md")
	for _, page := range manualPages(t) {
		if page != "README.md" && !slices.Contains(listed, page) {
			t.Errorf("the README does not list %s", page)
		}
		for _, target := range linksOf(t, page) {
			file, anchor, anchored := strings.Cut(target, "#")
			if _, err := os.Stat(filepath.Join(repository, file)); err != nil {
				t.Errorf("%s links to %s, which is missing", page, file)
			} else if anchored && !slices.Contains(anchorsOf(readPage(t, file)), anchor) {
				t.Errorf("%s links to %s, which is no heading", page, target)
			}
		}
	}
}

// This covers the examples that cannot be run, because they need a domain, root or other machines.
func TestTheManualsCommandsParse(t *testing.T) {
	t.Parallel()
	parsed := 0
	for _, page := range manualPages(t) {
		text := strings.ReplaceAll(readPage(t, page), "\\\n", "")
		text = strings.ReplaceAll(text, "exec parlor ", "") // Compose's service has the program's name.
		for _, found := range invocation.FindAllStringSubmatch(text, -1) {
			i := slices.IndexFunc(commands, func(c command) bool { return c.name == found[1] })
			if i < 0 {
				t.Errorf("%s: there is no command %q", page, found[1])
				continue
			}
			if !strings.HasPrefix(found[2], " --") {
				continue
			}
			parsed++
			if err := parseFlags(flagsOf(commands[i]), strings.Fields(found[2]), func(string) string { return "" }); err != nil {
				t.Errorf("%s: %s: %v", page, found[0], err)
			}
		}
	}
	if parsed == 0 {
		t.Error("the manual has no commands")
	}
}

// strictShell makes a script fail at its first failed command, and curl at any refusal.
const strictShell = `set -euxo pipefail
shopt -s inherit_errexit
curl() { command curl --noproxy '*' --fail "$@"; }
`

// scriptOf joins a page's bash blocks. A block that needs more than one server on loopback is marked sh.
func scriptOf(t *testing.T, page string) string {
	t.Helper()
	var script strings.Builder
	for _, block := range fence.FindAllStringSubmatch(readPage(t, page), -1) {
		if block[1] == "bash" {
			script.WriteString(block[2])
		} else if strings.Contains(block[2], "curl ") {
			t.Errorf("%s has a block with curl that is not marked bash, and so is not run", page)
		}
	}
	return script.String()
}

// needTools skips a test whose tool is missing. Under CI that is a failure.
func needTools(t *testing.T, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		_, err := exec.LookPath(tool)
		if err != nil && os.Getenv("CI") != "" {
			t.Fatal(err)
		}
		if err != nil {
			t.Skip(err)
		}
	}
}

func TestTheManualsShellExamplesRun(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it runs the built program")
	needTools(t, "bash", "curl", "jq")
	for _, page := range manualPages(t) {
		if script := scriptOf(t, page); script != "" {
			t.Run(page, func(t *testing.T) { runExample(t, script) })
		}
	}
}

// runExample runs a script in a folder whose parlor-data is being served.
func runExample(t *testing.T, script string) {
	t.Parallel()
	folder := t.TempDir()
	s := apptest.NewServer(t, func(o *app.Options) { o.Data = filepath.Join(folder, "parlor-data") })
	shell := exec.CommandContext(t.Context(), "bash", "-c", strictShell+strings.ReplaceAll(script, "http://localhost:8000", s.URL))
	shell.Dir = folder
	shell.Env = []string{
		"PATH=" + apptest.BinaryFolder(t) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"PARLOR_ADMIN_TOKEN=" + apptest.AdminToken,
		// A small demo is quicker.
		"PARLOR_DAYS=2", "PARLOR_PLAYERS=10", "PARLOR_MATCHES=1",
	}
	if out, err := shell.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

// blockWith returns the first of a page's blocks that has a text.
func blockWith(t *testing.T, page, text string) string {
	t.Helper()
	for _, block := range fence.FindAllStringSubmatch(readPage(t, page), -1) {
		if strings.Contains(block[2], text) {
			return block[2]
		}
	}
	t.Fatalf("%s has no block with %q", page, text)
	return ""
}

func TestTheManualsCheckOfADrawAgrees(t *testing.T) {
	t.Parallel()
	needTools(t, "bash", "sha256sum")
	s := apptest.NewServer(t)
	m := s.PlayDuel("Draw")
	view := apptest.Decode[struct {
		DrawSeed       string
		DrawCommitment string
		Winner         struct{ PlayerID string }
	}](s.Get(m.API(""), ""))
	shell := exec.CommandContext(t.Context(), "bash", "-c", blockWith(t, "docs/ducks.md", "sha256sum"))
	shell.Env = append(os.Environ(), "SEED="+view.DrawSeed, "PLAYER_ID="+view.Winner.PlayerID)
	out, err := shell.Output()
	if err != nil {
		t.Fatal(err)
	}
	standings, err := csv.NewReader(strings.NewReader(s.Get(m.API("/standings.csv"), m.Token).OK().Body)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	lot := standings[1][slices.Index(standings[0], "lot")]
	if want := view.DrawCommitment + "  -\n" + lot + "  -\n"; string(out) != want {
		t.Errorf("the example prints\n%swant\n%s", out, want)
	}
}

func TestTheManualsEdgeCarriesAMatch(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it runs the built program")
	freePort := func() string { return strings.TrimPrefix(apptest.FreeAddress(t), "127.0.0.1:") }
	ports := strings.NewReplacer("4223", freePort(), "8000", freePort(), "8001", freePort())
	recipe := ports.Replace(blockWith(t, "docs/failures.md", "nats-server"))

	var last *apptest.Process
	for line := range strings.Lines(recipe) {
		words := strings.Fields(line)
		if words[0] == "nats-server" {
			startNATS(t, words[1:])
			continue
		}
		// The line's own --addr comes after the process's, and so counts.
		last = apptest.PrepareProcess(t, t.TempDir(), words[2:]...)
		last.Edge = words[1] == "edge"
		last.Start()
		apptest.Eventually(t, line+" to reach NATS", func() bool { return strings.Contains(last.Logs.String(), "connected to NATS") })
	}
	m := last.NewMatch(apptest.Obj{"name": "Through the edge"})
	stream := last.Stream(m.API("/stream"))
	last.Join(m, "Ada", "Bob")
	stream.Until(`"players":2`)
	if !last.Edge || !strings.HasPrefix(m.JoinAll, last.URL) {
		t.Errorf("the link %s does not lead to an edge", m.JoinAll)
	}
}

// startNATS runs the server's own code with a command line of its program's.
func startNATS(t *testing.T, args []string) {
	t.Helper()
	options, err := nats.ConfigureOptions(flag.NewFlagSet("nats-server", flag.ContinueOnError), args, nil, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	options.NoSigs = true
	broker, err := nats.NewServer(options)
	if err != nil {
		t.Fatal(err)
	}
	broker.Start()
	t.Cleanup(broker.Shutdown)
	if !broker.ReadyForConnections(apptest.Patience) {
		t.Fatal("NATS did not start")
	}
}
