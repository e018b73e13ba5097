package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"

	"parlor/domain"
)

// readWorkbook reads the first sheet of an .xlsx file, with cells as a spreadsheet shows them.
func readWorkbook(file []byte, _ Choices, limits Limits, b *budget) (Table, error) {
	rows, err := readFirstSheet(file, limits, b)
	switch {
	case errors.Is(err, errTooComplex):
		return Table{}, err
	case err != nil:
		return Table{}, domain.Refuse(domain.Invalid, "refusal.badWorkbook", "Most", limits.Unzipped>>20)
	}
	return Table{Separator: "workbook", Rows: rows}, nil
}

func readFirstSheet(file []byte, limits Limits, b *budget) (rows []Row, err error) {
	defer func() {
		if recover() != nil { // excelize panics on some number formats.
			rows = nil
			err = errDamaged
		}
	}()
	zipped, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, err
	}
	a := &archive{files: zipped.File, bytesLeft: uint64(max(0, limits.Unzipped)), budget: b}
	book, err := findParts(a)
	if err != nil {
		return nil, err
	}
	s := sheet{budget: b, maxRows: limits.Rows, numbers: newNumbers()}
	defer s.numbers.scratch.Close()
	if err := s.numbers.scratch.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &book.date1904}); err != nil {
		return nil, err
	}
	if book.styles != "" {
		if err := s.numbers.readStyles(a, book.styles); err != nil {
			return nil, err
		}
	}
	if book.sharedStrings != "" {
		if err := a.walk(book.sharedStrings, s.visitShared); err != nil {
			return nil, err
		}
	}
	if err := a.walk(book.sheet, s.visit); err != nil && !errors.Is(err, errEnoughRows) {
		return nil, err
	}
	return s.rows, nil
}

// parts names what is read of a workbook. It need not have styles or shared strings.
type parts struct {
	sheet         string
	styles        string
	sharedStrings string
	// date1904 is set if dates count from 1904, and not from 1900.
	date1904 bool
}

func findParts(a *archive) (parts, error) {
	var workbook string
	err := a.walkTags("_rels/.rels", func(tag xml.StartElement) error {
		if strings.HasSuffix(attribute(tag, "Type"), "/officeDocument") {
			workbook = target(tag, "")
		}
		return nil
	})
	if err != nil {
		return parts{}, err
	}

	var found parts
	var sheetID string
	err = a.walkTags(workbook, func(tag xml.StartElement) error {
		if tag.Name.Local == "sheet" {
			sheetID = cmp.Or(sheetID, attribute(tag, "id"))
		}
		if system := attribute(tag, "date1904"); system == "1" || system == "true" {
			found.date1904 = true
		}
		return nil
	})
	if err != nil {
		return parts{}, err
	}

	folder, name := path.Split(workbook)
	err = a.walkTags(folder+"_rels/"+name+".rels", func(tag xml.StartElement) error {
		switch kind := path.Base(attribute(tag, "Type")); {
		case kind == "styles":
			found.styles = target(tag, folder)
		case kind == "sharedStrings":
			found.sharedStrings = target(tag, folder)
		case attribute(tag, "Id") == sheetID:
			found.sheet = target(tag, folder)
		}
		return nil
	})
	if err != nil {
		return parts{}, err
	}
	// Some programs name a part that they had no need to write.
	if a.find(found.styles) == nil {
		found.styles = ""
	}
	if a.find(found.sharedStrings) == nil {
		found.sharedStrings = ""
	}
	return found, nil
}

// target is the name of the part that a relationship in a folder points to.
func target(relationship xml.StartElement, folder string) string {
	name := strings.ReplaceAll(attribute(relationship, "Target"), `\`, "/")
	if path.IsAbs(name) {
		return name[1:]
	}
	return path.Join(folder, name)
}
