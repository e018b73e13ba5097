package templates

import (
	"encoding/json"
	"html/template"
	"maps"
	"regexp"
	"strings"
	"sync"

	"parlor/templates/locale"
)

// scriptMessage finds the id in a script's call of t.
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
