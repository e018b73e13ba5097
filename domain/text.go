package domain

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// MaxNameLength is the most characters in a person's name.
const MaxNameLength = 32

// CleanName tidies a person's name, or refuses it.
func CleanName(field, text string) (string, error) {
	return RequiredLine(field, text, MaxNameLength)
}

// RequiredLine is CleanLine for a text that must have something to see.
func RequiredLine(field, text string, maxLength int) (string, error) {
	line, err := CleanLine(field, text, maxLength)
	if err != nil {
		return "", err
	}
	if line == "" {
		return "", BadField(field, "refusal.empty")
	}
	return line, nil
}

// CleanLine tidies one line of typed text: it normalises it (NFC), trims it and
// collapses its spaces. Text with nothing visible becomes empty. It refuses
// control and direction-override characters and more than maxLength characters.
func CleanLine(field, text string, maxLength int) (string, error) {
	if farTooLong(text, maxLength) {
		return "", checkLength(field, text, maxLength)
	}
	if isTidy(text) && len(text) <= maxLength {
		return text, nil
	}
	if !utf8.ValidString(text) {
		return "", BadField(field, "api.notUTF8")
	}
	text = strings.TrimFunc(strings.Map(dropInvisibleMarks, text), unicode.IsSpace)
	if i := strings.IndexFunc(text, forbidden); i >= 0 {
		r, _ := utf8.DecodeRuneInString(text[i:])
		return "", BadField(field, "refusal.controlCharacter", "Character", fmt.Sprintf("%U", r))
	}
	text = norm.NFC.String(SingleSpaced(text))
	if !strings.ContainsFunc(text, visible) {
		return "", nil
	}
	if err := checkLength(field, text, maxLength); err != nil {
		return "", err
	}
	return text, nil
}

// SingleSpaced trims a text, and leaves one plain space between its words.
func SingleSpaced(text string) string {
	if isTidy(text) {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}

// isTidy reports plain characters with single spaces between them, which most texts are. A list of guests has very many.
func isTidy(text string) bool {
	last := ' '
	for _, r := range text {
		if !isPlain(r) || (r == ' ' && last == ' ') {
			return false
		}
		last = r
	}
	return last != ' '
}

// isPlain reports printable ASCII, and Latin and Cyrillic letters, none of which tidying changes.
func isPlain(r rune) bool {
	return (' ' <= r && r <= '~') || ('À' <= r && r <= 'ɏ') || ('Ѐ' <= r && r <= 'ҁ')
}

// Trim takes spaces and direction marks from both ends of a text. Right-to-left spreadsheets
// and address books put such marks around a number.
func Trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || (r >= utf8.RuneSelf && (unicode.Is(unicode.Bidi_Control, r) || dropInvisibleMarks(r) < 0))
	})
}

// CleanText is CleanLine for text that may have several lines.
func CleanText(field, text string, maxLength int) (string, error) {
	if farTooLong(text, maxLength) {
		return "", checkLength(field, text, maxLength)
	}
	lines := strings.Split(lineBreaks.Replace(text), "\n")
	for i, line := range lines {
		clean, err := CleanLine(field, line, maxLength)
		if err != nil {
			return "", err
		}
		lines[i] = clean
	}
	text = strings.TrimSpace(strings.Join(lines, "\n"))
	if err := checkLength(field, text, maxLength); err != nil {
		return "", err
	}
	return text, nil
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n", "\t", " ")

// farTooLong reports a text far too long to be worth tidying. Games tidy texts
// while they decide, and every other game's moves wait meanwhile.
func farTooLong(text string, maxLength int) bool {
	const (
		bytesPerCharacter = 16
		padding           = 4096
	)
	return len(text) > bytesPerCharacter*maxLength+padding
}

func checkLength(field, text string, maxLength int) error {
	if n := utf8.RuneCountInString(text); n > maxLength {
		return BadField(field, "refusal.tooLong", "Count", n, "Most", maxLength)
	}
	return nil
}

// dropInvisibleMarks removes the invisible marks that copying text leaves behind.
// Joiners stay, because emoji and several scripts need them.
func dropInvisibleMarks(r rune) rune {
	switch r {
	case '\ufeff', '\u200b', '\u200e', '\u200f', '\u2060', '\u00ad':
		return -1
	}
	return r
}

func forbidden(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func ignorable(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// blankBraille is a symbol to Unicode, and a space to the eye.
const blankBraille = '\u2800'

func visible(r rune) bool {
	return !unicode.IsSpace(r) && !ignorable(r) && !unicode.IsMark(r) && r != blankBraille
}
