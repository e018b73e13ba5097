package locale

import (
	"errors"
	"regexp"
	"strings"

	"github.com/nicksnyder/go-i18n/v2/i18n"

	"parlor/domain"
	"parlor/domain/prose"
)

// translatedPrefix starts the id of each refusal that a person can meet on a page.
const translatedPrefix = "refusal."

// addRefusals gives the English catalog the API's sentence for each translated
// refusal, unless the catalog has other words for pages.
func addRefusals(english map[string]*i18n.Message) {
	for id, sentence := range domain.RefusalSentences() {
		if !strings.HasPrefix(id, translatedPrefix) {
			continue
		}
		if english[id] == nil {
			english[id] = &i18n.Message{ID: id}
		}
		if english[id].Other == "" {
			english[id].Other = punctuate(sentence)
		}
	}
}

func punctuate(sentence string) string {
	return prose.Capital(strings.TrimSuffix(sentence, ".")) + "."
}

// Explain words a refusal as a whole sentence for a person. One that only a
// program or an operator can cause is not translated: English gives its
// message, and other languages say what kind it is.
func (l *Language) Explain(r *domain.Refusal) string {
	if strings.HasPrefix(r.ID, translatedPrefix) {
		return l.Say(r.ID, l.refusalValues(r)...)
	}
	if l != English && r.Code == domain.Invalid && r.Field != "" {
		return l.Say("refused.field", "Field", l.label(r.Field))
	}
	if l != English {
		return l.Say("refused." + string(r.Code))
	}
	if rest, ok := strings.CutPrefix(r.Message, r.Field+" "); ok && r.Field != "" {
		return punctuate(l.label(r.Field) + " " + rest)
	}
	return punctuate(r.Message)
}

// refusalValues returns a refusal's values and its field's label. A value that
// is itself a refusal is explained.
func (l *Language) refusalValues(r *domain.Refusal) []any {
	values := []any{"Field", l.label(r.Field)}
	for _, value := range r.Values {
		err, _ := value.(error)
		if inner, ok := errors.AsType[*domain.Refusal](err); ok {
			value = l.Explain(inner)
		}
		values = append(values, value)
	}
	return values
}

// listPlace is the rank in a field's name such as prizes.3.link.
var listPlace = regexp.MustCompile(`\.(\d+)\.`)

// label is what pages call one of the API's fields. One that no form has goes by its name.
func (l *Language) label(field string) string {
	id := "field." + field
	place := ""
	if found := listPlace.FindStringSubmatch(field); found != nil {
		id = strings.Replace(id, found[0], ".", 1)
		place = found[1]
	}
	if English.catalog().messages[id] == nil {
		return l.Say("field.unnamed", "Name", field)
	}
	return l.Say(id, "Rank", place)
}
