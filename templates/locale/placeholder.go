package locale

import (
	"html"
	"regexp"
)

// placeholder finds what the API gives in place of the erased name of a player, a match or a prize.
var placeholder = regexp.MustCompile(`\bPlayer (\d+)\b|\bErased (?:game|prize)\b`)

// WordPlaceholders puts the placeholders in a page's HTML into this language. They are
// English in views, because one view is the same for all its readers.
func (l *Language) WordPlaceholders(page string) string {
	return placeholder.ReplaceAllStringFunc(page, func(found string) string {
		switch found {
		case "Erased game":
			return html.EscapeString(l.Say("placeholder.game"))
		case "Erased prize":
			return html.EscapeString(l.Say("placeholder.prize"))
		}
		number := placeholder.FindStringSubmatch(found)[1]
		return html.EscapeString(l.Say("placeholder.player", "Number", number))
	})
}
