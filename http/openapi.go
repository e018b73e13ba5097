package http

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"
	"go.yaml.in/yaml/v3"

	"parlor/domain/games"
	"parlor/domain/prose"
)

// The API is described in one YAML file for each area, and served as one document.
//
//go:embed openapi/*.yaml
var openAPIParts embed.FS

// tree is a YAML mapping. The files' shape is OpenAPI's to define, not ours.
type tree = map[string]any

var openAPI = sync.OnceValues(func() ([]byte, error) {
	names, err := fs.Glob(openAPIParts, "openapi/*.yaml")
	if err != nil {
		return nil, err
	}
	whole := tree{"components": tree{"schemas": tree{
		"Game":      tree{"enum": games.Names()},
		"MatchGame": tree{"enum": games.MatchNames()},
	}}}
	for _, name := range names {
		text, err := openAPIParts.ReadFile(name)
		if err != nil {
			return nil, err
		}
		var part tree
		if err = yaml.Unmarshal(text, &part); err == nil {
			err = merge(whole, part)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	nameOperations(whole["paths"].(tree))
	separateVariants(whole["components"].(tree)["schemas"].(tree))
	return json.MarshalIndent(whole, "", " ")
})

// merge adds a file to the document. Lists under enum and anyOf are joined, so that
// each game adds its own phases and schemas to those of a match.
func merge(whole, part tree) error {
	for key, value := range part {
		existing, taken := whole[key]
		if !taken {
			whole[key] = value
			continue
		}
		dstList, isList := existing.([]any)
		srcList, alsoList := value.([]any)
		if isList && alsoList && (key == "enum" || key == "anyOf") {
			whole[key] = union(dstList, srcList)
			continue
		}
		dstTree, isTree := existing.(tree)
		srcTree, alsoTree := value.(tree)
		if !isTree || !alsoTree {
			return fmt.Errorf("%s is defined twice", key)
		}
		if err := merge(dstTree, srcTree); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func union(list, more []any) []any {
	for _, item := range more {
		if !slices.ContainsFunc(list, func(listed any) bool { return reflect.DeepEqual(listed, item) }) {
			list = append(list, item)
		}
	}
	return list
}

var pathWord = regexp.MustCompile(`\{?[a-zA-Z]+`)

// nameOperations gives each operation an id from its method and path, so that
// POST /api/matches/{id}/close-vote is postMatchesByIdCloseVote.
func nameOperations(paths tree) {
	for path, operations := range paths {
		name := ""
		for _, word := range pathWord.FindAllString(strings.TrimPrefix(path, "/api"), -1) {
			if parameter, ok := strings.CutPrefix(word, "{"); ok {
				name, word = name+"By", parameter
			}
			name += prose.Capital(word)
		}
		for method, operation := range operations.(tree) {
			if operation, ok := operation.(tree); ok {
				operation["operationId"] = method + name
			}
		}
	}
}

// separateVariants rewrites a schema that has both shared properties and each
// game's anyOf as an allOf of the two. Generators of clients misread the first form.
func separateVariants(schemas tree) {
	for name, schema := range schemas {
		if shared := schema.(tree); shared["anyOf"] != nil && shared["properties"] != nil {
			schemas[name] = tree{"allOf": []tree{shared, {"anyOf": shared["anyOf"]}}}
			delete(shared, "anyOf")
		}
	}
}

func serveOpenAPI(c echo.Context) error {
	document, err := openAPI()
	if err != nil {
		return err
	}
	return c.JSONBlob(http.StatusOK, document)
}
