package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"parlor/http/games"
)

// eachSource parses the repository's Go files, tests apart. Paths start at its root.
func eachSource(t *testing.T, visit func(path string, file *ast.File)) {
	t.Helper()
	seen := 0
	err := fs.WalkDir(os.DirFS("../.."), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("../..", path), nil, parser.SkipObjectResolution)
		seen++
		if err == nil {
			visit(path, file)
		}
		return err
	})
	if err != nil || seen == 0 {
		t.Fatalf("read %d files: %v", seen, err)
	}
}

// fileFormat matches the packages that read what people upload.
var fileFormat = regexp.MustCompile(`excelize|^encoding/csv$|^archive/|^image\b|x/image|x/text/encoding`)

func TestImportsPointTowardTheDomainAndTheLog(t *testing.T) {
	t.Parallel()
	layers := []string{"domain", "eventstore", "projections", "templates", "http", "cmd"}
	eachSource(t, func(path string, file *ast.File) {
		top, _, _ := strings.Cut(path, "/")
		if !slices.Contains(layers, top) {
			t.Errorf("%s is outside the layout", path)
		}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			inner, ours := strings.CutPrefix(imported, "parlor/")
			layer, _, _ := strings.Cut(inner, "/")
			switch {
			case ours && slices.Index(layers, layer) > slices.Index(layers, top),
				ours && filepath.Dir(path) == "eventstore",
				top == "eventstore" && strings.HasPrefix(inner, "domain/") && !migrates(path, inner),
				top != "http" && strings.Contains(imported, "labstack/echo"),
				!strings.HasPrefix(path, "http/hub/") && strings.Contains(imported, "r3labs/sse"),
				!strings.HasPrefix(path, "projections/relay/") && !strings.Contains(path, "/cluster/") && strings.Contains(imported, "nats-io"),
				strings.HasPrefix(path, "http/internal/") && !mayImportArea(path, inner),
				top == "domain" && fileFormat.MatchString(imported),
				imported == "C", imported == "unsafe":
				t.Errorf("%s must not import %s", path, imported)
			}
		}
	})
}

// migrates allows the migration the events that it writes. It knows no game.
func migrates(path, imported string) bool {
	return filepath.Dir(path) == "eventstore/migrate" && (imported == "domain/room" || imported == "domain/match")
}

// mayImportArea says which areas of the site an area builds on.
func mayImportArea(path, imported string) bool {
	from := strings.Split(path, "/")[2]
	area, isArea := strings.CutPrefix(imported, "http/internal/")
	area, _, _ = strings.Cut(area, "/")
	_, err := games.All.Named(from)
	switch {
	case !isArea || area == from || area == "web" || area == "upload":
		return true
	case area == "lobby":
		return err == nil || from == "admin"
	case area == "account":
		return err == nil
	}
	return false
}

// isHomeOf reports whether a folder or a file is named after a game, or is
// the one program that serves a game under another name.
func isHomeOf(path, game string) bool {
	return strings.Contains(path, game) || game == "undercover" && filepath.Dir(path) == "cmd/wordindex"
}

// listsGames reports whether a file is the list of games, or the list of those that the projections' tests play.
func listsGames(path string) bool {
	return path == "http/games/games.go" || path == "projections/internal/party/games.go"
}

func TestAGameIsImportedOnlyInItsHomeAndTheList(t *testing.T) {
	t.Parallel()
	eachSource(t, func(path string, file *ast.File) {
		if listsGames(path) {
			return
		}
		for _, game := range games.All.Names() {
			for _, spec := range file.Imports {
				imported := strings.Trim(spec.Path.Value, `"`)
				if strings.HasPrefix(imported, "parlor/") && isHomeOf(imported, game) && !isHomeOf(path, game) {
					t.Errorf("%s must not import %s", path, imported)
				}
			}
		}
	})
}

