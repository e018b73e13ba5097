package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// eachSource parses the repository's Go files, tests apart. Paths start at its root.
func eachSource(t *testing.T, visit func(path string, file *ast.File)) {
	t.Helper()
	seen := 0
	err := fs.WalkDir(os.DirFS("../.."), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("../..", path), nil, parser.SkipObjectResolution)
		if seen++; err == nil {
			visit(path, file)
		}
		return err
	})
	if err != nil || seen == 0 {
		t.Fatalf("read %d files: %v", seen, err)
	}
}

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
				top == "eventstore" && strings.HasPrefix(inner, "domain/"),
				top != "http" && strings.Contains(imported, "labstack/echo"),
				!strings.HasPrefix(path, "http/hub/") && strings.Contains(imported, "r3labs/sse"),
				imported == "C":
				t.Errorf("%s must not import %s", path, imported)
			}
		}
	})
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
		if !strings.HasPrefix(path, "domain/") {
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
