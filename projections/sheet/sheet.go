// Package sheet writes CSV that a spreadsheet opens correctly and cannot be
// tricked by.
package sheet

import (
	"bufio"
	"io"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Writer writes rows as UTF-8 with a byte order mark, without which Excel
// assumes a local code page, and with CRLF line ends.
type Writer struct{ out *bufio.Writer }

// NewWriter starts a file. Call Flush after the last row.
func NewWriter(w io.Writer) *Writer {
	out := bufio.NewWriter(w)
	_, _ = out.WriteString("\ufeff") // It only fills the buffer.
	return &Writer{out}
}

// Write adds a row. A cell that a spreadsheet would run as a formula gets an
// apostrophe in front. Plain numbers, negative ones too, are left as they are.
func (w *Writer) Write(row []string) error {
	// A bufio.Writer keeps its first error, so checking the last write is enough.
	for i, cell := range row {
		if i > 0 {
			_ = w.out.WriteByte(',')
		}
		cell = escapeFormulas(strings.ToValidUTF8(cell, "\ufffd"))
		// A lone empty cell would be a blank line, which readers skip.
		if strings.ContainsAny(cell, ",\""+otherBreaks) || cell == "" && len(row) == 1 {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		_, _ = w.out.WriteString(cell)
	}
	_, err := w.out.WriteString("\r\n")
	return err
}

// Flush sends what is buffered, and reports any write that failed.
func (w *Writer) Flush() error { return w.out.Flush() }

// otherBreaks start a new cell in a spreadsheet that is set to another
// separator, as much of Europe's are. It ignores quotes that open mid-line.
const otherBreaks = ";\t\r\n"

var negativeNumber = regexp.MustCompile(`^-(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// escapeFormulas puts an apostrophe before each part of a cell that could run as a formula.
func escapeFormulas(cell string) string {
	end := strings.IndexAny(cell, otherBreaks)
	if end < 0 {
		if isFormula(cell) && !negativeNumber.MatchString(cell) {
			return "'" + cell
		}
		return cell
	}
	var safe strings.Builder
	for more := true; more; {
		end = strings.IndexAny(cell, otherBreaks) + 1
		more = end > 0
		if !more {
			end = len(cell)
		}
		if isFormula(cell[:end]) {
			safe.WriteByte('\'')
		}
		safe.WriteString(cell[:end])
		cell = cell[end:]
	}
	return safe.String()
}

// isFormula reports whether a spreadsheet could run the text. It skips leading
// characters that an import may trim, and counts full-width signs too.
func isFormula(text string) bool {
	for _, r := range text {
		if r == '"' || unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf) {
			continue
		}
		if r > unicode.MaxASCII {
			return strings.IndexAny(norm.NFKC.String(string(r)), "=+-@") == 0
		}
		return strings.ContainsRune("=+-@", r)
	}
	return false
}
