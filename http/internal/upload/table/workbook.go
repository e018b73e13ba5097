package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/xuri/excelize/v2"

	"parlor/domain"
)

// maxSheets is how many of a workbook's sheets can be picked.
const maxSheets = 200

// Sheet is one of a workbook's sheets of cells.
type Sheet struct {
	Name   string `json:"name"`
	Hidden bool   `json:"hidden,omitempty"`
	// id names the sheet among the workbook's relationships, which give its part.
	id   string
	part string
}

// workbook is an .xlsx file whose parts have been found. It need not have styles or shared strings.
type workbook struct {
	archive       *archive
	sheets        []Sheet
	styles        string
	sharedStrings string
	// date1904 is set if dates count from 1904, and not from 1900.
	date1904 bool
}

// SheetsOf lists a workbook's sheets without reading their cells. Any other file has none.
func SheetsOf(file []byte) []Sheet {
	const maxIndexBytes = 4 << 20
	deadline, cancel := context.WithTimeout(context.Background(), maxReadTime)
	defer cancel()
	book, err := openWorkbook(file, Limits{Unzipped: maxIndexBytes}, newBudget(deadline))
	if err != nil {
		return nil
	}
	return book.sheets
}

// readWorkbook reads one sheet of an .xlsx file, with cells as a spreadsheet shows them.
func readWorkbook(file []byte, chosen Choices, limits Limits, b *budget) (Table, error) {
	badWorkbook := domain.Refuse(domain.Invalid, "refusal.badWorkbook", "Most", limits.Unzipped>>20)
	book, err := openWorkbook(file, limits, b)
	if errors.Is(err, errTooComplex) {
		return Table{}, err
	}
	if err != nil {
		return Table{}, badWorkbook
	}
	picked, err := book.pick(chosen.Sheet)
	if err != nil {
		return Table{}, err
	}
	t, err := book.read(picked, limits.Rows)
	switch {
	case errors.Is(err, errTooComplex):
		return Table{}, err
	case errors.Is(err, errSwollen):
		return Table{}, badWorkbook
	case err != nil:
		return Table{}, domain.Refuse(domain.Invalid, "refusal.workbookDamaged")
	}
	return t, nil
}

// pick finds a sheet by its name, or else by its number. Sheets are often named by a year.
func (w *workbook) pick(name string) (Sheet, error) {
	if name == "" {
		return w.sheets[max(0, slices.IndexFunc(w.sheets, func(s Sheet) bool { return !s.Hidden }))], nil
	}
	var names []string
	for _, s := range w.sheets {
		if domain.Fold(strings.TrimSpace(s.Name)) == domain.Fold(strings.TrimSpace(name)) {
			return s, nil
		}
		names = append(names, "“"+s.Name+"”")
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(w.sheets) {
		return w.sheets[n-1], nil
	}
	return Sheet{}, domain.BadField("sheet", "api.badSheet", "Choices", strings.Join(names, ", "))
}

func (w *workbook) read(picked Sheet, maxRows int) (t Table, err error) {
	defer func() {
		if recover() != nil { // excelize panics on some number formats.
			t = Table{}
			err = errDamaged
		}
	}()
	s := sheet{budget: w.archive.budget, maxRows: maxRows, numbers: newNumbers(), hiddenColumns: map[int]bool{}}
	defer s.numbers.scratch.Close()
	if err := s.numbers.scratch.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &w.date1904}); err != nil {
		return Table{}, err
	}
	if w.styles != "" {
		if err := s.numbers.readStyles(w.archive, w.styles); err != nil {
			return Table{}, err
		}
	}
	if w.sharedStrings != "" {
		if err := w.archive.walk(w.sharedStrings, s.visitShared); err != nil {
			return Table{}, err
		}
	}
	if err := w.archive.walk(picked.part, s.visit); err != nil && !errors.Is(err, errEnoughRows) {
		return Table{}, err
	}
	return Table{Separator: "workbook", Sheet: picked.Name, Sheets: w.sheets, HiddenColumns: s.hiddenColumns, Rows: s.rows}, nil
}

func openWorkbook(file []byte, limits Limits, b *budget) (*workbook, error) {
	// The count that an archive states need not be true, but each entry begins with this.
	if bytes.Count(file, []byte("PK\x01\x02")) > maxParts {
		return nil, errTooComplex
	}
	zipped, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, err
	}
	zipped.RegisterDecompressor(zip.Deflate, flate.NewReader)
	w := &workbook{archive: &archive{files: zipped.File, bytesLeft: uint64(max(0, limits.Unzipped)), budget: b}}
	var index string
	err = w.archive.walkTags("_rels/.rels", func(tag *token) error {
		if strings.HasSuffix(tag.attribute("Type"), "/officeDocument") {
			index = target(tag, "")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := w.archive.walkTags(index, w.visitIndex); err != nil {
		return nil, err
	}
	if err := w.findParts(index); err != nil {
		return nil, err
	}
	if len(w.sheets) == 0 {
		return nil, errDamaged
	}
	return w, nil
}

func (w *workbook) visitIndex(tag *token) error {
	if tag.is("sheet") && len(w.sheets) < maxSheets {
		w.sheets = append(w.sheets, Sheet{
			Name:   Excerpt(tag.attribute("name")),
			Hidden: cmp.Or(tag.attribute("state"), "visible") != "visible",
			id:     tag.attribute("id"),
		})
		return w.archive.budget.spend(0, len(tag.attribute("id")))
	}
	w.date1904 = w.date1904 || isTrue(tag.attribute("date1904"))
	return nil
}

// findParts follows the relationships of the workbook's index, and drops the sheets that hold only a chart.
func (w *workbook) findParts(index string) error {
	folder, name := path.Split(index)
	err := w.archive.walkTags(folder+"_rels/"+name+".rels", func(tag *token) error {
		switch path.Base(tag.attribute("Type")) {
		case "styles":
			w.styles = target(tag, folder)
		case "sharedStrings":
			w.sharedStrings = target(tag, folder)
		case "worksheet":
			id := tag.attribute("Id")
			if at := slices.IndexFunc(w.sheets, func(s Sheet) bool { return s.id == id }); at >= 0 {
				w.sheets[at].part = target(tag, folder)
				return w.archive.budget.spend(0, len(w.sheets[at].part))
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	w.sheets = slices.DeleteFunc(w.sheets, func(s Sheet) bool { return s.part == "" })
	// Some programs name a part that they had no need to write.
	if w.archive.find(w.styles) == nil {
		w.styles = ""
	}
	if w.archive.find(w.sharedStrings) == nil {
		w.sharedStrings = ""
	}
	return nil
}

// target is the name of the part that a relationship in a folder points to.
func target(relationship *token, folder string) string {
	name := strings.ReplaceAll(relationship.attribute("Target"), `\`, "/")
	if path.IsAbs(name) {
		return name[1:]
	}
	return path.Join(folder, name)
}
