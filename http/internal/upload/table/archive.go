package table

import (
	"archive/zip"
	"errors"
	"strings"
)

var (
	errDamaged = errors.New("the workbook is damaged")
	errSwollen = errors.New("the workbook unzips to too much")
)

// archive reads the XML parts of a workbook as streams, so that only what a reader keeps takes memory.
type archive struct {
	files []*zip.File
	// bytesLeft is how much may still be unzipped.
	bytesLeft uint64
	budget    *budget
}

// find returns a part, or nil. zip.Reader.Open would first index every folder of every name.
func (a *archive) find(name string) *zip.File {
	for _, file := range a.files {
		if strings.EqualFold(strings.ReplaceAll(file.Name, `\`, "/"), name) {
			return file
		}
	}
	return nil
}

// walk visits each token of a part, in order. A part that is missing or cut short is an error.
func (a *archive) walk(name string, visit func(*token) error) error {
	file := a.find(name)
	if file == nil {
		return errDamaged
	}
	// archive/zip fails a part that is longer than it says.
	if file.UncompressedSize64 > a.bytesLeft {
		return errSwollen
	}
	a.bytesLeft -= file.UncompressedSize64
	part, err := file.Open()
	if err != nil {
		return err
	}
	defer part.Close()
	return visitTokens(part, func(t *token) error {
		if err := a.budget.spend(0, 0); err != nil {
			return err
		}
		return visit(t)
	})
}

// walkTags is walk for a reader that needs only the opening tags.
func (a *archive) walkTags(name string, visit func(*token) error) error {
	return a.walk(name, func(t *token) error {
		if t.kind == openingTag {
			return visit(t)
		}
		return nil
	})
}
