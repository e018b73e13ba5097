package table

import (
	"bytes"
	"strings"

	"github.com/xuri/excelize/v2"

	"parlor/domain"
)

// readWorkbook reads the first sheet of an .xlsx file, with cells as a spreadsheet shows them.
func readWorkbook(file []byte, _ Choices, limits Limits) (t Table, err error) {
	unreadable := domain.Refuse(domain.Invalid, "refusal.badWorkbook", "Most", limits.Unzipped>>20)
	defer func() {
		if recover() != nil { // excelize panics on some damaged files.
			t = Table{}
			err = unreadable
		}
	}()
	// With equal limits, excelize writes no temporary file.
	size := int64(limits.Unzipped)
	book, err := excelize.OpenReader(bytes.NewReader(file), excelize.Options{UnzipSizeLimit: size, UnzipXMLSizeLimit: size})
	if err != nil {
		return Table{}, unreadable
	}
	defer book.Close()
	rows, err := book.Rows(book.GetSheetName(0))
	if err != nil {
		return Table{}, unreadable
	}
	t.Separator = "workbook"
	bytesLeft := size
	for line := 1; len(t.Rows) <= limits.Rows && line <= excelize.TotalRows && rows.Next(); line++ {
		cells, err := rows.Columns()
		text := strings.Join(cells, "\t")
		// A few bytes can stand for a long shared text, or for thousands of empty cells of 16 bytes each.
		bytesLeft -= int64(len(text) + 16*len(cells))
		if err != nil || bytesLeft < 0 {
			return Table{}, unreadable
		}
		t.Rows = appendRow(t.Rows, Row{Line: line, Text: text, Cells: cells})
	}
	if rows.Error() != nil {
		return Table{}, unreadable
	}
	return t, nil
}