// A file named after a game is no excuse in these packages, and nor is a field or a function named after one.
func TestTheSharedPackagesNameNoGame(t *testing.T) {
	t.Parallel()
	shared := []string{
		"projections", "projections/analyst", "projections/delivery", "projections/index", "projections/live",
		"projections/relay", "projections/replay", "projections/stats", "projections/verify",
		"http/internal/web", "templates",
	}
	eachSource(t, func(path string, file *ast.File) {
		if !slices.Contains(shared, filepath.Dir(path)) {
			return
		}
		for _, game := range games.All.Names() {
			if isHomeOf(path, game) {
				t.Errorf("%s belongs in a package of %s", path, game)
			}
			for node := range ast.Preorder(file) {
				if name, ok := node.(*ast.Ident); ok && strings.Contains(strings.ToLower(name.Name), game) {
					t.Errorf("%s must not have %s", path, name.Name)
				}
				if text, ok := node.(*ast.BasicLit); ok && text.Value == `"`+game+`"` {
					t.Errorf("%s must not have %s", path, text.Value)
				}
			}
		}
	})
}

func TestTheLayoutNamesNoGame(t *testing.T) {
	t.Parallel()
	layout, err := os.ReadFile("../../templates/pages/layout.html")
	if err != nil {
		t.Fatal(err)
	}
	for _, game := range games.All.Names() {
		if strings.Contains(strings.ToLower(string(layout)), game) {
			t.Errorf("the layout names %s", game)
		}
	}
}

func TestTheDomainImportsNoFileFormat(t *testing.T) {
	t.Parallel()
	formats := regexp.MustCompile(`^(archive|image|mime|html|encoding/(csv|xml))(/|$)`)
	// Any other library might bring a format with it.
	allowedLibraries := regexp.MustCompile(`^(golang.org/x/text|github.com/oklog/ulid|go.mau.fi/util/confusable|github.com/tidwall/btree)(/|$)`)
	eachSource(t, func(path string, file *ast.File) {
		if !strings.HasPrefix(path, "domain/") {
			return
		}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			isLibrary := strings.Contains(imported, ".")
			if formats.MatchString(imported) || isLibrary && !allowedLibraries.MatchString(imported) {
				t.Errorf("%s must not import %s", path, imported)
			}
		}
	})
}

func TestNoSharedTemplateAsksForAGame(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("../../templates/pages/*/*.html")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d templates: %v", len(paths), err)
	}
	for _, path := range append(paths, "../../templates/pages/layout.html", "../../templates/pages/error.html") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, game := range games.All.Names() {
			if found := regexp.MustCompile(`\{\{[^}]*"` + game + `[^}]*\}\}`).Find(text); found != nil && !isHomeOf(path, game) {
				t.Errorf("%s has %s", path, found)
			}
		}
	}
}

func TestNoPackageIsLarge(t *testing.T) {
	t.Parallel()
	const mostFiles = 32
	files := map[string]int{}
	eachSource(t, func(path string, _ *ast.File) { files[filepath.Dir(path)]++ })
	for dir, n := range files {
		if n > mostFiles {
			t.Errorf("%s has %d source files; split it", dir, n)
		}
	}
}

func TestTheDomainHasNoClockChanceOrIO(t *testing.T) {
	t.Parallel()
	banned := []string{"os", "net", "net/http", "log", "log/slog", "database/sql", "crypto/rand", "math/rand", "syscall"}
	impure := map[string]func(name string) bool{
		"time": func(name string) bool {
			return slices.Contains([]string{"Now", "Since", "Until", "Sleep", "After", "AfterFunc", "NewTimer", "NewTicker", "Local", "LoadLocation"}, name)
		},
		"rand": func(name string) bool { return name != "Rand" },
		"ulid": func(name string) bool { return name == "Make" || name == "Now" || name == "DefaultEntropy" },
		"fmt":  func(name string) bool { return strings.HasPrefix(name, "Print") },
	}
	eachSource(t, func(path string, file *ast.File) {
		// The driver of the games' tests seeds their chance.
		if !strings.HasPrefix(path, "domain/") || filepath.Dir(path) == "domain/match/matchtest" {
			return
		}
		for _, spec := range file.Imports {
			if slices.Contains(banned, strings.Trim(spec.Path.Value, `"`)) {
				t.Errorf("%s must not import %s", path, spec.Path.Value)
			}
		}
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if pkg, ok := selector.X.(*ast.Ident); ok && impure[pkg.Name] != nil && impure[pkg.Name](selector.Sel.Name) {
					t.Errorf("%s must not use %s.%s", path, pkg.Name, selector.Sel.Name)
				}
			}
		}
	})
}
