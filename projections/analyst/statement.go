package analyst

import (
	"strings"

	"parlor/domain"
)

var errEmpty = domain.BadField("sql", "api.sqlEmpty")

// oneStatement returns the statement in a text, without the comments before it
// and the semicolon after it. The driver would run every statement of a list.
func oneStatement(text string) (string, error) {
	if len(text) > MaxSQLBytes {
		return "", domain.Refuse(domain.TooLarge, "api.sqlTooLong", "Number", len(text), "Most", MaxSQLBytes)
	}
	if strings.ContainsRune(text, 0) {
		return "", domain.BadField("sql", "api.sqlHasNUL")
	}
	var statement strings.Builder
	ended := false
	for text != "" {
		piece, blank := nextPiece(text)
		text = text[len(piece):]
		switch {
		case piece == ";":
			ended = statement.Len() > 0
		case blank && (ended || statement.Len() == 0):
		case ended:
			return "", domain.BadField("sql", "api.sqlSecondStatement")
		case blank && piece[0] >= 0x80:
			statement.WriteByte(' ')
		default:
			statement.WriteString(piece)
		}
	}
	if statement.Len() == 0 {
		return "", errEmpty
	}
	return statement.String(), nil
}

// spans are the comments and quotes, inside which a semicolon ends nothing. A
// doubled quote reads as two spans. A blank span counts as white space.
var spans = []struct {
	open  string
	close string
	blank bool
}{
	{"--", "\n", true}, {"/*", "*/", true},
	{"'", "'", false}, {`"`, `"`, false}, {"`", "`", false}, {"[", "]", false},
	// Copying from a web page or a chat leaves these, which SQLite takes for letters.
	{"\u00a0", "", true}, {"\u200b", "", true}, {"\ufeff", "", true}, {"\u3000", "", true},
}

// nextPiece returns the span or the one byte that text starts with, and whether it is blank.
func nextPiece(text string) (piece string, blank bool) {
	for _, s := range spans {
		if inside, ok := strings.CutPrefix(text, s.open); ok {
			if end := strings.Index(inside, s.close); end >= 0 {
				text = text[:len(s.open)+end+len(s.close)]
			}
			return text, s.blank
		}
	}
	return text[:1], strings.ContainsAny(text[:1], " \t\n\f\r")
}
