package match

import (
	"cmp"
	"strings"

	"golang.org/x/text/language"

	"parlor/domain"
)

const (
	defaultLanguage   = "en"
	maxLanguageLength = 35
)

// SetLanguage changes the match's language. It is for the host and the admin.
type SetLanguage struct {
	domain.Is
	Language string
}

// LanguageSet changes the match's language. It is empty for English.
type LanguageSet struct {
	Language string `json:"language,omitempty"`
	By       Role   `json:"by"`
}

func (*LanguageSet) EventType() string { return "LanguageSet" }

// Language is the BCP 47 tag for what a whole room shares, such as the projector.
func (m *Match) Language() string { return cmp.Or(m.created.Language, defaultLanguage) }

// cleanLanguage returns a tag in its usual spelling, and nothing for the default.
func cleanLanguage(text string) (string, error) {
	text = strings.TrimSpace(text)
	tag, err := language.Parse(cmp.Or(text, defaultLanguage))
	switch {
	case err != nil || len(text) > maxLanguageLength || tag == language.Und:
		return "", domain.BadField("language", "must be a language tag such as en or pt-BR, not %.40q", text)
	case tag.String() == defaultLanguage:
		return "", nil
	}
	return tag.String(), nil
}

func (m *Match) setLanguage(c SetLanguage, by Role, env domain.Env) ([]domain.Event, error) {
	tag, err := cleanLanguage(c.Language)
	if err != nil {
		return nil, err
	}
	return eventUnless(tag == m.created.Language, &LanguageSet{Language: tag, By: by}), m.checkJoinable(env.Now)
}
