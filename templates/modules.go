package templates

import (
	"fmt"
	"html/template"
	"path"
	"regexp"
	"slices"
	"strings"
)

// pageScript runs on every page.
const pageScript = "page.js"

var scriptImport = regexp.MustCompile(`(?m)^import (?:[^;]* from )?"([^"]+)"`)

func importsOf(name string, source []byte) []string {
	var imports []string
	for _, found := range scriptImport.FindAllSubmatch(source, -1) {
		imports = append(imports, path.Join(path.Dir(name), string(found[1])))
	}
	return imports
}

// modulesOf lists the script of every page, some more scripts, and all that they import, each once.
func modulesOf(scripts []string) ([]string, error) {
	var modules []string
	queue := append([]string{pageScript}, scripts...)
	for len(queue) > 0 {
		name := queue[0]
		queue = queue[1:]
		if slices.Contains(modules, name) {
			continue
		}
		file, ok := assets().files[name]
		if !ok {
			return nil, fmt.Errorf("there is no script %s", name)
		}
		modules = append(modules, name)
		queue = append(queue, file.imports...)
	}
	return modules, nil
}

// preload names all that a page's scripts import, which a browser would find only one
// round trip at a time, and then the files of the next page.
func preload(p Page) (template.HTML, error) {
	own, err := modulesOf(p.Scripts)
	if err != nil {
		return "", err
	}
	next, err := modulesOf(p.Next.Scripts)
	if err != nil {
		return "", err
	}
	var links strings.Builder
	for _, name := range own {
		if name != pageScript && !slices.Contains(p.Scripts, name) {
			links.WriteString("\n" + `<link rel="modulepreload" href="` + AssetURL(name) + `">`)
		}
	}
	for _, name := range next {
		if !slices.Contains(own, name) {
			links.WriteString("\n" + `<link rel="modulepreload" fetchpriority="low" href="` + AssetURL(name) + `">`)
		}
	}
	// Safari ignores rel="prefetch", but every browser fetches a stylesheet that never applies.
	for _, name := range p.Next.Styles {
		links.WriteString("\n" + `<link rel="stylesheet" media="not all" href="` + AssetURL(name) + `">`)
	}
	return template.HTML(links.String()), nil //nolint:gosec // The names are the program's own.
}
