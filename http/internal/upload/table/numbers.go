package table

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	// maxStyles is above what Excel allows.
	maxStyles = 1 << 16
	// maxFormats and maxFormatBytes bound the number formats that a workbook defines.
	maxFormats     = 1000
	maxFormatBytes = 255
	// maxNumberBytes is more than any spreadsheet writes for a number.
	maxNumberBytes = 40
	// firstRounded is the first number that has more than the 15 digits that a spreadsheet keeps.
	firstRounded = 1e15
	// Built-in formats, by their ids.
	generalFormat  = 0
	wholeFormat    = 1
	scientific     = 11
	shortFraction  = 12
	longFraction   = 13
	engineering    = 48
	textFormat     = 49
	lastBuiltInID  = 163
	scratchSheet   = "Sheet1"
	scratchAddress = "A1"
)

// numbers shows a number as its cell's style does, such as 007 or a date. excelize knows the formats,
// but would build all of an upload before any limit applied, so it is given one value at a time.
type numbers struct {
	// formatOf has the id of each style's number format.
	formatOf []int
	// codes has the formats that the workbook defines. One that is not applied is empty.
	codes   map[int]string
	scratch *excelize.File
	// scratchStyles has the style of scratch for each format that has been used.
	scratchStyles map[int]int
}

func newNumbers() *numbers {
	return &numbers{codes: map[int]string{}, scratch: excelize.NewFile(), scratchStyles: map[int]int{}}
}

func (n *numbers) readStyles(a *archive, part string) error {
	var section string
	return a.walkTags(part, func(tag *token) error {
		id, _ := strconv.Atoi(tag.attribute("numFmtId")) // Without one, the format is General.
		switch name := string(tag.name); {
		case name == "numFmts" || name == "cellXfs" || name == "cellStyleXfs" || name == "dxfs":
			section = name
		case name == "xf" && section == "cellXfs":
			n.formatOf = append(n.formatOf, id)
		case name == "numFmt" && section == "numFmts":
			code := tag.attribute("formatCode")
			if len(code) <= maxFormatBytes && len(n.codes) < maxFormats {
				n.codes[id] = code
				if unfitCode.MatchString(code) {
					n.codes[id] = ""
				}
			}
		}
		if len(n.formatOf) > maxStyles {
			return errTooComplex
		}
		return nil
	})
}

// isRounded reports a number so long that a spreadsheet has put zeros for its last digits.
func isRounded(stored string) bool {
	number, err := strconv.ParseFloat(stored, 64)
	return err == nil && math.Abs(number) >= firstRounded
}

// show formats a number as it is stored. Without a format to apply, it has the 15 digits that a spreadsheet keeps.
func (n *numbers) show(stored string, style int) (string, error) {
	number, err := strconv.ParseFloat(stored, 64)
	isNumber := err == nil && len(stored) <= maxNumberBytes
	if !isNumber {
		return stored, nil
	}
	format := generalFormat
	if style >= 0 && style < len(n.formatOf) {
		format = n.formatOf[style]
	}
	plain := stored
	if strings.ContainsAny(stored, ".eE") {
		plain = strconv.FormatFloat(number, 'G', 15, 64)
	}
	if !n.applies(format) || math.Abs(number) >= firstRounded {
		return plain, nil
	}
	// A column of badge numbers is padded here, since excelize takes many times as long.
	code := n.codes[format]
	onlyZeros := strings.Trim(code, "0") == "" && (code != "" || format == wholeFormat)
	if onlyZeros && !strings.ContainsAny(plain, ".E-") {
		return strings.Repeat("0", max(0, len(code)-len(plain))) + plain, nil
	}
	return n.format(number, format)
}

// unfitCode matches the formats that are not applied. An exponent would hide digits that the
// workbook has, and the search for a fraction has no useful bound.
var unfitCode = regexp.MustCompile(`(?i)^@?$|General|[0#.]E[-+]|\?.*/|/.*\?`)

func (n *numbers) applies(format int) bool {
	if code, ok := n.codes[format]; ok {
		return code != ""
	}
	unfit := []int{scientific, engineering, shortFraction, longFraction, textFormat}
	return format > generalFormat && format <= lastBuiltInID && !slices.Contains(unfit, format)
}

func (n *numbers) format(number float64, format int) (string, error) {
	style, ok := n.scratchStyles[format]
	if !ok {
		wanted := &excelize.Style{NumFmt: format}
		if code, ok := n.codes[format]; ok {
			wanted = &excelize.Style{CustomNumFmt: &code}
		}
		var err error
		style, err = n.scratch.NewStyle(wanted)
		if err != nil {
			return "", err
		}
		n.scratchStyles[format] = style
	}
	err := errors.Join(
		n.scratch.SetCellFloat(scratchSheet, scratchAddress, number, -1, 64),
		n.scratch.SetCellStyle(scratchSheet, scratchAddress, scratchAddress, style))
	if err != nil {
		return "", err
	}
	return n.scratch.GetCellValue(scratchSheet, scratchAddress)
}
