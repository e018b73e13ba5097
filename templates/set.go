package templates

import (
	"cmp"
	"html/template"
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"parlor/templates/locale"
)

// sets has the templates in each language, by its tag. Each is parsed on first use.
var sets = func() map[string]func() *template.Template {
	sets := map[string]func() *template.Template{}
	for _, l := range append(locale.All(), locale.Pseudo) {
		sets[l.Tag] = sync.OnceValue(func() *template.Template { return template.Must(parse(l)) })
	}
	return sets
}()

func setIn(tag string) *template.Template {
	if set, ok := sets[cmp.Or(tag, locale.English.Tag)]; ok {
		return set()
	}
	return sets[locale.Named(tag).Tag]()
}

// fixedMessage finds a message without values. It is worded once, as the template
// is parsed, which keeps a translated page cheap: see BenchmarkPlayPage.
var fixedMessage = regexp.MustCompile(`\{\{(th?) "([\w.-]+)"\}\}`)

func parse(l *locale.Language) (*template.Template, error) {
	set := template.New("").Option("missingkey=error").Funcs(functions)
	set.Funcs(template.FuncMap{
		"t":              l.Text,
		"th":             l.HTML,
		"number":         l.Number,
		"ordinal":        l.Ordinal,
		"list":           l.List,
		"explain":        l.Explain,
		"language":       func() *locale.Language { return l },
		"languages":      locale.All,
		"scriptMessages": scriptMessages(l),
		"part":           func(p Part) (template.HTML, error) { return renderPart(set, p) },
	})
	err := fs.WalkDir(pages, "pages", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source, _ := pages.ReadFile(name) // It is embedded.
		_, err = set.New(name).Parse(wordFixedMessages(l, string(source)))
		return err
	})
	if err != nil {
		return nil, err
	}
	return set, nil
}

func renderPart(set *template.Template, p Part) (template.HTML, error) {
	if p.Name == "" {
		return "", nil
	}
	var html strings.Builder
	if err := set.ExecuteTemplate(&html, p.Name, p.Data); err != nil {
		return "", err
	}
	return template.HTML(html.String()), nil //nolint:gosec // html/template has just escaped it.
}

func wordFixedMessages(l *locale.Language, source string) string {
	return fixedMessage.ReplaceAllStringFunc(source, func(action string) string {
		found := fixedMessage.FindStringSubmatch(action)
		function := found[1]
		text, err := l.Text(found[2])
		switch {
		case err != nil:
			return action // It fails where it is used.
		case function == "t":
			return template.HTMLEscapeString(text)
		}
		return text
	})
}
