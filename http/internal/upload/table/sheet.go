package table

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"parlor/domain"
)

// errEnoughRows ends the reading of a sheet that has a row too many.
var errEnoughRows = errors.New("the sheet has too many rows")

var (
	errRounded  = domain.Refuse(domain.Invalid, "refusal.numberRounded")
	errNoResult = domain.Refuse(domain.Invalid, "refusal.formulaWithoutResult")
)

// sheet gathers rows from the tokens of a workbook's shared strings, and then from those of its sheet.
type sheet struct {
	budget        *budget
	maxRows       int
	numbers       *numbers
	shared        []string
	rows          []Row
	hiddenColumns map[int]bool

	// These describe the row and the cell that are being read.
	line   int
	hidden bool
	cells  []string
	flaws  map[int]error
	column int
	kind   string
	style  int
	// needsResult is set if the cell has a formula, and so must have a value.
	needsResult bool
	text        []byte
	// inValue is set within an element that holds a part of the text.
	inValue bool
	// inPhonetic is set within a hint at how Japanese is pronounced, which is no part of the text.
	inPhonetic bool
}

// gather adds to the text of a cell or of a shared string.
func (s *sheet) gather(t *token) error {
	switch t.kind {
	case openingTag:
		s.inValue = t.is("t") || t.is("v")
		s.inPhonetic = s.inPhonetic || t.is("rPh")
	case closingTag:
		s.inValue = false
		s.inPhonetic = s.inPhonetic && !t.is("rPh")
	case characters:
		if s.inValue && !s.inPhonetic {
			s.text = append(s.text, t.text...)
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

func (s *sheet) visitShared(t *token) error {
	if t.kind == closingTag && t.is("si") {
		text := s.takeText()
		s.shared = append(s.shared, text)
		return s.budget.spend(1, len(text))
	}
	return s.gather(t)
}

func (s *sheet) visit(t *token) error {
	switch t.kind {
	case openingTag:
		switch string(t.name) {
		case "row":
			s.startRow(t)
		case "c":
			return s.startCell(t)
		case "f":
			s.needsResult = true
		case "v":
			s.needsResult = s.needsResult && s.kind != "str" // The result of a formula may be an empty text.
		case "col":
			return s.noteColumns(t)
		case "mergeCell":
			return s.merge(t.attribute("ref"))
		}
	case closingTag:
		switch string(t.name) {
		case "row":
			return s.endRow()
		case "c":
			return s.endCell()
		}
	case characters:
	}
	return s.gather(t)
}

func (s *sheet) startRow(tag *token) {
	number, _ := strconv.Atoi(tag.attribute("r")) // A row without one follows the last.
	s.line = max(s.line+1, min(number, excelize.TotalRows))
	s.column = 0
	s.hidden = isHidden(tag, "ht")
}

// isHidden reports a row or a column that is hidden, or whose size is dragged to nothing.
func isHidden(tag *token, size string) bool {
	return isTrue(tag.attribute("hidden")) || tag.attribute(size) == "0"
}

func isTrue(value string) bool { return value == "1" || value == "true" }

func (s *sheet) noteColumns(tag *token) error {
	if !isHidden(tag, "width") {
		return nil
	}
	first, _ := strconv.Atoi(tag.attribute("min")) // Without both ends, nothing is hidden.
	last, _ := strconv.Atoi(tag.attribute("max"))
	first = max(first, 1)
	last = min(last, excelize.MaxColumns)
	for column := first; column <= last; column++ {
		s.hiddenColumns[column-1] = true
	}
	return s.budget.spend(max(0, last-first), 0)
}

// merge gives the value of a merged cell to each row that it spans, as a reader would. A sheet lists its merges after its rows.
func (s *sheet) merge(area string) error {
	from, to, _ := strings.Cut(area, ":")
	column, top, badFrom := excelize.CellNameToCoordinates(from)
	_, bottom, badTo := excelize.CellNameToCoordinates(cmp.Or(to, from))
	if err := errors.Join(badFrom, badTo); err != nil {
		return err
	}
	at, found := slices.BinarySearchFunc(s.rows, top, func(r Row, line int) int { return r.Line - line })
	if !found || s.rows[at].Cell(column-1) == "" {
		return nil
	}
	value := s.rows[at].Cell(column - 1)
	for i := at + 1; i < len(s.rows) && s.rows[i].Line <= bottom; i++ {
		r := &s.rows[i]
		added := max(0, column-len(r.Cells))
		if err := s.budget.spend(1+added, len(value)); err != nil {
			return err
		}
		r.Cells = append(r.Cells, make([]string, added)...)
		r.Cells[column-1] = value
	}
	return nil
}

func (s *sheet) startCell(tag *token) error {
	s.kind = tag.attribute("t")
	s.style, _ = strconv.Atoi(tag.attribute("s")) // Without one, it has the first.
	s.text = s.text[:0]
	s.needsResult = false
	s.column++
	if letters := strings.TrimRight(tag.attribute("r"), "0123456789"); letters != "" {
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
	stored := s.takeText()
	value, err := s.value(stored)
	if err != nil {
		return err
	}
	isNumber := s.kind == "" || s.kind == "n"
	switch {
	case s.needsResult && stored == "":
		value = "=…"
		s.noteFlaw(errNoResult)
	case value == "":
		return nil
	case isNumber && isRounded(stored):
		s.noteFlaw(errRounded)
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

func (s *sheet) noteFlaw(flaw error) {
	if s.flaws == nil {
		s.flaws = map[int]error{}
	}
	s.flaws[s.column-1] = flaw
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
		return strings.ToUpper(strconv.FormatBool(isTrue(stored))), nil
	case s.kind == "" || s.kind == "n":
		return s.numbers.show(stored, s.style)
	}
	return stored, nil
}

func (s *sheet) endRow() error {
	s.rows = appendRow(s.rows, Row{
		Line:   s.line,
		Text:   strings.Join(s.cells, "\t"),
		Cells:  slices.Clone(s.cells),
		Hidden: s.hidden,
		flaws:  s.flaws,
	})
	s.flaws = nil
	s.cells = s.cells[:0]
	if len(s.rows) > s.maxRows {
		return errEnoughRows
	}
	return nil
}
