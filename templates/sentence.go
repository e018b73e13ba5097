package templates

import (
	"regexp"
	"strings"

	"parlor/domain/prose"
)

// fieldLabels are what pages call the API's fields, where that is not the name itself.
var fieldLabels = map[string]string{
	"action": "what to do with the points", "birthDate": "the date of birth", "count": "the number",
	"denyList": "the list of denied words", "linkId": "that link", "newPassword": "the new password",
	"playerId": "that choice", "resultSeconds": "the seconds for results", "roundSeconds": "the seconds a round",
	"sql": "the query", "target": "your vote", "text": "the text", "turnSeconds": "the seconds a clue",
	"undercovers": "the number of undercovers", "uses": "the number of uses", "voteSeconds": "the seconds a vote",
	"words.normal": "the majority’s word", "words.undercover": "the undercover word", "yourName": "your name",
}

var (
	// fieldName finds a quoted text, which is the user's, or the first word, or a name in camel case.
	fieldName  = regexp.MustCompile(`"[^"]*"|“[^”]*”|^[a-z][\w.]*\w|\b[a-z]+[A-Z]\w*`)
	prizeField = regexp.MustCompile(`^prizes\.(\d+)\.(\w+)`)
	upperCase  = regexp.MustCompile(`[A-Z]`)
)

// Sentence turns a refusal's message into one for a person: "startingTime is in
// the past" becomes "Starting time is in the past."
func Sentence(message string) string {
	message = fieldName.ReplaceAllStringFunc(prizeField.ReplaceAllString(message, "the $2 of prize $1"), func(name string) string {
		if name[0] < 'a' || name[0] > 'z' {
			return name
		}
		if label, ok := fieldLabels[name]; ok {
			return label
		}
		return strings.ToLower(upperCase.ReplaceAllString(strings.ReplaceAll(name, ".", " "), " $0"))
	})
	return prose.Capital(strings.TrimSuffix(strings.TrimSpace(message), ".")) + "."
}
