package locale

import (
	"fmt"
	"html/template"
	"reflect"
	"strings"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/feature/plural"
	"golang.org/x/text/number"
)

// A message's values are pairs of a name and a value. Whole numbers are written
// as the language writes them, and the one named Count picks the plural form.

// Text words a message that has no markup.
func (l *Language) Text(id string, values ...any) (string, error) {
	return l.localize(id, values, func(_ string, value any) string { return fmt.Sprint(value) })
}

// Say is Text for Go code, whose ids the catalogs' test has checked. A message
// that cannot be worded shows as its id.
func (l *Language) Say(id string, values ...any) string {
	text, err := l.Text(id, values...)
	if err != nil {
		return id
	}
	return text
}

// HTML words a message that may have markup. A text is escaped, and isolated so
// that a name in another direction cannot reorder its sentence. A value of type
// template.HTML goes in as it is, and the one named URL, which stands in an attribute, is only escaped.
func (l *Language) HTML(id string, values ...any) (template.HTML, error) {
	html, err := l.localize(id, values, func(name string, value any) string {
		if markup, ok := value.(template.HTML); ok {
			return string(markup)
		}
		text := template.HTMLEscapeString(fmt.Sprint(value))
		if name == "URL" {
			return text
		}
		return "<bdi>" + text + "</bdi>"
	})
	return template.HTML(html), err //nolint:gosec // Catalogs are ours, and the values are escaped.
}

func (l *Language) localize(id string, values []any, write func(name string, value any) string) (string, error) {
	if len(values)%2 != 0 {
		return "", fmt.Errorf("the values of %s are not pairs", id)
	}
	data := make(map[string]string, len(values)/2)
	config := &i18n.LocalizeConfig{MessageID: id, TemplateData: data}
	for i := 0; i < len(values); i += 2 {
		name := fmt.Sprint(values[i])
		value := reflect.ValueOf(values[i+1])
		if !value.CanInt() {
			data[name] = write(name, values[i+1])
			continue
		}
		data[name] = l.Number(int(value.Int()))
		if name == "Count" {
			config.PluralCount = value.Int()
		}
	}
	text, err := l.catalog().localizer.Localize(config)
	if text != "" {
		return text, nil // A message without plural forms has given its only one.
	}
	return "", err
}

// Number writes 12345 as 12,345 in English.
func (l *Language) Number(n int) string { return l.printer.Sprintf("%d", n) }

// Decimal writes 1234.5 as 1,234.5 in English.
func (l *Language) Decimal(v float64, options ...number.Option) string {
	return l.printer.Sprint(number.Decimal(v, options...))
}

// Ordinal writes 2 as 2nd in English.
func (l *Language) Ordinal(n int) string {
	id := "ordinal.usual"
	switch plural.Ordinal.MatchPlural(l.tag, n, 0, 0, 0, 0) {
	case plural.One:
		id = "ordinal.first"
	case plural.Two:
		id = "ordinal.second"
	case plural.Few:
		id = "ordinal.third"
	}
	return l.Say(id, "Number", n)
}

// List writes "a, b and c" in English.
func (l *Language) List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return l.Say("list.end", "Most", strings.Join(items[:last], l.Say("list.separator")), "Last", items[last])
}

// Forms returns the plural forms, by CLDR's names, of each message whose id
// is this one or, if it ends in a dot, starts with it.
func (l *Language) Forms(wanted string) map[string]map[string]string {
	found := map[string]map[string]string{}
	for id, m := range l.catalog().messages {
		below := strings.HasSuffix(wanted, ".") && strings.HasPrefix(id, wanted)
		if id != wanted && !below {
			continue
		}
		found[id] = map[string]string{}
		for name, text := range formsOf(m) {
			if *text != "" {
				found[id][name] = *text
			}
		}
	}
	return found
}

func formsOf(m *i18n.Message) map[string]*string {
	return map[string]*string{
		"zero":  &m.Zero,
		"one":   &m.One,
		"two":   &m.Two,
		"few":   &m.Few,
		"many":  &m.Many,
		"other": &m.Other,
	}
}
