// Package locale words Parlor's messages in each language. A language is one
// catalog under catalogs/, in go-i18n's JSON form.
package locale

import (
	"embed"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

//go:embed catalogs/*.json
var catalogs embed.FS

// Language words messages, numbers and lists.
type Language struct {
	// Tag is its BCP 47 name, such as "pt-BR".
	Tag string

	tag     language.Tag
	printer *message.Printer
	// catalog is read on first use, since most servers meet few languages.
	catalog func() catalog
}

type catalog struct {
	// messages has English for whatever the language lacks.
	messages  map[string]*i18n.Message
	localizer *i18n.Localizer
}

func newLanguage(tag string, read func() map[string]*i18n.Message) *Language {
	l := &Language{Tag: tag, tag: language.MustParse(tag)}
	// Codes, timers and typed numbers have these digits everywhere, so counts do too.
	l.printer = message.NewPrinter(language.MustParse(tag + "-u-nu-latn"))
	l.catalog = sync.OnceValue(func() catalog {
		messages := read()
		bundle := i18n.NewBundle(l.tag)
		bundle.MustAddMessages(l.tag, slices.Collect(maps.Values(messages))...)
		return catalog{messages: messages, localizer: i18n.NewLocalizer(bundle, tag)}
	})
	return l
}

// readCatalog also reads files such as coin.en.json, in which a new game can bring
// its own messages. It panics at a fault, which the catalogs' test finds first.
func readCatalog(tag string) map[string]*i18n.Message {
	messages := map[string]*i18n.Message{}
	parts, _ := fs.Glob(catalogs, "catalogs/*."+tag+".json")
	for _, name := range append(parts, "catalogs/"+tag+".json") {
		data, _ := catalogs.ReadFile(name)
		file, err := i18n.ParseMessageFileBytes(data, name, map[string]i18n.UnmarshalFunc{"json": json.Unmarshal})
		if err != nil {
			panic(name + ": " + err.Error())
		}
		for _, m := range file.Messages {
			messages[m.ID] = m
		}
	}
	if tag == "en" {
		addRefusals(messages)
	}
	return messages
}

// English is the language that the others are translated from.
var English = newLanguage("en", func() map[string]*i18n.Message { return readCatalog("en") })

var (
	all     = findLanguages()
	matcher = newMatcher(all)
)

// findLanguages returns English, and a language for each other catalog.
func findLanguages() []*Language {
	languages := []*Language{English}
	names, _ := fs.Glob(catalogs, "catalogs/*.json")
	for _, name := range names {
		tag := strings.TrimSuffix(path.Base(name), ".json")
		isPart := strings.Contains(tag, ".")
		if tag == English.Tag || isPart {
			continue
		}
		languages = append(languages, newLanguage(tag, func() map[string]*i18n.Message {
			messages := readCatalog(English.Tag)
			maps.Copy(messages, readCatalog(tag))
			return messages
		}))
	}
	return languages
}

// All lists the languages, English first.
func All() []*Language { return slices.Clone(all) }

// Name is what the language calls itself.
func (l *Language) Name() string { return l.catalog().messages["language.name"].Other }

// Direction is "ltr" or "rtl".
func (l *Language) Direction() string {
	script, _ := l.tag.Script()
	if slices.Contains([]string{"Arab", "Hebr", "Thaa"}, script.String()) {
		return "rtl"
	}
	return "ltr"
}
