package http

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"parlor/http/games"
	"parlor/http/internal/web"
)

// The API is described in one YAML file for each area, and served as one document.
//
//go:embed openapi/*.yaml
var openAPIParts embed.FS

// tree is a YAML mapping. The files' shape is OpenAPI's to define, not ours.
type tree = map[string]any

func describe(site *web.Site) ([]byte, error) {
	names, err := fs.Glob(openAPIParts, "openapi/*.yaml")
	if err != nil {
		return nil, err
	}
	whole := tree{
		"paths": tree{},
		"components": tree{"schemas": tree{
			"Game":      tree{"enum": games.All.Names()},
			"MatchGame": tree{"enum": games.All.MatchNames()},
		}},
	}
	generated, err := site.OpenAPI()
	if err != nil {
		return nil, err
	}
	var fromRoutes tree
	if err := json.Unmarshal(generated, &fromRoutes); err != nil {
		return nil, err
	}
	for _, name := range names {
		text, err := openAPIParts.ReadFile(name)
		if err != nil {
			return nil, err
		}
		var part tree
		err = yaml.Unmarshal(text, &part)
		if err == nil {
			err = merge(whole, part)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	nameOperations(whole["paths"].(tree))
	separateVariants(whole["components"].(tree)["schemas"].(tree))
	// A schema that a Go type describes replaces the one of its name in YAML.
	for name := range fromRoutes["components"].(tree)["schemas"].(tree) {
		delete(whole["components"].(tree)["schemas"].(tree), name)
	}
	if err := merge(whole, fromRoutes); err != nil {
		return nil, err
	}
	return json.MarshalIndent(whole, "", " ")
}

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

// nameOperations gives each operation an id from its method and path, so that
// POST /api/matches/{id}/close-vote is postMatchesByIdCloseVote.
func nameOperations(paths tree) {
	for path, operations := range paths {
		for method, operation := range operations.(tree) {
			if operation, ok := operation.(tree); ok {
				operation["operationId"] = web.OperationID(method, path)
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
