package locale

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"parlor/domain"
)

// englishOnly finds the files that refuse only operators and analysts.
var englishOnly = regexp.MustCompile(`^cmd/|analyst|^domain/operator/|^projections/(index|replay)/|^http/internal/admin/`)

// refusalIn returns the field and the format of a refusal that a node makes, where they are literals.
func refusalIn(node ast.Node) (field, format string) {
	literal := func(e ast.Expr) (text string) {
		if l, ok := e.(*ast.BasicLit); ok {
			text, _ = strconv.Unquote(l.Value)
		}
		return text
	}
	switch n := node.(type) {
	case *ast.CallExpr:
		switch strings.TrimPrefix(types.ExprString(n.Fun), "domain.") {
		case "BadField":
			return literal(n.Args[0]), literal(n.Args[1])
		case "Refuse", "SlowDown":
			return "", literal(n.Args[1])
		}
	case *ast.CompositeLit:
		for _, element := range n.Elts {
			pair, ok := element.(*ast.KeyValueExpr)
			if ok && n.Type != nil && types.ExprString(n.Type) == "domain.Refusal" && types.ExprString(pair.Key) == "Message" {
				return "", literal(pair.Value)
			}
		}
	}
	return "", ""
}

func TestEveryRefusalThatAPersonCanMeetHasAMessage(t *testing.T) {
	listed, err := os.ReadFile("testdata/api-only.txt")
	if err != nil {
		t.Fatal(err)
	}
	english, apiOnly, formats := readCatalog("en"), strings.Fields(string(listed)), map[string]string{}
	for name, text := range sources(t) {
		if !strings.HasSuffix(name, ".go") || englishOnly.MatchString(name) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			field, format := refusalIn(node)
			if format == "" {
				continue
			}
			id := refusalID(field, format)
			if english[id] == nil && english[refusalID("", format)] != nil {
				id = refusalID("", format)
			}
			if other, ok := formats[id]; ok && english[id] != nil && formatVerb.ReplaceAllString(other, "") != formatVerb.ReplaceAllString(format, "") {
				t.Errorf("%q and %q share the id %s", other, format, id)
			}
			if formats[id] = format; english[id] == nil && !slices.Contains(apiOnly, id) {
				t.Errorf("%s: add %s to the catalogs, or to testdata/api-only.txt if no page can cause it: %s %q", name, id, field, format)
			}
		}
	}
	for id := range english {
		if strings.HasPrefix(id, "refusal.") && formats[id] == "" {
			t.Errorf("%s is unused", id)
		}
	}
}

func TestARefusalIsASentenceWithoutFieldNames(t *testing.T) {
	_, tooLong := domain.CleanLine("prizes.10.name", "four", 3)
	for err, want := range map[error]string{
		domain.BadField("words.undercover", "is empty"): "The undercover word is empty.",
		tooLong: "The name of prize 10 has 4 characters; the most is 3.",
		domain.BadField("denyList", "has a fault in %.40q: the %s", "x", domain.BadField("entry", "is empty")): `The list of denied words has a fault in "x". The entry is empty.`,
		domain.Refuse(domain.Invalid, "the body is not UTF-8"):                                                 "The body is not UTF-8.",
	} {
		refusal, _ := errors.AsType[*domain.Refusal](err)
		if got := English.Explain(refusal); got != want {
			t.Errorf("%q gives %q, want %q", err, got, want)
		}
		if got := Pseudo.Explain(refusal); regexp.MustCompile(`[a-z]{2}`).MatchString(got) {
			t.Errorf("%q has English in %q", err, got)
		}
	}
}
