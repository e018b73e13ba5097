package templates

import (
	"cmp"
	"encoding/json"
	"html/template"
	"io/fs"
	"maps"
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

var scriptMessage = regexp.MustCompile("\\bt\\([\"`]([\\w.-]+)")

// scriptMessages returns the function that lists, as JSON, the messages that
// some scripts ask t for. With t(`shape.${name}`) those are all below "shape.".
func scriptMessages(l *locale.Language) func([]string) (template.JS, error) {
	var cache sync.Map // It needs no bound: the lists of scripts are written in the program.
	return func(scripts []string) (template.JS, error) {
		key := strings.Join(scripts, " ")
		if known, ok := cache.Load(key); ok {
			return known.(template.JS), nil
		}
		messages, err := messagesOf(l, scripts)
		if err != nil {
			return "", err
		}
		data, err := json.Marshal(messages)
		if err != nil {
			return "", err
		}
		list := template.JS(data) //nolint:gosec // It is JSON, with < and > escaped.
		cache.Store(key, list)
		return list, nil
	}
}

// messagesOf finds the plural forms of the messages in some scripts, in the
// script of every page, and in all that they import.
func messagesOf(l *locale.Language, scripts []string) (map[string]map[string]string, error) {
	modules, err := modulesOf(scripts)
	if err != nil {
		return nil, err
	}
	messages := map[string]map[string]string{}
	for _, name := range modules {
		for _, found := range scriptMessage.FindAllSubmatch(assets().files[name].plain, -1) {
			maps.Copy(messages, l.Forms(string(found[1])))
		}
	}
	return messages, nil
}
