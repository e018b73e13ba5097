package locale

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"parlor/domain"
	"parlor/domain/prose"
)

// A refusal's message has an id that is made from its format: "this game has
// finished" is refusal.thisGameHasFinished. One about a particular field has that
// field's name first; without it, {{.Field}} is the field's label. The format's
// values take their names from the English message, in the order in which it has them.

var (
	formatVerb = regexp.MustCompile(`%[.\d]*[a-zA-Z]`)
	formatWord = regexp.MustCompile(`[a-zA-Z0-9]+`)
	valueName  = regexp.MustCompile(`\{\{\.(\w+)\}\}`)
	// listPlace is the rank in a field's name such as prizes.3.link.
	listPlace = regexp.MustCompile(`\.(\d+)\.`)
)

func refusalID(field, format string) string {
	const mostWords = 12
	words := formatWord.FindAllString(formatVerb.ReplaceAllString(field+" "+format, ""), mostWords)
	for i := 1; i < len(words); i++ {
		words[i] = prose.Capital(words[i])
	}
	return "refusal." + strings.Join(words, "")
}

// Explain words a refusal as a whole sentence for a person. One that only a
// program or an operator can cause has no message of its own: English gives
// its cause as it is, and other languages say what kind it is.
func (l *Language) Explain(r *domain.Refusal) string {
	cause := r.Cause
	if cause == nil {
		cause = &domain.Cause{Format: r.Message}
	}
	for _, id := range []string{refusalID(r.Field, cause.Format), refusalID("", cause.Format)} {
		if english := English.catalog().messages[id]; english != nil {
			return l.Say(id, append(l.named(cause, english.Other), "Field", l.label(r.Field))...)
		}
	}
	if l != English {
		return l.Say("refused." + string(r.Code))
	}
	text := r.Message
	if rest, ok := strings.CutPrefix(text, r.Field+" "); ok && r.Field != "" {
		text = l.label(r.Field) + " " + rest
	}
	return prose.Capital(strings.TrimSuffix(text, ".")) + "."
}

// named pairs a cause's values with the names that its English message has for them.
func (l *Language) named(cause *domain.Cause, english string) (pairs []any) {
	var names []string
	for _, found := range valueName.FindAllStringSubmatch(english, -1) {
		if found[1] != "Field" && !slices.Contains(names, found[1]) {
			names = append(names, found[1])
		}
	}
	verbs := formatVerb.FindAllString(cause.Format, -1)
	for i := range min(len(names), len(verbs), len(cause.Values)) {
		value := cause.Values[i]
		err, _ := value.(error)
		if inner, ok := errors.AsType[*domain.Refusal](err); ok {
			value = l.Explain(inner)
		} else if verbs[i] != "%d" {
			value = fmt.Sprintf(verbs[i], value)
		}
		pairs = append(pairs, names[i], value)
	}
	return pairs
}

// label is what pages call one of the API's fields.
func (l *Language) label(field string) string {
	id, place := "field."+field, ""
	if found := listPlace.FindStringSubmatch(field); found != nil {
		id, place = strings.Replace(id, found[0], ".", 1), found[1]
	}
	if English.catalog().messages[id] == nil {
		id = "field.unnamed"
	}
	return l.Say(id, "Rank", place)
}
