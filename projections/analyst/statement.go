package analyst

import (
	"strings"

	"parlor/domain"
)

var errEmpty = domain.BadField("sql", "is empty; try SELECT * FROM matches")

// oneStatement returns the statement in a text, without the comments before it
// and the semicolon after it. The driver would run every statement of a list.
func oneStatement(text string) (string, error) {
	if len(text) > MaxSQLBytes {
		return "", domain.Refuse(domain.TooLarge, "sql has %d bytes; the most is %d", len(text), MaxSQLBytes)
	}
	if strings.ContainsRune(text, 0) {
		return "", domain.BadField("sql", "contains a NUL character")
	}
	var statement strings.Builder
	for ended := false; text != ""; {
		piece, blank := nextPiece(text)
		text = text[len(piece):]
		switch {
		case piece == ";":
			ended = statement.Len() > 0
		case blank && (ended || statement.Len() == 0):
		case ended:
			return "", domain.BadField("sql", "has a second statement; send one at a time")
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

// spans are what a semicolon can hide in. A doubled quote reads as two spans.
var spans = []struct {
	open, shut string
	blank      bool
}{
	{"--", "\n", true}, {"/*", "*/", true},
	{"'", "'", false}, {`"`, `"`, false}, {"`", "`", false}, {"[", "]", false},
	// Copying from a web page or a chat leaves these, which SQLite takes for letters.
	{"\u00a0", "", true}, {"\u200b", "", true}, {"\ufeff", "", true}, {"\u3000", "", true},
}

// nextPiece cuts off a span or one byte, and says whether it means nothing.
func nextPiece(text string) (piece string, blank bool) {
	for _, s := range spans {
		if inside, ok := strings.CutPrefix(text, s.open); ok {
			if end := strings.Index(inside, s.shut); end >= 0 {
				text = text[:len(s.open)+end+len(s.shut)]
			}
			return text, s.blank
		}
	}
	return text[:1], strings.ContainsAny(text[:1], " \t\n\f\r")
}
