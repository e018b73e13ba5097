package table

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"parlor/domain"
)

const (
	// The letters and the usual symbols that Windows-1252 adds to ASCII.
	accented = "À-ÖØ-öø-ÿŒœŠšŽžŸƒµ"
	symbols  = "‘’‚“”„«»‹›–—…•·´¡¿€£¥¢©®™°ºª²½×\u00a0\u00ad"
	// xls is how an old workbook begins.
	xls = "\xd0\xcf\x11\xe0"
)

var (
	// document matches the start of a file that is not plain text.
	document = regexp.MustCompile(`(?i)^\s*(%PDF-|\{\\rtf|\{\s*"|\[\s*[\[{"]|<(\?xml|!doctype|html|table))`)
	// otherCodePage matches what another legacy encoding looks like when read as Windows-1252: a
	// rare symbol, an accented capital inside a word, four accented letters in a row, or a word of them.
	otherCodePage = regexp.MustCompile(`[^[:ascii:]` + accented + symbols + `]|\p{Ll}[À-ÖØ-ÞŒŠŽŸ]|` +
		`[` + accented + `]{4}|(^|\PL)[` + accented + `]{2,}(\PL|$)`)
	// highBytes matches what UTF-16 puts beside Latin, Greek, Cyrillic or Arabic letters.
	highBytes = regexp.MustCompile(`\x00[^\x00]\x00|[\x01-\x08\x0e-\x19]`)
	breaks    = regexp.MustCompile(`[,;\t\r\n]`)
	lineEnds  = strings.NewReplacer(
		"\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n", "\ufeff", "")
)

// decoded is a file's text, and the name of the encoding that it was read in.
type decoded struct {
	text     string
	encoding string
}

// decode returns a file's text, with \n ending its lines.
func decode(file, charset string) (decoded, error) {
	d := fromUnicode(file)
	if charset != "" {
		stated, err := htmlindex.Get(charset)
		if err != nil {
			return decoded{}, domain.BadField("charset", "api.badCharset")
		}
		d.encoding, _ = htmlindex.Name(stated)
		d.text, _ = stated.NewDecoder().String(file) // Any bytes decode, here and below.
	}
	// Some old programs end a file with Ctrl-Z, or pad it with zeros.
	d.text = lineEnds.Replace(strings.TrimRight(d.text, "\x1a\x00"))
	beforeZero, _, hasZero := strings.Cut(d.text, "\x00")
	switch {
	case document.MatchString(d.text) || strings.HasPrefix(file, xls):
		return decoded{}, domain.Refuse(domain.Invalid, "refusal.unsupportedFile")
	case d.encoding == "UTF-16" && len(file)%2 != 0:
		return decoded{}, domain.Refuse(domain.Invalid, "refusal.fileCutShort")
	case hasZero:
		return decoded{}, domain.Refuse(domain.Invalid, "refusal.fileNotText", "Line", 1+strings.Count(beforeZero, "\n"))
	}
	return fromWindows1252(d)
}

// fromWindows1252 decodes the lines that are not UTF-8. Each is judged alone,
// because a list may be joined from two files.
func fromWindows1252(d decoded) (decoded, error) {
	lines := strings.Split(d.text, "\n")
	for i, line := range lines {
		if utf8.ValidString(line) {
			continue
		}
		d.encoding = "Windows-1252"
		lines[i], _ = charmap.Windows1252.NewDecoder().String(line)
		if otherCodePage.MatchString(lines[i]) {
			return decoded{}, domain.Refuse(domain.Invalid, "refusal.unknownEncoding", "Line", i+1)
		}
	}
	d.text = strings.Join(lines, "\n")
	return d, nil
}

// fromUnicode takes a file for UTF-16 if it has a byte order mark, or if one byte order shows more separators than the other.
func fromUnicode(file string) decoded {
	if utf8.ValidString(file) && !highBytes.MatchString(file) {
		return decoded{text: file, encoding: "UTF-8"}
	}
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().String(file)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().String(file)
	littleBreaks := len(breaks.FindAllString(little, sampleRows))
	bigBreaks := len(breaks.FindAllString(big, sampleRows))
	hasMark := strings.HasPrefix(file, "\xff\xfe") || strings.HasPrefix(file, "\xfe\xff")
	switch {
	case hasMark || littleBreaks > bigBreaks: // Either decoder obeys a mark.
		return decoded{text: little, encoding: "UTF-16"}
	case bigBreaks > littleBreaks:
		return decoded{text: big, encoding: "UTF-16"}
	}
	return decoded{text: file, encoding: "UTF-8"}
}
