package table

import (
	"encoding/xml"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// errEnoughRows ends the reading of a sheet that has a row too many.
var errEnoughRows = errors.New("the sheet has too many rows")

// sheet gathers rows from the tokens of a workbook's shared strings, and then from those of its sheet.
type sheet struct {
	budget  *budget
	maxRows int
	numbers *numbers
	shared  []string
	rows    []Row

	// These describe the row and the cell that are being read.
	line   int
	cells  []string
	column int
	kind   string
	style  int
	text   []byte
	// inValue is set within an element that holds a part of the text.
	inValue bool
	// inPhonetic is set within a hint at how Japanese is pronounced, which is no part of the text.
	inPhonetic bool
}

// gather adds to the text of a cell or of a shared string.
func (s *sheet) gather(token xml.Token) error {
	switch t := token.(type) {
	case xml.StartElement:
		s.inValue = t.Name.Local == "t" || t.Name.Local == "v"
		s.inPhonetic = s.inPhonetic || t.Name.Local == "rPh"
	case xml.EndElement:
		s.inValue = false
		s.inPhonetic = s.inPhonetic && t.Name.Local != "rPh"
	case xml.CharData:
		if s.inValue && !s.inPhonetic {
			s.text = append(s.text, t...)
		}
	}
	if len(s.text) > maxTokenBytes {
		return errTooComplex
	}
	return nil
}

// escaped matches how a workbook writes a character that XML cannot hold, such as _x000D_.
var escaped = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)

// takeText returns what was gathered, and starts anew.
func (s *sheet) takeText() string {
	text := string(s.text)
	s.text = s.text[:0]
	if !strings.Contains(text, "_x") {
		return text
	}
	return escaped.ReplaceAllStringFunc(text, func(code string) string {
		character, _ := strconv.Unquote(`"\u` + code[2:6] + `"`) // Half of a surrogate pair gives nothing.
		return character
	})
}

func (s *sheet) visitShared(token xml.Token) error {
	if end, ok := token.(xml.EndElement); ok && end.Name.Local == "si" {
		text := s.takeText()
		s.shared = append(s.shared, text)
		return s.budget.spend(1, len(text))
	}
	return s.gather(token)
}

func (s *sheet) visit(token xml.Token) error {
	switch t := token.(type) {
	case xml.StartElement:
		switch t.Name.Local {
		case "row":
			s.startRow(t)
		case "c":
			return s.startCell(t)
		}
	case xml.EndElement:
		switch t.Name.Local {
		case "row":
			return s.endRow()
		case "c":
			return s.endCell()
		}
	}
	return s.gather(token)
}

func (s *sheet) startRow(tag xml.StartElement) {
	number, _ := strconv.Atoi(attribute(tag, "r")) // A row without one follows the last.
	s.line = max(s.line+1, min(number, excelize.TotalRows))
	s.column = 0
}

func (s *sheet) startCell(tag xml.StartElement) error {
	s.kind = attribute(tag, "t")
	s.style, _ = strconv.Atoi(attribute(tag, "s")) // Without one, it has the first.
	s.text = s.text[:0]
	s.column++
	if letters := strings.TrimRight(attribute(tag, "r"), "0123456789"); letters != "" {
		column, err := excelize.ColumnNameToNumber(letters)
		if err != nil {
			return err
		}
		s.column = max(s.column, column)
	}
	if s.column > excelize.MaxColumns {
		return errTooComplex
	}
	return nil
}

func (s *sheet) endCell() error {
	value, err := s.value(s.takeText())
	if err != nil || value == "" {
		return err
	}
	if s.column <= len(s.cells) {
		return errDamaged
	}
	added := s.column - len(s.cells)
	s.cells = append(s.cells, make([]string, added)...)
	s.cells[s.column-1] = value
	// The row's Text has each value again, and so does the cell unless it is shared.
	textBytes := added + len(value)
	if s.kind != "s" {
		textBytes += len(value)
	}
	return s.budget.spend(added, textBytes)
}

// value is what the cell shows for its stored text.
func (s *sheet) value(stored string) (string, error) {
	switch {
	case stored == "":
		return "", nil
	case s.kind == "s":
		index, err := strconv.Atoi(strings.TrimSpace(stored))
		if err != nil || index < 0 || index >= len(s.shared) {
			return "", errDamaged
		}
		return s.shared[index], nil
	case s.kind == "b":
		return strings.ToUpper(strconv.FormatBool(stored == "1" || stored == "true")), nil
	case s.kind == "" || s.kind == "n":
		return s.numbers.show(stored, s.style)
	}
	return stored, nil
}

func (s *sheet) endRow() error {
	s.rows = appendRow(s.rows, Row{Line: s.line, Text: strings.Join(s.cells, "\t"), Cells: slices.Clone(s.cells)})
	s.cells = s.cells[:0]
	if len(s.rows) > s.maxRows {
		return errEnoughRows
	}
	return nil
}
