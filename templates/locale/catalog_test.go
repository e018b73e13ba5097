package locale

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nicksnyder/go-i18n/v2/i18n"
)

// sources reads the program's Go, templates and scripts, without tests.
func sources(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	root := os.DirFS("../..")
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		if err != nil || !slices.Contains([]string{".go", ".html", ".js"}, path.Ext(name)) || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(root, name)
		files[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

var (
	quotedID = regexp.MustCompile("[\"`]([a-z]\\w*\\.[\\w.-]*)")
	askedID  = regexp.MustCompile(`(?:[{( ]th? |\bt\(|\bSay\((?:c, )?)"([a-z]\w*\.[\w.-]*\w)"`)
)

// A message is used if its id is quoted somewhere, or a start of it that ends in a dot.
func TestNoMessageIsMissingOrUnused(t *testing.T) {
	english := readCatalog("en")
	quoted := map[string]bool{}
	for name, text := range sources(t) {
		for _, found := range quotedID.FindAllStringSubmatch(text, -1) {
			quoted[found[1]] = true
		}
		for _, found := range askedID.FindAllStringSubmatch(text, -1) {
			if english[found[1]] == nil {
				t.Errorf("%s asks for %s, which is missing", name, found[1])
			}
		}
	}
	for id := range english {
		used := quoted[id]
		for i := range id {
			used = used || id[i] == '.' && quoted[id[:i+1]]
		}
		if !used {
			t.Errorf("%s is unused", id)
		}
	}
}

var (
	value = regexp.MustCompile(`\{\{.*?\}\}|\{\w+\}`)
	tag   = regexp.MustCompile(`<[^>]*>`)
)

// slots lists a text's values and markup. A plural form may spell its count out.
func slots(text string, plural bool) []string {
	found := slices.DeleteFunc(value.FindAllString(text, -1), func(v string) bool { return plural && v == "{{.Count}}" })
	return slices.Compact(slices.Sorted(slices.Values(append(found, tag.FindAllString(text, -1)...))))
}

func TestEveryLanguageHasEveryMessageWithItsValuesAndForms(t *testing.T) {
	english := readCatalog("en")
	for _, l := range All() {
		own := readCatalog(l.Tag)
		for _, id := range slices.Sorted(maps.Keys(own)) {
			if english[id] == nil {
				t.Errorf("%s has %s, which English lacks", l.Tag, id)
			}
		}
		for _, id := range slices.Sorted(maps.Keys(english)) {
			if own[id] == nil {
				t.Errorf("%s lacks %s", l.Tag, id)
				continue
			}
			plural := english[id].One != ""
			for form, text := range formsOf(own[id]) {
				if got, want := slots(*text, plural), slots(english[id].Other, plural); *text != "" && !slices.Equal(got, want) {
					t.Errorf("%s: %s (%s) has %v, want %v", l.Tag, id, form, got, want)
				}
			}
			if strings.Contains(english[id].Other, "{{.Count}}") && !strings.Contains(own[id].Other, "{{.Count}}") {
				t.Errorf("%s: %s does not show its count", l.Tag, id)
			}
			// These counts reach every form of every language.
			for _, count := range []int{0, 1, 2, 3, 5, 11, 21, 100, 1_000_000} {
				if _, err := l.catalog().localizer.Localize(&i18n.LocalizeConfig{MessageID: id, PluralCount: count}); plural && err != nil {
					t.Errorf("%s: %s for %d: %v", l.Tag, id, count, err)
					break
				}
			}
		}
	}
}

func TestValuesAreEscapedAndNumbersWritten(t *testing.T) {
	html, err := English.HTML("list.end", "Most", "<b>", "Last", 12345)
	if want := "<bdi>&lt;b&gt;</bdi> and 12,345"; string(html) != want || err != nil {
		t.Errorf("got %q, %v", html, err)
	}
	if got := English.List([]string{English.Ordinal(1), English.Ordinal(12), English.Ordinal(1023)}); got != "1st, 12th and 1,023rd" {
		t.Errorf("got %q", got)
	}
}

// Any value but URL is wrapped in <bdi>, which would break the attribute that it stands in.
func TestOnlyAURLStandsInsideATag(t *testing.T) {
	for id, message := range readCatalog("en") {
		for _, markup := range tag.FindAllString(message.Other, -1) {
			if value.MatchString(strings.ReplaceAll(markup, "{{.URL}}", "")) {
				t.Errorf("%s has a value in %s", id, markup)
			}
		}
	}
	html, err := English.HTML("control.useNetwork", "URL", `http://host/?a="&b`)
	if want := `<a href="http://host/?a=&#34;&amp;b">`; !strings.HasPrefix(string(html), want) || err != nil {
		t.Errorf("got %q, %v", html, err)
	}
}
