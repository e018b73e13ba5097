package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"strings"
)

// guestList has so many guests, each with a column of notes of so many bytes.
func guestList(guests, notes int) []byte {
	var list bytes.Buffer
	list.WriteString("name,email,notes\n")
	for i := range guests {
		fmt.Fprintf(&list, "Guest %d,guest%d@example.org,%s\n", i, i, strings.Repeat("x", notes))
	}
	return list.Bytes()
}

// workbook zips what stands inside a workbook's styles, shared strings and rows.
func workbook(styles, shared, rows string) ([]byte, error) {
	var file bytes.Buffer
	zipped := zip.NewWriter(&file)
	for name, content := range map[string]string{
		"_rels/.rels":     `<Relationships><Relationship Type="x/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml": `<workbook><sheets><sheet name="Guests" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="sheet.xml"/>` +
			`<Relationship Type="x/styles" Target="styles.xml"/><Relationship Type="x/sharedStrings" Target="shared.xml"/></Relationships>`,
		"xl/styles.xml": "<styleSheet><cellXfs>" + styles + "</cellXfs></styleSheet>",
		"xl/shared.xml": "<sst>" + shared + "</sst>",
		"xl/sheet.xml":  "<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
	} {
		part, err := zipped.Create(name)
		if err != nil {
			return nil, err
		}
		if _, err := io.WriteString(part, content); err != nil {
			return nil, err
		}
	}
	if err := zipped.Close(); err != nil {
		return nil, err
	}
	return file.Bytes(), nil
}

// swollenLists stand for much more than they weigh. With 10,000 players, a part has 63 MiB.
func swollenLists(players int) ([][]byte, error) {
	fill := func(piece string) string { return strings.Repeat(piece, 6600*players/len(piece)) }
	const row = "<row><c><v>1</v></c></row>"
	styles, stylesErr := workbook(fill("<xf/>"), "", row)
	texts, textsErr := workbook("", fill("<si><t>a</t></si>"), row)
	long := "<si><t>" + strings.Repeat("x", 1000) + "</t></si>"
	repeated, repeatedErr := workbook("", long, fill(`<row><c t="s"><v>0</v></c><c r="AN1" t="s"><v>0</v></c></row>`))
	wideRow := bytes.Repeat([]byte("a,"), 800*players)
	manyCells := bytes.Repeat([]byte(strings.Repeat("a,", 79)+"a\n"), 10*players)
	return [][]byte{styles, texts, repeated, wideRow, manyCells}, errors.Join(stylesErr, textsErr, repeatedErr)
}

// deepPNG has 16 bits for each channel.
func deepPNG(side int) ([]byte, error) {
	var file bytes.Buffer
	err := png.Encode(&file, image.NewNRGBA64(image.Rect(0, 0, side, side)))
	return file.Bytes(), err
}

// progressiveJPEG is grey all over, with three channels at full size. No picture takes
// more memory for each pixel, and the standard library cannot write one.
func progressiveJPEG(side int) []byte {
	file := []byte{0xff, 0xd8}
	segment := func(marker byte, content ...byte) {
		length := len(content) + 2
		file = append(file, 0xff, marker, byte(length>>8), byte(length)) //nolint:gosec // It is split into bytes.
		file = append(file, content...)
	}
	const (
		quantisation = 0xdb
		frame        = 0xc2
		huffman      = 0xc4
		scan         = 0xda
	)
	segment(quantisation, append([]byte{0}, bytes.Repeat([]byte{1}, 64)...)...)
	high := byte(side >> 8) //nolint:gosec // It is split into bytes.
	low := byte(side)       //nolint:gosec // Likewise.
	segment(frame, 8, high, low, high, low, 3, 'R', 0x11, 0, 'G', 0x11, 0, 'B', 0x11, 0)
	// The table has one code, a zero bit, which says that a block is like the last.
	segment(huffman, append([]byte{0, 1}, make([]byte, 16)...)...)
	segment(scan, 3, 'R', 0, 'G', 0, 'B', 0, 0, 0, 0)
	blocks := (side + 7) / 8
	file = append(file, make([]byte, (3*blocks*blocks+7)/8)...)
	return append(file, 0xff, 0xd9)
}
