package locale

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"parlor/domain"
)

// idArgument says which argument of each function that makes a refusal is the id.
var idArgument = map[string]int{"Refuse": 1, "BadField": 1, "SlowDown": 1, "NewRefusal": 2}

// refusalCall is a place where the program makes a refusal.
type refusalCall struct {
	file       string
	id         string
	valueNames []string
}

func refusalCalls(t *testing.T) []refusalCall {
	t.Helper()
	var calls []refusalCall
	for name, text := range sources(t) {
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok || call.Ellipsis.IsValid() {
				continue
			}
			function, qualified := strings.CutPrefix(types.ExprString(call.Fun), "domain.")
			at, ok := idArgument[function]
			if !ok || !qualified && file.Name.Name != "domain" {
				continue
			}
			found := refusalCall{file: name, id: literal(call.Args[at])}
			for i := at + 1; i+1 < len(call.Args); i += 2 {
				found.valueNames = append(found.valueNames, literal(call.Args[i]))
			}
			calls = append(calls, found)
		}
	}
	return calls
}

// literal returns the text of a string literal, and "" for any other expression.
func literal(e ast.Expr) string {
	l, ok := e.(*ast.BasicLit)
	if !ok {
		return ""
	}
	text, _ := strconv.Unquote(l.Value)
	return text
}

var valueName = regexp.MustCompile(`\{\{\.(\w+)\}\}`)

// valueNames lists the values that a sentence needs from its caller, sorted.
func valueNames(sentence string) []string {
	var names []string
	for _, found := range valueName.FindAllStringSubmatch(sentence, -1) {
		if found[1] != "Field" {
			names = append(names, found[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestEveryRefusalHasASentenceWithItsValuesAndNoneIsUnused(t *testing.T) {
	sentences := domain.RefusalSentences()
	used := map[string]bool{}
	for _, call := range refusalCalls(t) {
		used[call.id] = true
		sentence, ok := sentences[call.id]
		if !ok {
			t.Errorf("%s: domain/refusals has no sentence with the id %q", call.file, call.id)
			continue
		}
		slices.Sort(call.valueNames)
		if want := valueNames(sentence); !slices.Equal(call.valueNames, want) {
			t.Errorf("%s: %s is given %v, want %v", call.file, call.id, call.valueNames, want)
		}
	}
	for id := range sentences {
		if !used[id] {
			t.Errorf("%s is unused", id)
		}
		if !strings.HasPrefix(id, translatedPrefix) && !strings.HasPrefix(id, "api.") {
			t.Errorf(`%s must start with %q, or with "api." if no page can cause it`, id, translatedPrefix)
		}
	}
}

// The test of every language holds the other catalogs to the English one.
func TestTheEnglishCatalogWordsOnlyRefusalsThatExist(t *testing.T) {
	sentences := domain.RefusalSentences()
	for id, message := range readCatalog("en") {
		if !strings.HasPrefix(id, translatedPrefix) {
			continue
		}
		if sentences[id] == "" {
			t.Errorf("%s is not in domain/refusals", id)
		}
		for _, name := range valueNames(message.Other) {
			if !slices.Contains(valueNames(sentences[id]), name) {
				t.Errorf("%s shows %s, which the refusal does not have", id, name)
			}
		}
	}
}

func TestARefusalIsASentenceWithoutFieldNames(t *testing.T) {
	_, tooLong := domain.CleanLine("prizes.10.name", "four", 3)
	for err, want := range map[error]string{
		domain.BadField("words.undercover", "refusal.empty"): "The undercover word is empty.",
		domain.BadField("version", "refusal.notWholeNumber"): "The version must be a whole number.",
		tooLong: "The name of prize 10 has 4 characters; the most is 3.",
		domain.BadField("denyList", "refusal.badDenyEntry", "Entry", domain.Quote("x"), "Cause", domain.BadField("entry", "refusal.empty")): `The list of denied words has a fault in "x". The entry is empty.`,
		domain.Refuse(domain.Invalid, "api.bodyNotUTF8"): "The body is not UTF-8.",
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

func TestARefusalNamesAnyFieldInAnyLanguage(t *testing.T) {
	for _, l := range All() {
		for _, id := range []string{"refusal.notWholeNumber", "api.null"} {
			if got := l.Explain(domain.NewRefusal(domain.Invalid, "guestOffset", id)); !strings.Contains(got, "guestOffset") {
				t.Errorf("%s: %q names no field", l.Tag, got)
			}
		}
	}
}
