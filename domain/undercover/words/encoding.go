package words

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"parlor/domain"
)

const saveAsText = `save it as "CSV UTF-8", or copy the two columns and paste them`

// signatures are the first bytes of files that people mistake for text.
var signatures = []struct{ start, kind string }{
	{"PK\x03\x04", "a spreadsheet, document or archive (such as .xlsx, .ods or .zip)"},
	{"\xd0\xcf\x11\xe0", "an Excel or Word file (.xls or .doc)"},
	{"%PDF-", "a PDF"},
	{`{\rtf`, "rich text (.rtf)"},
	{"\x1f\x8b", "compressed"},
	{"\x89PNG", "a picture"},
	{"\xff\xd8\xff", "a picture"},
	{"\xff\xfe\x00\x00", "UTF-32"},
	{"\x00\x00\xfe\xff", "UTF-32"},
}

var lineEnds = strings.NewReplacer(
	"\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n", "\ufeff", "")

// decode returns a file's text, with \n ending its lines, and names its encoding.
func decode(file []byte) (text, encoding string, err error) {
	for _, s := range signatures {
		if bytes.HasPrefix(file, []byte(s.start)) {
			return "", "", domain.Refuse(domain.Invalid, "the file is %s; %s", s.kind, saveAsText)
		}
	}
	text, encoding = string(file), "UTF-8"
	if order := byteOrder(file); order != nil {
		if len(file)%2 != 0 {
			return "", "", domain.Refuse(domain.Invalid, "the file is cut short or is not text; %s", saveAsText)
		}
		text, encoding = fromUTF16(file, order), "UTF-16"
	}
	// Some old programs end a file with Ctrl-Z, or pad it with zeros.
	text = lineEnds.Replace(strings.TrimRight(text, "\x1a\x00"))
	if before, _, found := strings.Cut(text, "\x00"); found {
		return "", "", domain.Refuse(domain.Invalid,
			"the file is not text (line %d has a zero byte); %s", 1+strings.Count(before, "\n"), saveAsText)
	}
	if !utf8.ValidString(text) {
		text, err = fromWindows1252(text)
		encoding = "Windows-1252"
	}
	if structured(text) {
		return "", "", domain.Refuse(domain.Invalid, "the file is JSON, XML or HTML; write one pair a line, such as: coffee, tea")
	}
	return text, encoding, err
}

func structured(text string) bool {
	start := strings.ToLower(strings.Join(strings.Fields(text[:min(len(text), 64)]), ""))
	for _, prefix := range []string{`{"`, `[{`, `[[`, `["`, "<?xml", "<!doctype", "<html", "<table"} {
		if strings.HasPrefix(start, prefix) {
			return true
		}
	}
	return false
}

// byteOrder is nil unless the file is UTF-16. Without a byte order mark, the
// separators and line ends tell: they are ASCII whatever the script.
func byteOrder(file []byte) binary.ByteOrder {
	switch {
	case bytes.HasPrefix(file, []byte{0xff, 0xfe}):
		return binary.LittleEndian
	case bytes.HasPrefix(file, []byte{0xfe, 0xff}):
		return binary.BigEndian
	case utf8.Valid(file) && 4*bytes.Count(file, []byte{0}) < len(file) && !bytes.ContainsFunc(file, highByte):
		return nil // At most a stray zero in UTF-8.
	}
	const marks = ",;\t\r\n"
	little, big := 0, 0
	for i := 0; i+1 < len(file); i += 2 {
		if file[i+1] == 0 && strings.IndexByte(marks, file[i]) >= 0 {
			little++
		}
		if file[i] == 0 && strings.IndexByte(marks, file[i+1]) >= 0 {
			big++
		}
	}
	switch {
	case little > big:
		return binary.LittleEndian
	case big > little:
		return binary.BigEndian
	}
	return nil
}

// highByte reports a control character that UTF-16 leaves beside each letter
// of Greek, Cyrillic, Arabic and the like.
func highByte(r rune) bool { return r > 0 && r < '\x1a' && !unicode.IsSpace(r) }

func fromUTF16(file []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(file)/2)
	for i := range units {
		units[i] = order.Uint16(file[2*i:])
	}
	return string(utf16.Decode(units))
}

// fromWindows1252 decodes the lines that are not UTF-8, so that a list joined
// from two files reads well. Any bytes decode as Windows-1252, so it refuses a
// result that no Western language would write.
func fromWindows1252(text string) (string, error) {
	var out strings.Builder
	number := 0
	for line := range strings.Lines(text) {
		number++
		if utf8.ValidString(line) {
			out.WriteString(line)
			continue
		}
		runes := make([]rune, len(line))
		for i := range len(line) {
			runes[i] = charmap.Windows1252.DecodeByte(line[i])
		}
		if !western(runes) {
			return "", domain.Refuse(domain.Invalid,
				"line %d is not UTF-8, UTF-16 or Windows-1252 text, so its letters cannot be read; %s", number, saveAsText)
		}
		out.WriteString(string(runes))
	}
	return out.String(), nil
}

// western looks for the traces of another code page: words with no plain
// letter, and capitals or symbols in the middle of a word.
func western(line []rune) bool {
	const punctuation = "‘’‚“”„«»‹›–—…•·´¡¿€£¥¢©®™°ºª²½×\u00a0\u00ad"
	run, previous := 0, ' '
	for i, r := range line {
		if r < utf8.RuneSelf || strings.ContainsRune(punctuation, r) {
			run, previous = 0, r
			continue
		}
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			return false
		}
		run++
		ends := i+1 == len(line) || !unicode.IsLetter(line[i+1])
		whole := ends && (i < run || !unicode.IsLetter(line[i-run]))
		if run > 3 || run > 1 && whole {
			return false
		}
		previous = r
	}
	return true
}

// garbled reports text that some program damaged before it came here: letters
// replaced by question marks, UTF-8 read as Windows-1252, or a formula's error.
func garbled(text string) bool {
	switch text {
	case "#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#ERROR!":
		return true
	}
	if strings.ContainsRune(text, utf8.RuneError) || text != "" && strings.Trim(text, "?") == "" {
		return true
	}
	var original []byte
	for _, r := range text {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok {
			return false
		}
		original = append(original, b)
	}
	return len(original) < len(text) && utf8.Valid(original)
}
