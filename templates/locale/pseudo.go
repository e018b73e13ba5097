package locale

import (
	"regexp"
	"strings"

	"github.com/nicksnyder/go-i18n/v2/i18n"
)

// Pseudo is English with every letter accented and every word a third longer.
// On a page opened with ?lang=en-XA, plain letters show text that has no
// message, and the length shows what a translation would not fit.
var Pseudo = newLanguage("en-XA", func() map[string]*i18n.Message {
	messages := readCatalog(English.Tag)
	for _, m := range messages {
		for _, text := range formsOf(m) {
			*text = wordOrMarkup.ReplaceAllStringFunc(*text, disguise)
		}
	}
	return messages
})

var wordOrMarkup = regexp.MustCompile(`<[^>]*>|\{+[^}]*\}+|&\w+;|[A-Za-z]+`)

func disguise(word string) string {
	if strings.ContainsAny(word[:1], "<{&") {
		return word
	}
	accented := []rune("áƀçðéƒĝĥíĵķļɱñóþǫŕšţúṽŵẋýž")
	longer := strings.ToLower(word + word[:(len(word)+1)/3])
	return strings.Map(func(r rune) rune { return accented[r-'a'] }, longer)
}
