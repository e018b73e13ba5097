package table

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"strings"
)

// maxTokenBytes bounds one tag or one run of text, which encoding/xml builds whole. A cell has up to 32,767 characters.
const maxTokenBytes = 256 << 10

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
func (a *archive) walk(name string, visit func(xml.Token) error) error {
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

	window := &io.LimitedReader{R: part}
	decoder := xml.NewDecoder(window)
	depth := 0
	for {
		window.N = maxTokenBytes
		token, err := decoder.RawToken() // Token would keep a stack of the open elements.
		switch {
		case window.N == 0:
			return errTooComplex
		case errors.Is(err, io.EOF) && depth == 0:
			return nil
		case err != nil:
			return err
		}
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
		if err := a.budget.spend(0, 0); err != nil {
			return err
		}
		if err := visit(token); err != nil {
			return err
		}
	}
}

// walkTags is walk for a reader that needs only the opening tags.
func (a *archive) walkTags(name string, visit func(xml.StartElement) error) error {
	return a.walk(name, func(token xml.Token) error {
		if tag, ok := token.(xml.StartElement); ok {
			return visit(tag)
		}
		return nil
	})
}

// attribute is empty if the tag lacks it.
func attribute(tag xml.StartElement, name string) string {
	for _, a := range tag.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
