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
)

var (
	// document matches the start of a file that is not plain text.
	document = regexp.MustCompile(`(?i)^\s*(%PDF-|\{\\rtf|\{\s*"|\[\s*[\[{"]|<(\?xml|!doctype|html|table))`)
	// otherCodePage matches what another legacy encoding looks like when read as Windows-1252: a
	// rare symbol, an accented capital inside a word, four accented letters in a row, or a word of them.
	otherCodePage = regexp.MustCompile(`[^[:ascii:]` + accented + symbols + `]|\p{Ll}[À-ÖØ-ÞŒŠŽŸ]|` +
		`[` + accented + `]{4}|(^|\PL)[` + accented + `]{2,}(\PL|$)`)
	// highByte matches the control characters that UTF-16 puts beside Greek, Cyrillic or Arabic letters.
	highByte = regexp.MustCompile(`[\x01-\x08\x0e-\x19]`)
	lineEnds = strings.NewReplacer(
		"\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n", "\ufeff", "")
)

// decode returns a file's text, with \n ending its lines, and names its encoding.
func decode(file []byte, charset string) (text, encoding string, err error) {
	refuse := func(format string, args ...any) (string, string, error) {
		return "", "", domain.Refuse(domain.Invalid, format, args...)
	}
	text, encoding = string(file), "UTF-8"
	if charset != "" {
		stated, err := htmlindex.Get(charset)
		if err != nil {
			return "", "", domain.BadField("charset", "must name an encoding, such as utf-8, windows-1250, gbk or shift_jis")
		}
		encoding, _ = htmlindex.Name(stated)
		text, _ = stated.NewDecoder().String(text) // Any bytes decode.
	} else if wide, ok := fromUTF16(text); ok {
		text, encoding = wide, "UTF-16"
	}
	// Some old programs end a file with Ctrl-Z, or pad it with zeros.
	text = lineEnds.Replace(strings.TrimRight(text, "\x1a\x00"))
	const xls = "\xd0\xcf\x11\xe0"
	if document.MatchString(text) || document.Match(file) || strings.HasPrefix(string(file), xls) {
		return refuse("the file is .xls, PDF, rich text, JSON, HTML or the like; save it as .xlsx or CSV, or paste the columns")
	}
	if encoding == "UTF-16" && len(file)%2 != 0 {
		return refuse("the file is cut short or is not text; save it again")
	}
	if before, _, found := strings.Cut(text, "\x00"); found {
		return refuse("the file is not text (line %d has a zero byte); save it as .xlsx or CSV, or paste the columns", 1+strings.Count(before, "\n"))
	}
	// Each line is decoded alone, because a list may be joined from two files.
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if utf8.ValidString(line) {
			continue
		}
		encoding = "Windows-1252"
		lines[i], _ = charmap.Windows1252.NewDecoder().String(line) // Any bytes decode.
		if otherCodePage.MatchString(lines[i]) {
			return refuse("line %d is not UTF-8, UTF-16 or Windows-1252 text; name the file’s encoding (charset), or paste the columns", i+1)
		}
	}
	return strings.Join(lines, "\n"), encoding, nil
}

// fromUTF16 decodes a file that has a byte order mark, or else in the byte
// order that gives more separators and line ends, if there is one.
func fromUTF16(file string) (text string, ok bool) {
	if utf8.ValidString(file) && 4*strings.Count(file, "\x00") < len(file) && !highByte.MatchString(file) {
		return "", false // UTF-8, with a stray zero at most.
	}
	most := 0
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		decoded, _ := unicode.UTF16(order, unicode.UseBOM).NewDecoder().String(file) // Any bytes decode.
		if strings.HasPrefix(file, "\xff\xfe") || strings.HasPrefix(file, "\xfe\xff") {
			return decoded, true
		}
		n := 0
		for _, separator := range ",;\t\r\n" {
			n += strings.Count(decoded, string(separator))
		}
		if n > most {
			text, most = decoded, n
		}
	}
	return text, most > 0
}
