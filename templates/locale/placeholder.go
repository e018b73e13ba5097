package locale

import (
	"html"
	"regexp"
)

// placeholder finds what the API gives in place of an erased name or an erased match's.
var placeholder = regexp.MustCompile(`\bPlayer (\d+)\b|\bErased game\b`)

// WordPlaceholders puts the placeholders in a page's HTML into this language. They are
// English in views, because one view is the same for all its readers.
func (l *Language) WordPlaceholders(page string) string {
	return placeholder.ReplaceAllStringFunc(page, func(found string) string {
		number := placeholder.FindStringSubmatch(found)[1]
		if number == "" {
			return html.EscapeString(l.Say("placeholder.game"))
		}
		return html.EscapeString(l.Say("placeholder.player", "Number", number))
	})
}
