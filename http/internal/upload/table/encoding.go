package table

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"parlor/domain"
)

// xls is how an old workbook begins.
const xls = "\xd0\xcf\x11\xe0"

var (
	// document matches the start of a file that is not plain text.
	document = regexp.MustCompile(`(?i)^\s*(%PDF-|\{\\rtf|\{\s*"|\[\s*[\[{"]|<(\?xml|!doctype|html|table))`)
	lineEnds = strings.NewReplacer(
		"\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n", "\ufeff", "")
)

// decoded is a file's text, and the name of the encoding that it was read in.
type decoded struct {
	text     string
	encoding string
}

// decode returns a file's text, with \n ending its lines. It never guesses: the same bytes
// are good letters in many encodings, and a wrong guess would misspell people's names.
func decode(file []byte, charset string) (decoded, error) {
	stated, err := htmlindex.Get(cmp.Or(charset, "utf-8"))
	if err != nil {
		return decoded{}, domain.BadField("charset", "api.badCharset")
	}
	converted, _, _ := transform.Bytes(utf.BOMOverride(stated.NewDecoder()), file) // Any bytes decode.
	// Some old programs end a file with Ctrl-Z, or pad it with zeros.
	text := lineEnds.Replace(strings.TrimRight(string(converted), "\x1a\x00"))

	marked := markedEncoding(file)
	encoding := cmp.Or(marked, "UTF-8")
	if marked == "" && charset != "" {
		encoding, _ = htmlindex.Name(stated)
	}
	zero := strings.IndexByte(text, 0)
	misfit := strings.IndexRune(text, utf8.RuneError)
	switch {
	case document.MatchString(text) || bytes.HasPrefix(file, []byte(xls)):
		return decoded{}, domain.Refuse(domain.Invalid, "refusal.unsupportedFile")
	case marked == "UTF-16" && len(file)%2 != 0:
		return decoded{}, domain.Refuse(domain.Invalid, "refusal.fileCutShort")
	case zero >= 0:
		return decoded{}, domain.BadField("charset", "refusal.fileNotText", "Line", lineAt(text, zero))
	case misfit >= 0 && marked != "UTF-16" && !utf8.Valid(file):
		refusal := &CharsetError{
			refusal: domain.BadField("charset", "refusal.unknownEncoding", "Line", lineAt(text, misfit), "Encoding", encoding),
		}
		if marked == "" {
			refusal.sample = sampleOf(file)
		}
		return decoded{}, refusal
	}
	return decoded{text: text, encoding: encoding}, nil
}

// markedEncoding is what a file's byte order mark names, or "".
func markedEncoding(file []byte) string {
	switch {
	case bytes.HasPrefix(file, []byte("\xef\xbb\xbf")):
		return "UTF-8"
	case bytes.HasPrefix(file, []byte("\xff\xfe")), bytes.HasPrefix(file, []byte("\xfe\xff")):
		return "UTF-16"
	}
	return ""
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// CharsetError refuses a file that is not in the encoding in which it was read.
type CharsetError struct {
	refusal error
	// sample is empty if the file has a byte order mark, which no choice overrules.
	sample []byte
}

func (e *CharsetError) Error() string { return e.refusal.Error() }
func (e *CharsetError) Unwrap() error { return e.refusal }

// Sample shows one of the file's lines in an encoding. It is empty if the line is no text in that one.
func (e *CharsetError) Sample(charset string) string {
	encoding, err := htmlindex.Get(charset)
	if err != nil {
		return ""
	}
	line, _ := encoding.NewDecoder().Bytes(e.sample) // Any bytes decode.
	text := Excerpt(string(line))
	isControl := func(r rune) bool { return r >= utf8.RuneSelf && unicode.IsControl(r) }
	if strings.ContainsRune(text, utf8.RuneError) || bytes.ContainsFunc(line, isControl) {
		return ""
	}
	return text
}

// sampleOf picks, from the first lines that are not UTF-8, the one that tells encodings apart
// best: it has the most different bytes outside ASCII. A long line is cut to where those begin.
func sampleOf(file []byte) []byte {
	const (
		bytesBefore = 24
		bytesInAll  = 400
	)
	var best []byte
	mostKinds := 0
	seen := 0
	for line := range bytes.FieldsFuncSeq(file, func(r rune) bool { return r == '\r' || r == '\n' }) {
		if utf8.Valid(line) {
			continue
		}
		first := bytes.IndexFunc(line, func(r rune) bool { return r >= utf8.RuneSelf })
		line = line[max(0, first-bytesBefore):]
		line = line[:min(len(line), bytesInAll)]
		kinds := map[byte]bool{}
		for _, b := range line {
			if b >= utf8.RuneSelf {
				kinds[b] = true
			}
		}
		if len(kinds) > mostKinds {
			best = line
			mostKinds = len(kinds)
		}
		seen++
		if seen == sampleRows {
			break
		}
	}
	return best
}
